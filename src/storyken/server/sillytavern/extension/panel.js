// The strip above the message box: who is there, what needs attention and, when opened, what was recalled.

import { fix, stands } from './audit.js';
import { chatOptions, currentChat, update, watch } from './chat.js';
import { move, putThere } from './corrections.js';
import { button, checkbox, element, icon } from './elements.js';
import { syncSoon } from './sync.js';
import { saveSettings, settings } from './tavern.js';

const STATES = {
    here: ['eye', 'is here. Click if they have left.'],
    hearing: ['ear-listen', 'can only hear. Click to bring them in.'],
    asleep: ['moon', 'is asleep. Click to wake them.'],
    away: ['eye-slash', 'is away. Click to bring them in.'],
};
const MOST_AWAY = 6; // a long story has many minor people, who are listed only when the panel is open
const root = element('section', { id: 'storyken-panel', ariaLabel: 'storyken' });
let expanded = false;
let backdated = false;

export function mountPanel() {
    document.querySelector('#form_sheld').prepend(root);
    watch(draw);
    draw();
}

function draw() {
    const chat = currentChat();
    root.hidden = !chat;
    if (!chat) return;
    const focused = root.contains(document.activeElement) && document.activeElement.name;
    const parts = chatOptions().off
        ? [element('div', 'storyken-quiet', 'storyken is off in this chat. Nothing is filtered or remembered.')]
        : [bar(chat), element('div', 'storyken-body', notices(chat), expanded && details(chat))];
    root.replaceChildren(...parts);
    if (focused) [...root.querySelectorAll('button')].find(one => one.name === focused)?.focus();
}

function bar(chat) {
    const toggle = () => {
        expanded = !expanded;
        backdated = false;
        draw();
    };
    let away = 0;
    const people = (chat.synced?.people ?? []).filter(({ state }) => expanded || state !== 'away' || ++away <= MOST_AWAY);
    return element('div', 'storyken-bar',
        element('div', 'storyken-people', people.map(person => chip(chat, person))),
        button([element('span', { role: 'status' }, status(chat)), icon(expanded ? 'chevron-down' : 'chevron-up')], toggle, {
            className: 'storyken-toggle', name: 'toggle', title: 'storyken: what was recalled', ariaExpanded: String(expanded),
        }));
}

function chip(chat, person) {
    const [symbol, hint] = STATES[person.state] ?? STATES.away;
    return button([icon(symbol), element('span', '', person.name)], () => move(chat, person, backdated && Boolean(chat.sinceEvent)), {
        className: `storyken-person storyken-${person.state}`, name: person.id, title: `${person.name} ${hint}`,
        ariaPressed: String(person.state === 'here'),
    });
}

// The block also says who is there and where there are gaps, which the panel shows in other ways.
const memories = turn => turn.recalled.filter(({ why }) => why !== 'present' && why !== 'missed');

function status({ synced, problem, turn, keptOut }) {
    if (problem) return 'Not working';
    if (!synced) return 'storyken';
    const { total, read, unindexed } = synced.progress;
    if (!synced.ready) return `Reading ${read.toLocaleString()} of ${total.toLocaleString()}`;
    return joined(
        turn && `${memories(turn).length} recalled`,
        keptOut.length && `${keptOut.length} kept out`,
        unindexed && `indexing ${unindexed.toLocaleString()}`,
    ) || 'Up to date';
}

const joined = (...parts) => parts.filter(Boolean).join(' · ');

const notice = (kind, symbol, text, ...actions) =>
    element('div', `storyken-notice storyken-${kind}`, icon(symbol), element('div', 'storyken-text', text), actions);

function notices(chat) {
    const { problem, synced, groupId } = chat;
    const turn = chat.turn?.position < chat.sent.length ? chat.turn : null; // its message may have been deleted
    const consequence = groupId ? 'Replies in this group are stopped.' : 'Replies have no memory.';
    return [
        problem && notice('problem', 'plug-circle-xmark', `${problem} ${consequence}`, button('Retry', () => syncSoon(0))),
        synced?.ready === false && element('progress', { max: synced.progress.total, value: synced.progress.read }),
        turn?.away && notice('absent', 'eye-slash', `${turn.name} was away for message #${turn.position}, and was not told it.`,
            turn.event && button('They were there', () => putThere(chat))),
        turn?.corrected && notice('corrected', 'check', `${turn.name} now knows message #${turn.position}. Swipe for a new reply.`),
        chat.flags.filter(stands).map(flag => flagged(chat, flag)),
        chat.cautions.map(text => notice('caution', 'triangle-exclamation', text)),
    ];
}

function flagged(chat, flag) {
    const mendable = flag.fixed && flag.fixed !== flag.text;
    const findings = flag.findings.map(({ quote, why }) => [
        element('div', '', `${flag.name}, #${flag.position}: `, element('q', '', quote)),
        element('div', 'storyken-quiet', why),
    ]);
    return notice('flag', 'flag', [findings, !flag.fixed && element('div', 'storyken-quiet', 'Nothing would be left of it. Swipe or edit it.')],
        mendable && button('Fix', () => fix(chat, flag), { title: `Change the message to: ${flag.fixed}` }),
        button('Dismiss', () => update(chat, { flags: chat.flags.filter(other => other !== flag) })));
}

function details(chat) {
    const { turn, synced } = chat;
    const keptOut = chat.keptOut.filter(([source]) => !settings().allowed.includes(source));
    const allow = source => {
        saveSettings({ allowed: [...settings().allowed, source] });
        update(chat);
    };
    return element('div', 'storyken-details',
        chat.sinceEvent && checkbox('Backdate clicks on names to my last message', backdated, value => (backdated = value)),
        keptOut.length && element('h4', '', 'Kept out of the request'),
        keptOut.map(([source, label]) => notice('kept', 'shield-halved', label,
            source && button('Let in', () => allow(source), { title: 'Send it to every member, whatever they missed' }))),
        turn ? recalled(turn) : element('p', 'storyken-quiet', 'What a character recalls shows here after their reply.'),
        synced?.warnings.map(text => notice('caution', 'circle-info', text)));
}

function recalled(turn) {
    const { name, hide, partial, tokens } = turn;
    const recalled = memories(turn);
    const facts = joined(`${tokens} tokens`, hide.length && `${hide.length} hidden`, partial.length && `${partial.length} seen in part`);
    return [
        element('h4', '', `${name} recalled`, element('span', 'storyken-quiet', facts)),
        recalled.length
            ? element('ul', '', recalled.map(({ text, why, position }) =>
                element('li', '', element('div', '', text), element('div', 'storyken-quiet', joined(position !== null && `#${position}`, why)))))
            : element('div', 'storyken-quiet', 'Nothing beyond the recent messages.'),
    ];
}
