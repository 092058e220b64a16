// Claims that were drawn from the text, and count for nothing until the author approves them.

import { get, patch, post, url } from '../../lib/api.js';
import { claimDialog } from '../../lib/claims.js';
import { formDialog } from '../../lib/dialogs.js';
import { h } from '../../lib/dom.js';
import { needsModel } from '../../lib/model.js';
import { eventLink } from '../../lib/routes.js';
import { failure } from '../../lib/states.js';
import { button, card, toast } from '../../lib/widgets.js';
import { clipped, count } from '../../lib/words.js';

export function proposeButton({ story, refresh }) {
    async function propose() {
        const { model } = await get(url`/v1/stories/${story.id}/work`);
        const options = [
            { value: 'rules', label: 'Simple details', hint: 'Such as eye colours and deaths, in English. It needs no model.' },
            { value: 'model', label: 'Secrets, events and setups too', disabled: !model, hint: model ? `${model} reads the whole story, in one request for about 2,000 words.` : needsModel('This') },
        ];
        const found = await formDialog({
            title: 'Find claims in the text', text: 'Nothing that is found counts until you approve it.', action: 'Find claims',
            values: { by: 'rules' }, fields: [{ name: 'by', label: 'Look for', type: 'choice', options }],
            submit: ({ by }) => post(url`/v1/stories/${story.id}/ledger/propose`, { organizer: by === 'model' }),
        });
        if (!found) return;
        toast(found.claims.length ? `${count(found.claims.length, 'claim')} to review.` : 'Nothing new was found.');
        if (!found.ok) toast(`Part of the story was not read. ${found.unread[0].why}`, { error: true });
        await refresh();
        if (found.claims.length) document.getElementById('review-0')?.focus();
    }
    return story.events > 0 && button('Find claims', propose, { sign: 'spark', kind: 'quiet small', id: 'propose' });
}

export function proposalsCard(page, { error, rows, total }) {
    const { story, refresh } = page;
    if (error) return card('Proposed claims', {}, failure(error, refresh));
    if (!total) return null;
    async function review(verdict, claims) {
        await post(url`/v1/stories/${story.id}/ledger/${verdict}`, { claims: claims.map(({ id }) => id) });
        async function undo() {
            for (const { id } of claims) await patch(url`/v1/stories/${story.id}/ledger/claims/${id}`, { review: 'proposed' });
            await refresh();
        }
        toast(`${count(claims.length, 'claim')} ${verdict === 'approve' ? 'approved' : 'rejected'}.`, { undo });
        await refresh();
    }
    // Ids go by place in the list, so that focus passes to the next proposal.
    const row = (claim, at) => h('li.row.spread',
        h('div', h('p', claim.text), claim.first_seen && h('p.evidence', h('a', { href: eventLink(story.id, claim.first_seen) }, claim.quote ? `“${clipped(claim.quote, 200)}”` : 'Go to the passage'))),
        h('div.row', button('Approve', () => review('approve', [claim]), { sign: 'check', kind: 'small', id: `review-${at}` }),
            button('Edit', () => claimDialog({ ...page, id: claim.id }, refresh), { kind: 'quiet small', id: `amend-${at}` }),
            button('Reject', () => review('reject', [claim]), { kind: 'quiet small', id: `reject-${at}` })));
    const text = `${total > rows.length ? `The first ${rows.length} of ${total.toLocaleString('en')}. ` : ''}They count for nothing until you approve them.`;
    const actions = rows.length > 1 && button(`Approve these ${rows.length}`, () => review('approve', rows), { kind: 'small', id: 'approve-all' });
    return card('Proposed claims', { text, actions }, h('ul.rows', rows.map(row)));
}
