// Who was at a passage, and corrections to that.

import { patch, post, url } from '../../lib/api.js';
import { fill, h } from '../../lib/dom.js';
import { icon } from '../../lib/icons.js';
import { avatar, tint } from '../../lib/people.js';
import { badge, button, popover } from '../../lib/widgets.js';
import { count, listed } from '../../lib/words.js';

const FACES = 4;
const CHOICES = 16;
const PLAINER = { 'The company carries on.': 'They were there just before, and nothing here says that anyone came or went.' };

export function presence(row, desk) {
    const { event } = row;
    const shown = event.present.slice(0, event.present.length > FACES ? FACES - 1 : FACES);
    const label = `Present, ${event.presence === 'given' ? 'as stated' : 'inferred'}: ${listed(event.present) || 'nobody'}`;
    const opener = h('button.present', { type: 'button', id: `present-${event.id}`, class: event.presence, title: label, 'aria-expanded': false, onclick: () => open(opener, row, desk) },
        h('span.unseen', label), shown.map(avatar), event.present.length > shown.length && h('small', { 'aria-hidden': true }, `+${event.present.length - shown.length}`), !shown.length && icon('person'));
    return opener;
}

/** The loaded events that follow in the same scene, up to an entrance or an exit. */
function following(row, desk) {
    const after = desk.feed.rows().filter(other => other.position > row.position);
    const stop = after.findIndex(({ event }) => ['scene', 'enter', 'leave'].includes(event.kind));
    return after.slice(0, stop < 0 ? undefined : stop).filter(({ event }) => ['line', 'narration', 'time'].includes(event.kind));
}

export const place = (desk, range) => desk.change(
    ({ events }) => (events.length ? `The model changed who was at ${count(events.length, 'event')}.` : 'The model found nothing to change.'),
    () => post(`${desk.base}/place`, range));

function open(opener, row, desk) {
    const { event } = row;
    const given = event.presence === 'given';
    const rest = following(row, desk);
    const onward = h('input', { type: 'checkbox' });
    const choices = h('div.row.choices');
    const then = work => async () => { await work(); close(); };

    function toggle(name) {
        const there = event.present.includes(name);
        const sense = event.asleep.includes(name) ? 'asleep' : event.hearing.includes(name) && 'only hears';
        const correct = () => post(`${desk.base}/correct`, { first: event.id, last: onward.checked ? rest.at(-1).event.id : null, [there ? 'remove' : 'add']: [name] });
        return button(sense ? `${name} (${sense})` : name, () => desk.change(`${name} was ${there ? 'not ' : ''}there.`, () => correct().finally(close)),
            { sign: there ? 'check' : 'plus', kind: 'small tinted who', style: tint(name).style, 'aria-pressed': there });
    }
    function offer(search = '') {
        const { cast } = desk.now;
        const names = cast.length > CHOICES ? [...new Set([...event.present, ...event.asleep, ...cast])] : cast;
        const found = names.filter(name => name.toLowerCase().includes(search.trim().toLowerCase()));
        fill(choices, found.slice(0, CHOICES).map(toggle), found.length > CHOICES && h('small', `and ${found.length - CHOICES} more`), !found.length && h('small', 'Nobody to choose.'));
    }
    offer();

    const infer = () => patch(desk.base + url`/events/${event.id}`, { present: null, hearing: null, asleep: null }).finally(close);
    const close = popover(opener, h('div.stack.placing',
        h('div.row.spread', h('h2', 'Who was there'), badge(given ? 'Stated' : 'Inferred', given && 'accent')),
        desk.now.cast.length > CHOICES && h('input', { type: 'search', 'aria-label': 'Find a character', placeholder: 'Find a character', oninput: ({ target }) => offer(target.value) }),
        choices,
        rest.length > 0 && h('label.onward', onward, `Also change the next ${rest.length === 1 ? 'passage' : count(rest.length, 'passage')}`),
        event.reasons.length > 0 && h('div', h('p.label', 'Why'), h('ul.reasons', event.reasons.map(reason => h('li', PLAINER[reason] ?? reason)))),
        h('small', 'Click a name to correct it. What is inferred after this follows from it.'),
        given ? h('div.row', button('Infer it again', () => desk.change('Presence here is inferred again.', infer), { kind: 'small' }))
            : desk.has('organizer') && h('div.row', button('Analyze with the model', then(() => place(desk, { first: event.id, last: event.id })), { kind: 'small', sign: 'spark' }))), 'Who was there');
}
