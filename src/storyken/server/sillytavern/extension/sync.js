// Keeping the server's story in step with the open chat.

import { isGenerating } from '/script.js';
import { chatOptions, currentChat, saveChatOptions, update } from './chat.js';
import { call, storyPath } from './server.js';
import { context } from './tavern.js';
import { cardsAndLore, castCharacters, heading, isMuted, isStory, messages } from './transcript.js';

const SETTLE_MS = 400;
const RETRY_MS = 5000;
const listeners = [];
let queue = Promise.resolve();
let timer;

export const afterSync = listener => listeners.push(listener);

/** One at a time, so that an older transcript never lands after a newer one. */
export function inOrder(work) {
    const result = queue.then(work);
    queue = result.catch(() => {});
    return result;
}

/** Syncs in the background, again and again until the server has read everything. */
export function syncSoon(delay = SETTLE_MS) {
    clearTimeout(timer);
    timer = setTimeout(() => inOrder(catchUp), delay);
}

async function catchUp() {
    const chat = currentChat();
    // A chat is empty for a moment whenever it is reloaded.
    if (!chat || chatOptions().off || !context().chat.length) return;
    // Half a reply is not story yet, and a reply that is being written again is not yet gone.
    if (isGenerating() || context().swipe.state() !== 'none') return syncSoon();
    const before = chat.synced?.progress.unindexed;
    try {
        const { ready, progress } = await send(chat, messages());
        if (!ready) syncSoon(0);
        else if (progress.unindexed && progress.unindexed !== before) syncSoon(RETRY_MS);
    } catch {
        syncSoon(RETRY_MS); // the panel has the reason
    }
}

/** To be called `inOrder`, with the messages of the chat that is open. `asked` holds the fields for a briefing. */
export async function send(chat, transcript, asked = {}) {
    try {
        if (chat !== currentChat()) throw new Error('The chat was closed.');
        const last = transcript.findLastIndex(isStory);
        const playerSpokeLast = !asked.replacing && context().chat[last]?.is_user;
        const body = { ...heading(), ...asked, messages: transcript };
        const [world] = await Promise.all([cardsAndLore(), markMuted(chat)]);
        const registered = JSON.stringify([world, body.player]);
        const post = more => call('POST', `chats/${encodeURIComponent(chat.story)}/sync`, { ...body, ...more });

        const known = registered === chat.registered;
        let synced = await post(known ? {} : world);
        // More is new to the server than to us, so it has lost the story, and the cards with it.
        const { added, deleted } = synced.changes;
        if (known && chat.synced.ready && added - deleted > transcript.length - chat.sent.length) synced = await post(world);

        update(chat, { synced, registered, sent: transcript, problem: null });
        if (synced.ready && playerSpokeLast) chat.sinceEvent = synced.last_event;
        if (synced.ready && !asked.replacing) for (const listener of listeners) listener(chat, last);
        return synced;
    } catch (error) {
        update(chat, { problem: error.message, registered: null });
        throw error;
    }
}

/** Sent before any new message, since the muting came first. */
async function markMuted(chat) {
    const { mutingExits, muted = [] } = chatOptions();
    if (!mutingExits || !chat.synced?.ready) return;
    const cast = castCharacters();
    const now = cast.filter(isMuted).map(card => card.avatar);
    const events = cast
        .filter(card => isMuted(card) !== muted.includes(card.avatar))
        .map(card => ({ kind: isMuted(card) ? 'leave' : 'enter', who: card.name }));
    if (!events.length) return;
    await call('POST', storyPath(chat, '/events'), { events });
    if (chat === currentChat()) saveChatOptions({ muted: now });
}
