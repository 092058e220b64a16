// States by chapter, and what changes from each to the next.

import { get, url } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { tint } from '../../lib/people.js';
import { said } from '../../lib/prose.js';
import { linkWith, navigate } from '../../lib/routes.js';
import { empty, loaded } from '../../lib/states.js';
import { badge, button, card, picker, scroller } from '../../lib/widgets.js';
import { excerpts, pageAt, textLink } from './places.js';
import { editState, removeState } from './state-form.js';

const LANES = 20;
const FOLDED = 5;
const TITLED = 6; // with more chapters, only their numbers fit
const numberOf = (start, before) => (start.chapter === null ? start.title.replace('The story, p', 'P') : start.chapter === before?.chapter ? h('span.unseen', start.title) : [h('span.unseen', 'Chapter '), start.chapter]);
const titleOf = state => state.title || 'Untitled state';

/** A state is named in the chapter where it begins, and a line runs on while it lasts. */
function lane(subject, states, contents, places, current) {
    const spans = states.filter(state => state.anchored).map(state => ({ state, from: places.get(state.valid_from)?.page ?? 0, to: places.get(state.valid_until)?.page ?? Infinity }));
    return h('tr', tint(subject), h('th', { scope: 'row' }, h('a', { href: linkWith({ subject }), id: `lane-${subject}`, 'aria-current': current ? 'true' : null }, subject)),
        contents.map((_, page) => {
            const begun = spans.filter(({ from }) => from === page);
            const lasting = spans.findLast(({ from, to }) => from < page && page <= to);
            return h('td', h('div.lane', lasting && h('span.lasts', h('span.unseen', `Still ${titleOf(lasting.state)}`)),
                begun.map(({ state }) => h('span.chip.person', titleOf(state))), begun.length > 0 && h('span.lasts.on')));
        }));
}

function change(label, lines, sign) {
    if (!lines?.length) return null;
    const list = some => h('ul', { class: sign }, some.map(line => h('li', line)));
    return [h('dt', label), h('dd', list(lines.slice(0, FOLDED)), lines.length > FOLDED && h('details', h('summary', `${lines.length - FOLDED} more`), list(lines.slice(FOLDED))))];
}

function stateItem(page, state, step, { places, contents, claims }, first) {
    const [start, end] = [places.get(state.valid_from), places.get(state.valid_until)];
    const at = place => h('a', { href: textLink(page.story, place.id), title: said(place) }, contents[place.page].title);
    const worded = lines => lines.map(line => claims.get(line) ?? line);
    return h('li',
        h('div.row.spread', h('div.row', h('h3', titleOf(state)), state.in_force && badge('Now', 'accent'), !state.anchored && badge('Its passage is gone', 'warning')),
            h('div.row', button('Edit', () => editState(page, state, claims), { kind: 'small', id: `edit-${state.id}`, 'aria-label': `Edit ${titleOf(state)}` }),
                button(`Remove ${titleOf(state)}`, () => removeState(page, state), { kind: 'quiet small', sign: 'trash', bare: true }))),
        state.anchored && h('small', 'From ', start ? at(start) : 'the start', start && start.kind !== 'scene' && `, at “${said(start, 60)}”`, end && [', until ', at(end)]),
        state.disposition && h('p.prose', state.disposition),
        h('dl.changes', change(first ? 'Knows by its end' : 'Learns', step?.learned, 'gained'), change('Loses', step?.lost, 'dropped'),
            change('Must not know', worded(state.must_not_know)), change('New motifs', step?.motifs_gained, 'gained'), change('Dropped motifs', step?.motifs_dropped, 'dropped'),
            change('New voice rules', step?.voice_rules_gained, 'gained'), change('Dropped voice rules', step?.voice_rules_dropped, 'dropped'), change('Notes to self', state.warnings)));
}

export async function statesTab(page) {
    const { story, params, signal } = page;
    const ledger = url`/v1/stories/${story.id}/ledger`;
    const [{ states }, { contents }, listed] = await Promise.all([get(`${ledger}/states`, null, signal), pageAt(story, null, signal), get(`${ledger}/claims`, null, signal)]);
    const claims = new Map(listed.claims.map(claim => [claim.id, claim.text]));
    const bySubject = Map.groupBy(states, state => state.subject);
    const subjects = [...bySubject.keys()];
    const subject = bySubject.has(params.subject) ? params.subject : subjects[0];
    const add = button('Add a state', () => editState(page, { subject, of: bySubject.get(subject)?.[0].of }, claims), { kind: 'primary', sign: 'plus', id: 'add-state' });
    if (!subject) return h('div.card', empty({ sign: 'flag', title: 'No states yet', text: 'A state is how someone stands for a stretch of the story: their mood, their way of speaking, and what they must not know yet.', action: add }));

    const places = await excerpts(story, states.flatMap(state => [state.valid_from, state.valid_until]), signal);
    const first = Math.floor(subjects.indexOf(subject) / LANES) * LANES;
    const history = loaded(() => get(`${ledger}/drift`, { subject }, signal), ({ steps }) => h('ol.history', tint(subject),
        bySubject.get(subject).map((state, at) => stateItem(page, state, steps.find(step => step.state === state.id), { places, contents, claims }, at === 0))));
    return h('div.stack',
        card('By chapter', { actions: add }, scroller('States by chapter', h('table.lanes',
            h('thead', h('tr', h('th', { scope: 'col' }, h('span.unseen', 'Who')), contents.map((start, at) => h('th', { scope: 'col', title: start.title }, contents.length > TITLED ? numberOf(start, contents[at - 1]) : start.title)))),
            h('tbody', subjects.slice(first, first + LANES).map(each => lane(each, bySubject.get(each), contents, places, each === subject)))))),
        card(`How ${subject} changes`, { actions: picker('Show', subjects, subject, chosen => navigate(linkWith({ subject: chosen }))) }, history));
}
