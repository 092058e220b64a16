// The REST API, as every other client has it.

import { h } from './dom.js';

class ApiError extends Error {
    constructor(message, type, status) {
        super(message);
        Object.assign(this, { type, status });
    }
}

export const unreachable = () => new ApiError('The server cannot be reached. Is storyken serve still running?', 'unreachable', 0);
const lost = error => Promise.reject(error.name === 'AbortError' ? error : unreachable());

let signedOut = () => {};
export const whenSignedOut = handler => { signedOut = handler; };

/** Takes the key that the server's link ends at, and clears it from the address. */
export function signIn() {
    const key = location.hash.match(/^#key=(\w+)$/)?.[1];
    const refused = location.hash === '#refused';
    if (key) localStorage.setItem('key', key);
    if (key || refused) history.replaceState(null, '', '#/');
    return refused ? 'refused' : localStorage.getItem('key') ? 'signed in' : 'signed out';
}

/** url`/v1/stories/${id}` escapes whatever is put in. */
export const url = (parts, ...values) => String.raw({ raw: parts }, ...values.map(encodeURIComponent));

export const queryString = query => {
    const given = Object.entries(query ?? {}).filter(([, value]) => value !== null && value !== undefined && value !== '');
    return given.length ? `?${new URLSearchParams(given)}` : '';
};

/** `body` is sent as JSON unless it is a file or form data. Fails with an ApiError whose message can be shown. */
export async function request(method, path, { query, body, signal } = {}) {
    const raw = body === undefined || body instanceof Blob || body instanceof FormData;
    const headers = { 'X-Storyken-Key': localStorage.getItem('key') ?? '' };
    const response = await fetch(`.${path}${queryString(query)}`, { method, headers, signal, body: raw ? body : JSON.stringify(body) }).catch(lost);
    if (response.ok) return response;
    if (response.status === 401) signedOut();
    const { error } = await response.json().catch(() => ({}));
    throw new ApiError(error?.message ?? `The server answered ${response.status}.`, error?.type, response.status);
}

const json = async pending => {
    const response = await pending;
    return response.status === 204 ? null : response.json();
};
export const get = (path, query, signal) => json(request('GET', path, { query, signal }));
export const post = (path, body, options) => json(request('POST', path, { body, ...options }));
export const patch = (path, body) => json(request('PATCH', path, { body }));
export const remove = (path, query) => json(request('DELETE', path, { query }));

/** Server-sent events, as { name, data }. One named `error` is thrown. */
export async function* events(path, body, signal) {
    const reader = (await request('POST', path, { body, signal })).body.pipeThrough(new TextDecoderStream()).getReader();
    let held = '';
    for (let piece = await reader.read().catch(lost); !piece.done; piece = await reader.read().catch(lost)) {
        const blocks = (held + piece.value).split('\n\n');
        held = blocks.pop();
        for (const block of blocks) {
            const [, name, text] = block.match(/^event: (\w+)\ndata: (.*)$/s);
            const data = JSON.parse(text);
            if (name === 'error') throw new ApiError(data.error.message, data.error.type, 200);
            yield { name, data };
        }
    }
}

export async function download(path, name, query) {
    const href = URL.createObjectURL(await (await request('GET', path, { query })).blob());
    h('a', { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
