// Claims against the reader and the characters, as of any chapter.

import { CLAIM_KINDS, CLAIM_STATUSES, claimDialog, removeClaim } from '../../lib/claims.js';
import { h } from '../../lib/dom.js';
import { pager } from '../../lib/lists.js';
import { tint } from '../../lib/people.js';
import { eventLink, linkWith, navigate } from '../../lib/routes.js';
import { empty, failure, notice } from '../../lib/states.js';
import { badge, button, card, menu, picker, scroller } from '../../lib/widgets.js';
import { clipped } from '../../lib/words.js';
import { cellButton } from './cell.js';
import { proposeButton } from './proposals.js';

const ROWS = 25, SEARCH_FROM = 8;
const pageOf = params => Math.max(1, Number.parseInt(params.page, 10) || 1);
const labelOf = (options, value) => options.find(option => option.value === value).label;

export const gridOf = ({ ask, people, params }) => ask('ledger/grid', { people, as_of: params.as_of, search: params.find, offset: (pageOf(params) - 1) * ROWS, limit: ROWS });

export function gridCard(page, grid) {
    const { params, refresh } = page;
    const add = button('Add a claim', () => claimDialog(page, refresh), { sign: 'plus', kind: 'small', id: 'add-claim' });
    const framed = (...content) => card('Who knows what', { class: 'claims', actions: [grid.total > 0 && momentPicker(params, grid.parts), proposeButton(page), add] }, content);
    const reset = label => h('a.button', { href: linkWith({ as_of: null, find: null, page: null }) }, label);
    if (grid.error) return framed(grid.error.status === 404 ? notice('info', 'That moment is no longer in the story.', reset('Show the latest')) : failure(grid.error, refresh));
    if (!grid.total && !params.find) {
        return framed(empty({ sign: 'lock', title: 'No claims yet', text: 'A claim is something that is so in your story, such as a secret or a setup. Add one to follow who knows it, chapter by chapter.' }));
    }
    const head = h('tr', h('th', { scope: 'col' }, 'Claim'), h('th', { scope: 'col' }, 'Reader'), grid.people.map(name => h('th', { scope: 'col', ...tint(name) }, name)));
    return framed((params.find || grid.total >= SEARCH_FROM) && searchForm(params),
        grid.rows.length
            ? scroller('Claims and who knows them', h('table', h('thead', head), h('tbody', { onkeydown: step }, grid.rows.map(claim => row(page, grid, claim)))))
            : empty({ sign: 'search', title: 'No claim matches', action: reset('Show all claims') }),
        grid.rows.length > 0 && pager({ offset: (pageOf(params) - 1) * ROWS, limit: ROWS, total: grid.total }, to => navigate(linkWith({ page: to ? to / ROWS + 1 : null }))));
}

function momentPicker(params, parts) {
    const moments = [...parts.slice(0, -1).map(({ title, last }) => ({ value: last, label: `End of ${title}` })), { value: '', label: 'Now' }];
    if (params.as_of && !moments.some(({ value }) => value === params.as_of)) moments.unshift({ value: params.as_of, label: 'An earlier moment' });
    return moments.length > 1 && picker('As of', moments, params.as_of ?? '', value => navigate(linkWith({ as_of: value })));
}

function searchForm(params) {
    const box = h('input#find-claim', { type: 'search', value: params.find ?? '', 'aria-label': 'Find a claim', placeholder: 'Find a claim' });
    function onsubmit(event) {
        event.preventDefault();
        navigate(linkWith({ find: box.value.trim(), page: null }));
    }
    return h('form.row', { onsubmit }, box, params.find && h('a.button.quiet', { href: linkWith({ find: null, page: null }) }, 'Show all'));
}

function row(page, { people }, claim) {
    const { story, refresh } = page;
    const items = [
        { label: 'Edit…', sign: 'pen', run: () => claimDialog({ ...page, id: claim.id }, refresh) },
        claim.first_seen && claim.anchored && { label: 'Go to where it first shows', sign: 'book', run: () => navigate(eventLink(story.id, claim.first_seen)) },
        { label: 'Remove…', sign: 'trash', danger: true, run: () => removeClaim(story, claim.id, refresh) },
    ];
    const marks = [
        claim.kind !== 'fact' && badge(labelOf(CLAIM_KINDS, claim.kind)),
        claim.status !== 'dormant' && badge(labelOf(CLAIM_STATUSES, claim.status), claim.status === 'paid_off' ? 'good' : 'warning'),
        claim.secret && badge('Your secret', 'accent'),
        !claim.anchored ? badge('Its passage is gone', 'warning') : !claim.valid && badge('Not so at this point'),
    ];
    const options = { sign: 'more', bare: true, kind: 'quiet small', id: `claim-${claim.id}` };
    return h('tr', h('th', { scope: 'row' }, h('div.claim', h('p', clipped(claim.text, 300), ' ', marks), menu(`More for “${clipped(claim.text, 60)}”`, items, options))),
        h('td', cellButton(page, claim, null, claim.reader)),
        claim.cells.map((cell, at) => h('td', tint(people[at]), cellButton(page, claim, people[at], cell))));
}

function step(event) {
    const [down, across] = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key] ?? [];
    if (down === undefined || event.target.closest('.popover')) return;
    event.preventDefault();
    const cell = event.target.closest('td, th');
    event.currentTarget.rows[cell.parentElement.sectionRowIndex + down]?.cells[cell.cellIndex + across]?.querySelector('button').focus();
}
