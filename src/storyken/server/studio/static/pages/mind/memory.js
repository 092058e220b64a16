// One memory: what it says, what it rests on, how it stands, and what can be done with it.

import { patch, remove, url } from '../../lib/api.js';
import { confirmed } from '../../lib/dialogs.js';
import { h } from '../../lib/dom.js';
import { icon } from '../../lib/icons.js';
import { eventLink } from '../../lib/routes.js';
import { badge, menu } from '../../lib/widgets.js';
import { capital, clipped, count, listed } from '../../lib/words.js';
import { change, changeNow, thenRefresh } from './changes.js';
import { editMemory, INTENSITIES, KINDS, TRUST_STEPS } from './memory-form.js';

const MOST_QUOTES = 2;
const ORIGINS = { learned: ['spark', 'Learned'], written: ['pen', 'Written'], edited: ['pen', 'Learned, then edited'] };
const STATUSES = { done: ['Done', 'good'], dropped: ['Dropped'], superseded: ['Replaced by a newer fact'], merged: ['Merged into another'], dormant: ['Dormant', 'warning'] };

/** Each leads to its place in the story. A dormant one's place may be gone. */
export function quotes({ story, as }, evidence, dormant = false) {
    const one = ({ event, quote }) => h('blockquote.quote', dormant ? quote : h('a', { href: eventLink(story.id, event, as), title: 'Show this in the story' }, clipped(quote, 240) || 'Show this in the story', icon('right')));
    const rest = evidence.slice(MOST_QUOTES);
    return [evidence.slice(0, MOST_QUOTES).map(one), rest.length > 0 && h('details', h('summary', count(rest.length, 'more quote')), rest.map(one))];
}

export const dormantNote = ({ person }) => h('small', `It rests on a moment that ${person.name} no longer has, so it plays no part. It comes back if that moment does.`);

export const setStatus = (held, plan, status, said) => changeNow(held, said, () => patch(held.base + url`/memories/${plan.id}`, { status }));

function removal(held, memory) {
    const lifts = memory.kind === 'forgot' && memory.origin !== 'written';
    const asked = lifts
        ? { title: 'Give back what was forgotten?', text: `${held.person.name} will have those moments again, and the gap will close.`, action: 'Give it back', danger: false }
        : { title: `Remove this ${KINDS[memory.kind].toLowerCase()}?`, text: `“${clipped(memory.body, 160)}” The story itself does not change.`, action: 'Remove' };
    const run = () => change(held, lifts ? 'Given back.' : 'Removed.', () => remove(held.base + url`/memories/${memory.id}`));
    return { label: `${asked.action}…`, sign: lifts ? 'undo' : 'trash', danger: !lifts, run: () => thenRefresh(held, confirmed(asked, run)) };
}

export function memoryMenu(held, memory, more = []) {
    const plan = memory.kind === 'intention';
    return menu(`Change “${clipped(memory.title ?? memory.body, 50)}”`, () => [
        { label: 'Edit…', sign: 'pen', run: () => editMemory(held, memory) },
        more,
        plan && memory.status === 'active' && [
            { label: 'Mark as done', sign: 'check', run: () => setStatus(held, memory, 'done', 'The plan is done.') },
            { label: 'Drop', sign: 'close', run: () => setStatus(held, memory, 'dropped', 'The plan is dropped.') },
        ],
        plan && ['done', 'dropped'].includes(memory.status) && { label: 'Take up again', sign: 'redo', run: () => setStatus(held, memory, 'active', 'The plan is open again.') },
        removal(held, memory),
    ], { sign: 'more', bare: true, kind: 'quiet small', id: `change-${memory.id}` });
}

export const statusBadge = ({ status }) => STATUSES[status] && badge(...STATUSES[status]);

export const feeling = ({ emotion, intensity }) => emotion && (intensity ? `${INTENSITIES[intensity]} ${emotion}` : capital(emotion));

const marks = (kind, on, of) => h('span.marks', { class: kind, 'aria-hidden': true }, Array.from({ length: of }, (_, at) => h('i', { class: at < on && 'on' })));

function facts(memory) {
    const [sign, origin] = ORIGINS[memory.origin];
    const source = memory.told_by ? `Told by ${memory.told_by}` : memory.evidence.length ? 'Seen first-hand' : 'From before the story';
    return h('ul.facts', [
        memory.kind !== 'forgot' && [
            memory.kind !== 'episode' && h('li', badge(KINDS[memory.kind])),
            memory.status !== 'dormant' && h('li', marks('strength', { clear: 3, fading: 2, faded: 1 }[memory.strength], 3), capital(memory.strength)),
            h('li', marks('importance', memory.importance, 5), 'Importance', h('span.unseen', ` ${memory.importance} of 5`)),
            [source, feeling(memory), memory.about.length > 0 && `About ${listed(memory.about)}`, memory.trust !== 0 && TRUST_STEPS[memory.trust + 2]].map(text => text && h('li', text)),
        ],
        h('li', { class: memory.origin }, icon(sign), origin),
    ]);
}

export function memoryRow(held, memory) {
    const { name } = held.person;
    const gap = memory.kind === 'forgot';
    const tags = statusBadge(memory);
    const heading = gap ? h('h3', icon('hidden'), 'A forgetting') : memory.title && h('h3', memory.title);
    return h('li.item.memory', { class: [memory.status !== 'active' && 'idle', memory.strength, gap && 'gap'] },
        h('div.item-body',
            (heading || tags) && h('div.row', heading, tags),
            h('p.prose', memory.body),
            gap && h('small', `${name} knows only that something is missing, and not what it was.`),
            memory.pressed && h('small', `Since sleeping, ${name} has only the gist: “${memory.gist}”`),
            memory.status === 'dormant' && dormantNote(held),
            quotes(held, memory.evidence, memory.status === 'dormant'),
            facts(memory)),
        memoryMenu(held, memory));
}
