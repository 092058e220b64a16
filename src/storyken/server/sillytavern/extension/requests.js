// The life of one request: from the moment SillyTavern starts on its prompt until the prompt is complete.

import { chatOptions, currentChat, update } from './chat.js';
import { cautions, scrub, Shield } from './shield.js';
import { context, currentCharacter, on } from './tavern.js';

const IN_CHAT = 1;
const DEPTH = 1; // just before the latest message

// A script may ask for a quiet prompt while another is being built. The two share their injections and macros, and
// cannot be told apart, so while they overlap neither gets memory or history from those.
const requests = [];
const BLANK = { shown: [], withheld: [], memory: '' };
let overlapping = false;
const current = () => (overlapping ? BLANK : requests.at(-1));
let shield = null;
let drafting = false;
let sending = false;

export function watchRequests() {
    on('GROUP_MEMBER_DRAFTED', () => (drafting = true));
    on('GROUP_WRAPPER_FINISHED', () => {
        endRequests();
        drafting = false;
    });
    on('CHAT_CHANGED', () => endRequests());
    on('GENERATION_ENDED', () => drafting || endRequests());
    on('MESSAGE_SENT', () => (sending = true), 'makeFirst');
    const takeLastPlace = () => {
        // Cards are joined, and their macros expanded, before any interceptor runs.
        on('GENERATION_AFTER_COMMANDS', started, 'makeLast');
        on('USER_MESSAGE_RENDERED', sent, 'makeLast');
        on('WORLDINFO_ENTRIES_LOADED', sweep, 'makeLast');
        on('WORLD_INFO_ACTIVATED', sweep, 'makeLast');
        on('GENERATE_AFTER_DATA', completed, 'makeLast');
    };
    takeLastPlace();
    on('GROUP_WRAPPER_STARTED', takeLastPlace);
}

// Scripts that run on the player's message are not part of the prompt, and get the real macros.
const sent = () => (sending = false);
const sweep = () => shield?.withholdInjections();

function started(_type, _options, dryRun) {
    if (dryRun || !drafting || chatOptions().off) return;
    sending = false;
    if (requests.push(BLANK) > 1) overlapping = true;
    inject();
    if (shield || currentCharacter()?.avatar === chatOptions().narrator) return;
    shield = new Shield(() => (sending ? null : current()));
    shield.raise();
}

/** Gives the request that is being built its memory, and its view of the history. */
export function brief(request) {
    if (!context().groupId) requests.length = 0;
    else if (!requests.pop() || shield?.raised === false) throw new Error('Other features could not be kept out of this request.');
    requests.push(request);
    sending = false;
    shield?.withholdInjections();
    shield?.clearRetrieved();
    inject();
}

function completed(data, dryRun) {
    if (dryRun || !requests.length) return;
    if (shield) {
        if (scrub(data, requests.at(-1))) shield.keptOut.set('', 'A copy of a hidden message');
        update(currentChat(), { keptOut: [...shield.keptOut], cautions: cautions() });
    }
    endRequests({ onlyLatest: true });
}

export function endRequests({ onlyLatest = false } = {}) {
    requests.length = onlyLatest ? Math.max(0, requests.length - 1) : 0;
    if (requests.length) return;
    overlapping = false;
    inject();
    shield?.lower();
    shield = null;
}

function inject() {
    // SillyTavern would run any macro in the story's text, so a zero-width space parts the braces.
    const memory = (current()?.memory ?? '').replace(/\{(?=\{)/g, '{\u200b');
    context().setExtensionPrompt('storyken', memory, IN_CHAT, DEPTH);
}
