// The open chat: which story it is, its options, and all that the panel shows of it.

import { context, saveSettings, settings } from './tavern.js';

const watchers = [];
let open = null;
let saving;

export const watch = watcher => watchers.push(watcher);

/** Changes what is known of a chat. A fault in drawing must not reach a request. */
export function update(chat, changes = {}) {
    if (chat) Object.assign(chat, changes);
    for (const watcher of watchers) queueMicrotask(watcher);
}

/** Null while SillyTavern is between two chats, when its messages and its metadata may be of different ones. */
export function currentChat() {
    const { chatId, groupId, chatMetadata } = context();
    const same = open && open.integrity === chatMetadata.integrity && open.file === chatId && open.groupId === groupId;
    return same ? open : null;
}

/** Only to be called when a chat is fully loaded. */
export function openChat() {
    const { chatId, groupId, chatMetadata } = context();
    if (!chatId || !chatMetadata.integrity) open = null;
    else if (!currentChat()) {
        open = {
            story: claimStory(chatMetadata, !groupId), integrity: chatMetadata.integrity, file: chatId, groupId,
            sent: [], registered: null, synced: null, problem: null, sinceEvent: null,
            turn: null, keptOut: [], cautions: [], flags: [], audited: null,
        };
    }
    update(open);
    return open;
}

/** `off`, `narrator` (a card's file), `mutingExits`, `muted`, `branchOf` and `continues`. A branch inherits them. */
export const chatOptions = () => context().chatMetadata.storyken ?? {};

/** At once, since SillyTavern drops a delayed save when the chat is left, and an old chat's id is lost with it. */
export function saveChatOptions(changes) {
    const { chatMetadata, saveMetadata } = context();
    chatMetadata.storyken = { ...chatMetadata.storyken, ...changes };
    saving = saveMetadata();
}

export const optionsSaved = () => saving;

function claimStory(metadata, solo) {
    const kept = metadata.storyken ?? {};
    let story = `st-${metadata.integrity}`;
    // "Convert to group" copies the id. The group keeps the story, and the solo chat that is left becomes a branch.
    const { outgrown } = settings();
    if (!solo && kept.solo && kept.story === story) saveSettings({ outgrown: [...new Set([...outgrown, story])] });
    if (solo && outgrown.includes(story)) story += '-solo';
    // A branch or a checkpoint has a new id, and a copy of its parent's metadata.
    if (kept.story !== story) saveChatOptions({ story, solo, branchOf: kept.story, continues: undefined });
    else if (kept.solo !== solo) saveChatOptions({ solo });
    return story;
}
