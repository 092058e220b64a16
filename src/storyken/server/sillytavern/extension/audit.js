// Checking replies for what their speakers could not know, and mending them.

import { currentChat, update } from './chat.js';
import { call, storyPath } from './server.js';
import { syncSoon } from './sync.js';
import { context } from './tavern.js';

/** `position` is that of the last message that is story. Nothing waits for this. */
export async function auditLatest(chat, position) {
    const message = chat.sent[position];
    const saved = context().chat[position];
    const key = `${position} ${message?.text}`;
    if (chat !== currentChat() || !saved?.gen_started || saved.is_user || !chat.synced.last_event || chat.audited === key) return;
    chat.audited = key;
    try {
        const { findings, fixed } = await call('POST', storyPath(chat, '/check'), {
            draft: message.text, character: message.speaker, replacing: chat.synced.last_event, judge: false,
        });
        const flags = chat.flags.filter(flag => flag.position !== position);
        if (findings.length) flags.push({ position, name: saved.name, text: message.text, findings, fixed });
        update(chat, { flags });
    } catch (error) {
        console.warn('storyken could not check a reply.', error);
    }
}

/** A flag lasts as long as its message stays as it was. */
export const stands = flag => context().chat[flag.position]?.mes === flag.text;

export async function fix(chat, flag) {
    if (chat !== currentChat() || !stands(flag)) return;
    const { chat: saved, eventSource, eventTypes, updateMessageBlock, saveChat } = context();
    const message = saved[flag.position];
    message.mes = flag.fixed;
    if (message.swipes?.[message.swipe_id] !== undefined) message.swipes[message.swipe_id] = flag.fixed;
    delete message.extra?.display_text;
    await eventSource.emit(eventTypes.MESSAGE_EDITED, flag.position);
    if (document.querySelector(`#chat .mes[mesid="${flag.position}"]`)) updateMessageBlock(flag.position, message);
    await eventSource.emit(eventTypes.MESSAGE_UPDATED, flag.position);
    await saveChat();
    syncSoon(0);
}
