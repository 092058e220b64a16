// Facts that a model drew from a character's views, which count only once they are approved.

import { post, url } from '../../lib/api.js';
import { confirmed, formDialog } from '../../lib/dialogs.js';
import { h } from '../../lib/dom.js';
import { empty } from '../../lib/states.js';
import { badge, button, card, toast } from '../../lib/widgets.js';
import { count } from '../../lib/words.js';
import { change, changeNow, thenRefresh, withModel } from './changes.js';
import { choices, listing } from './listing.js';
import { dormantNote, quotes } from './memory.js';

const STATUSES = { pending: ['To review', 'accent'], approved: ['Approved', 'good'], rejected: ['Rejected'] };
const FILTERS = [{ name: 'status', label: 'State', options: choices('All of them', { pending: 'To review', approved: 'Approved', rejected: 'Rejected' }) }];

function row(held, fact) {
    const { story, person } = held;
    const send = (what, body) => post(held.path + url`/proposals/${fact.id}/${what}`, body);
    const approved = `${person.name} now holds this as a fact.`;
    /** The focus goes on to the next fact to review, if there is one. */
    const decide = (what, said) => async () => {
        await changeNow(held, said, () => send(what));
        (document.querySelector('.proposal.pending .decisions .button') ?? document.getElementById(`reword-${fact.id}`))?.focus();
    };
    const reword = () => thenRefresh(held, formDialog({
        title: 'Reword this fact', action: 'Save and approve', key: `${story.id}/mind/${person.id}/${fact.id}`, values: fact,
        fields: [{ name: 'text', label: 'The fact', type: 'textarea', rows: 3, required: true }],
        submit: body => change(held, approved, () => send('approve', body)),
    }));
    const promote = () => thenRefresh(held, confirmed({
        title: 'Promote to every save?', action: 'Promote', danger: false,
        text: `${person.name} will know “${fact.text}” in every save, old and new. The copy goes into the game’s world, and stays there even if this save is restored or the fact is rejected.`,
    }, async () => { await send('promote'); toast(`${person.name} now knows this in every save.`); }));
    const promotable = story.world === 'game' && person.id !== '(player)' && fact.status === 'approved' && !fact.promoted;
    return h('li.item.proposal', { class: [fact.status, fact.status === 'rejected' && 'idle'] },
        h('div.item-body',
            h('div.row', badge(...STATUSES[fact.status]), fact.promoted && badge('In every save', 'good'), fact.dormant && badge('Dormant', 'warning')),
            h('p.prose', fact.text), fact.dormant && dormantNote(held), quotes(held, fact.evidence, fact.dormant)),
        h('div.row.decisions',
            fact.status !== 'approved' && button('Approve', decide('approve', approved), { sign: 'check', kind: 'small' }),
            promotable && button('Promote to every save…', promote, { sign: 'globe', kind: 'small' }),
            button('Reword…', reword, { kind: 'quiet small', id: `reword-${fact.id}` }),
            fact.status !== 'rejected' && button('Reject', decide('reject', 'Rejected. It will not be proposed again.'), { kind: 'quiet small' })));
}

export async function proposals(held) {
    const { name } = held.person;
    async function propose() {
        const { total } = await post(`${held.path}/propose`).finally(held.refresh);
        toast(total ? `${count(total, 'fact')} to review.` : 'The model found nothing new.');
    }
    const actions = button('Propose facts', withModel(held, 'Proposing facts', propose), { sign: 'spark', kind: 'small', id: 'propose' });
    const nothing = empty({ sign: 'check', title: 'Nothing to review', text: `Choose Propose facts to have a model read what ${name} saw and heard lately.` });
    return card('Proposed facts', { text: `None reaches ${name} until you approve it. Check that each says what its quote does.`, actions },
        await listing(held, { path: `${held.path}/proposals`, label: 'Search facts', filters: FILTERS, row: fact => row(held, fact), nothing }));
}
