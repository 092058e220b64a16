// What happens before each request for a reply. SillyTavern sends the request unfiltered if this throws.

import { chatOptions, currentChat, openChat, update } from './chat.js';
import { filterHistory } from './history.js';
import { brief, endRequests } from './requests.js';
import { inOrder, send, syncSoon } from './sync.js';
import { context, currentCharacter, on, settings, toast } from './tavern.js';
import { isStory, messages } from './transcript.js';

const SOLO_PATIENCE_SECONDS = 8;
const LEAST_BUDGET = 200;
const CHARACTERS_PER_TOKEN = 3;

class Stopped extends Error {}
let stop = () => {};
on('GENERATION_STOPPED', () => stop(new Stopped()));

export async function intercept(history, contextSize, abort, type) {
    let inGroup = true;
    try {
        inGroup = Boolean(context().groupId);
        if (!chatOptions().off) await prepare(history, contextSize, type, inGroup);
    } catch (error) {
        const stopping = inGroup || error instanceof Stopped;
        if (stopping) abort(true);
        try {
            explain(error, type, inGroup);
        } catch (another) {
            console.error('storyken', error, another);
        }
    }
}

function explain(error, type, inGroup) {
    endRequests({ onlyLatest: true });
    syncSoon();
    if (error instanceof Stopped) return;
    update(currentChat(), { problem: error.message, turn: null });
    if (!inGroup) return toast('warning', `This reply is written without memory. ${error.message}`);
    toast('error', `The reply was stopped, so that no secret gets out. ${error.message}`);
    if (type !== 'quiet') context().stopGeneration(); // or each of the other members would try in turn
}

async function prepare(history, contextSize, type, inGroup) {
    const chat = openChat();
    const card = currentCharacter();
    if (!chat || !card) throw new Error('It is not clear which chat this is, or who is speaking.');
    const speaker = type === 'impersonate'
        ? { name: context().name1, character: context().name1 }
        : { name: card.name, card: card.avatar, character: card.avatar === chatOptions().narrator ? '@narrator' : card.avatar };

    const saved = [...context().chat];
    const transcript = messages();
    const deleted = type === 'swipe' ? undefined : regenerated(chat, transcript, type);
    const sent = deleted ? [...transcript, deleted] : transcript;
    const replacing = type === 'swipe' || Boolean(deleted);
    const asked = { character: speaker.character, replacing, ...sizes(contextSize, card) };

    const synced = await briefed(chat, sent, asked, inGroup);
    if (chat !== currentChat()) throw new Stopped();
    if (!synced?.ready) {
        syncSoon();
        return update(chat, { turn: null });
    }
    const { briefing } = synced;
    const view = filterHistory(history, { saved, transcript, briefing, speaker, type, inGroup });
    brief({ ...view, memory: briefing.memory });
    if (type === 'quiet') return;
    // While a reply is written again, the event that it answers is known only from the first try.
    const position = (type === 'swipe' ? transcript.slice(0, -1) : transcript).findLastIndex(isStory);
    const event = replacing ? chat.turn?.position === position && chat.turn.event : synced.last_event;
    update(chat, { turn: { ...briefing, name: speaker.name, position, event } });
}

/** A group's reply waits until the chat is read. A solo one does not, and gets nothing. */
async function briefed(chat, transcript, asked, inGroup) {
    if (!inGroup && chat.synced?.ready === false && !chat.problem) return null;
    let timer;
    let waiting = true;
    const interrupted = new Promise((_, reject) => {
        stop = reject;
        if (!inGroup) timer = setTimeout(reject, SOLO_PATIENCE_SECONDS * 1000, new Error('The server is slow to answer.'));
    });
    try {
        for (;;) {
            const synced = await Promise.race([inOrder(() => waiting && send(chat, transcript, asked)), interrupted]);
            if (synced.ready || !inGroup) return synced;
        }
    } finally {
        waiting = false;
        clearTimeout(timer);
    }
}

/** "Regenerate" deletes the reply first. Sent as the one to replace, it keeps its place before any later marker. */
function regenerated(chat, transcript, type) {
    const next = chat.sent[transcript.length];
    const wasReply = next && isStory(next) && next.speaker !== context().name1;
    const writesReply = !['quiet', 'impersonate', 'continue'].includes(type);
    return writesReply && wasReply && transcript.every(({ text }, at) => text === chat.sent[at].text) ? next : undefined;
}

/** Half of the room that the card and the memory leave is taken as sure to hold history. */
function sizes(contextSize, card) {
    const budget = Math.floor(Math.max(LEAST_BUDGET, Math.min(settings().budget, contextSize / 4)));
    const cardTokens = [card.description, card.personality, card.scenario, card.mes_example].join('').length / CHARACTERS_PER_TOKEN;
    return { budget, window: Math.floor(Math.min(1e6, Math.max(0, (contextSize - budget - cardTokens) / 2))) };
}
