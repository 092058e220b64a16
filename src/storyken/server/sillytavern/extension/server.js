// Calls to the storyken server.

import { settings } from './tavern.js';

const PATIENCE_SECONDS = 30;
let installed;

/** What the user typed in the settings, or else what `storyken connect` wrote. */
export async function connection() {
    installed ??= await fetch(new URL('connection.json', import.meta.url), { cache: 'no-store' })
        .then(reply => reply.json())
        .catch(() => undefined);
    const { url, token } = settings();
    return {
        url: (url || installed?.url || 'http://127.0.0.1:7411').replace(/\/+$/, ''),
        token: token || installed?.token || '',
    };
}

export async function call(method, path, body) {
    const { url, token } = await connection();
    let reply, text;
    try {
        reply = await fetch(`${url}/v1/${path}`, {
            method,
            headers: { 'Authorization': `Bearer ${token}`, 'Content-Type': 'application/json' },
            // Half of an emoji, as a reply that was cut off can end with, is not valid in JSON.
            body: JSON.stringify(body, (_, value) => (typeof value === 'string' && value.toWellFormed?.()) || value),
            redirect: 'error',
            signal: AbortSignal.timeout(PATIENCE_SECONDS * 1000),
        });
        text = await reply.text();
    } catch (error) {
        if (error.name === 'TimeoutError') throw new Error(`The server did not answer in ${PATIENCE_SECONDS} seconds.`);
        // A browser does not tell a page whether a server is down or has refused its origin.
        throw new Error(`Cannot reach the server at ${url}. Run "storyken serve". If it is running, `
            + `run "storyken connect sillytavern DIR --origin ${location.origin}".`);
    }
    if (reply.status === 401) {
        installed = undefined;
        throw new Error('The server refused the token. Run "storyken connect sillytavern DIR" again.');
    }
    let answer;
    try {
        answer = text ? JSON.parse(text) : null;
    } catch {
        throw new Error(`What answers at ${url} is not storyken.`);
    }
    if (!reply.ok) throw new Error(`The server refused: ${answer?.error?.message ?? reply.status}`);
    return answer;
}

export const storyPath = (chat, rest = '') => `stories/${encodeURIComponent(chat.story)}${rest}`;
