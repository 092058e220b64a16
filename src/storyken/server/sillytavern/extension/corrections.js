// What the player can tell the server about the story.

import { isGenerating } from '/script.js';
import { currentChat, saveChatOptions, update } from './chat.js';
import { call, storyPath } from './server.js';
import { inOrder, send } from './sync.js';
import { context } from './tavern.js';
import { messages } from './transcript.js';

/** The story is brought up to date first, so that a change lands where the player sees it, and afterwards. */
function change(chat, work) {
    return inOrder(async () => {
        if (isGenerating()) throw new Error('Wait until the reply is finished.');
        if (!(await send(chat, messages())).ready) throw new Error('Wait until the chat has been read.');
        await work();
        if (chat === currentChat()) await send(chat, messages());
    });
}

const correct = (chat, first, how, id) =>
    call('POST', storyPath(chat, '/correct'), { first, last: chat.synced.last_event, [how]: [id] });

/** From now on or, if `backdated`, since the player's last message. */
export function move(chat, person, backdated) {
    const leaving = person.state === 'here';
    return change(chat, async () => {
        if (backdated) await correct(chat, chat.sinceEvent, leaving ? 'remove' : 'add', person.id);
        await call('POST', storyPath(chat, '/events'), { events: [{ kind: leaving ? 'leave' : 'enter', who: person.id }] });
    });
}

/** The last speaker was there after all for the message that they answered. */
export function putThere(chat) {
    const { turn } = chat;
    return change(chat, async () => {
        await correct(chat, turn.event, 'add', turn.character_id);
        update(chat, { turn: { ...turn, away: false, corrected: true } });
    });
}

export const isNew = () => !context().chat.some(message => message.is_user) && context().chat.every(message => !message.gen_started);

/** A story is given its past when it is made, so the one that holds only this chat's greetings is made again. */
export function continueFrom(chat, story) {
    return change(chat, async () => {
        if (chat !== currentChat() || !isNew()) throw new Error('Only a new chat can continue from another.');
        saveChatOptions({ continues: story || undefined, branchOf: undefined, muted: [] });
        await call('DELETE', storyPath(chat));
        update(chat, { registered: null, synced: null });
    });
}
