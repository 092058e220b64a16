// One cell of the grid: whether someone knows a claim, how, and what can be done about it.

import { claimDialog, release, takeBack } from '../../lib/claims.js';
import { control } from '../../lib/controls.js';
import { h } from '../../lib/dom.js';
import { icon } from '../../lib/icons.js';
import { eventLink } from '../../lib/routes.js';
import { notice } from '../../lib/states.js';
import { groupAsWritten } from '../../lib/whom.js';
import { button, popover, toast } from '../../lib/widgets.js';
import { capital, clipped, listed } from '../../lib/words.js';
import { briefly, howKnown } from './telling.js';

/** `character` is null for the reader. */
export function cellButton(page, claim, character, cell) {
    const who = character ?? 'The reader';
    const words = cell.holds ? (cell.where ? clipped(briefly(cell.where), 12) : 'Knows') : cell.forgot ? 'Forgot' : '';
    const state = cell.holds ? `knows${cell.where ? `, since ${cell.where}` : ''}` : cell.forgot ? 'forgot' : 'does not know';
    const sign = cell.holds ? (cell.forgot ? 'alert' : 'check') : 'hidden';
    const opener = h('button.cell', {
        type: 'button', id: `cell-${claim.id}/${character ?? '@reader'}`, class: [cell.holds && 'holds', cell.forgot && 'forgot'], 'aria-expanded': false,
        onclick() {
            const act = (label, sign, run) => button(label, () => { close(); return run(); }, { sign, kind: 'small' });
            const close = popover(opener, h('div.stack.about', h('p', h('strong', `${who} ${cell.holds ? 'knows' : 'does not know'}`), h('br'), h('span.evidence', clipped(claim.text, 160))),
                (cell.holds ? held : unheld)(page, claim, character, cell, act)), `${who} and this claim`);
        },
    }, h('span.unseen', `${who} ${state}`), words ? [icon(sign), h('span', { 'aria-hidden': true }, words)] : h('span.nothing'));
    return opener;
}

async function undoable({ refresh }, pending, said) {
    const undo = await pending;
    toast(said, { undo: () => undo().then(refresh) });
    await refresh();
}

function held(page, claim, character, cell, act) {
    const { story, refresh } = page;
    const groups = cell.given.filter(name => name[0] === '#').map(name => groupAsWritten(story, name).slice(1));
    const own = cell.given.find(name => name[0] !== '#');
    const how = cell.how === 'background' && !own ? null
        : !character && cell.since ? (cell.witnessed ? 'Read it' : 'Released by you')
            : cell.how === 'learned' && !cell.witnessed ? 'Released by you' : howKnown(cell);
    // The controls act now, at the end of the story, so they would change nothing in a view of the past.
    const event = cell.witnessed ? claim.first_seen : cell.how === 'disclosed' && cell.since;
    const forgettable = character && event && !page.params.as_of;
    const about = { ...page, character, event, text: claim.quote || claim.text };
    return [
        how && h('p', how, cell.since && [' · ', h('a', { href: eventLink(story.id, cell.since, character) }, cell.where)]),
        groups.length > 0 && h('p', `Knows it as one of the ${listed(groups)}.`),
        cell.forgot && notice('warning', `${character ?? 'The reader'} has lost the passage, but still knows this, because you gave it by name.`),
        character && cell.given.length > 0 && !cell.forgot && h('small', 'You gave them this in the ledger, so Forget and Never Learn leave it. Taking it back leaves whatever they saw or were told.'),
        h('div.row',
            forgettable && [act('Forget…', 'hidden', () => control('forget', about, refresh)), act('Never Learn…', 'lock', () => control('never_learn', about, refresh))],
            own && act('Take it back', 'undo', () => undoable(page, takeBack(story, claim.id, own), `The claim is no longer given to ${character ?? 'the reader'} by name.`)),
            (groups.length > 0 || (!character && cell.witnessed)) && act('Edit who knows it…', 'pen', () => claimDialog({ ...page, id: claim.id }, refresh))),
    ];
}

function unheld(page, claim, character, cell, act) {
    const { story, params, refresh } = page;
    const who = character ?? 'the reader', now = character && !params.as_of;
    const releasing = () => undoable(page, release(story, claim.id, [character ?? '@reader'], params.as_of), `${capital(who)} knows it from ${params.as_of ? 'that point' : 'now'} on.`);
    return [
        cell.forgot && h('p', 'A forgetting or a Never Learn keeps ', h('a', { href: eventLink(story.id, cell.forgot) }, 'its passage'), ' from them.'),
        h('small', `Release lets ${who} know it from ${params.as_of ? 'this point' : 'now'} on.`, now && ' Disclose also puts the telling in their history.'),
        h('div.row', act('Release', 'check', releasing),
            now && act('Disclose…', 'send', () => control('disclose', { ...page, character, text: claim.text, claim: claim.id }, refresh)),
            now && claim.by_witnesses && claim.anchored && act('Learn…', 'eye', () => control('learn', { ...page, character, event: claim.first_seen, text: claim.quote || claim.text }, refresh))),
    ];
}
