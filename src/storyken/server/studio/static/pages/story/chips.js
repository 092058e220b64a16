// Entrances and exits. One that was inferred has a dashed edge, and says so.

import { patch, post, url } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { form } from '../../lib/forms.js';
import { icon } from '../../lib/icons.js';
import { tint } from '../../lib/people.js';
import { popover } from '../../lib/widgets.js';
import { duration, listed } from '../../lib/words.js';

function marks(name, marked) {
    const { class: tinted, style } = tint(name);
    return { class: [tinted, !marked && 'inferred'], style, title: marked ? null : 'Not marked: it follows from who is present' };
}
const unmarked = marked => !marked && h('span.unseen', ' (not marked)');

const MOST_EXITS = 6;

const exitChip = (name, marked) => h('span.chip.person.move', marks(name, marked), icon('leave'), `${name} leaves`, unmarked(marked));

export const exitChips = ({ event, exits }) => (exits.length > MOST_EXITS
    ? [h('span.chip.move', icon('leave'), `${exits.length} people leave`)]
    : exits.map(name => exitChip(name, event.kind === 'leave')));

export const arrivalChips = (row, desk) => (row.crowd
    ? [h('span.chip.move', icon('enter'), `${row.crowd} people come in`)]
    : row.arrivals.map(arrival => arrivalChip(arrival, row, desk)));

function arrivalChip(arrival, { event }, desk) {
    const { character, first, woke, seconds, company, note } = arrival;
    const marked = note !== null;
    const said = `${character} ${woke ? 'wakes' : first ? 'arrives' : 'returns'}`;
    const chip = h('button.chip.person.move', { ...marks(character, marked), type: 'button', id: `arrival-${event.id}-${character}`, 'aria-expanded': false, onclick: open },
        icon('enter'), said, seconds > 0 && ` after ${duration(seconds)}`, unmarked(marked), icon('down'));

    const save = text => (marked
        ? patch(desk.base + url`/events/${event.id}`, { text })
        : text.trim() && post(`${desk.base}/events`, { events: [{ kind: 'enter', who: character, text }], before: event.id }));

    function open() {
        const close = popover(chip, h('div.stack.arrival',
            h('h2', said),
            h('dl',
                !first && [h('dt', woke ? 'Asleep for' : 'Away for'), h('dd', seconds ? duration(seconds) : 'A while. No time is marked as passing.')],
                h('dt', 'Who was there'), h('dd', company.length ? listed(company) : 'Nobody else')),
            arrival.takes_note
                ? form({
                    key: `${desk.story.id}/arrival/${event.id}/${character}`, values: { text: note ?? '' }, action: 'Save note',
                    fields: [{ name: 'text', label: 'Arrival note', type: 'textarea', rows: 3, hint: `Only ${marked ? listed(event.who) : character} and the narrator get this.` }],
                    submit: ({ text }) => desk.change('The arrival note is saved.', () => save(text)),
                    done: () => close(),
                })
                : h('small', `There is no entrance here to hold an arrival note. To tell ${character} something, choose Disclose from a passage’s actions.`)), said);
    }
    return chip;
}
