// Adding, editing, releasing and removing the ledger's claims.

import { get, patch, post, remove, url } from './api.js';
import { confirmed, formDialog } from './dialogs.js';
import { passageField } from './passages.js';
import { peopleField } from './whom.js';
import { toast } from './widgets.js';
import { clipped } from './words.js';

export const CLAIM_KINDS = [{ value: 'fact', label: 'Fact' }, { value: 'event', label: 'Event' }, { value: 'setup', label: 'Setup' }, { value: 'motif', label: 'Motif' }];
export const CLAIM_STATUSES = [{ value: 'dormant', label: 'Open' }, { value: 'paid_off', label: 'Paid off' }, { value: 'contradicted', label: 'Contradicted' }];
const WRITTEN = ['id', 'kind', 'text', 'held_by', 'first_seen', 'quote', 'status', 'keys', 'subject', 'attribute', 'value', 'valid_from', 'valid_until', 'participants', 'cause', 'cause_withheld', 'review'];

const all = story => url`/v1/stories/${story.id}/ledger/claims`;
const one = (story, id) => url`/v1/stories/${story.id}/ledger/claims/${id}`;
const same = (a, b) => a.toLowerCase().replace(/^@/, '') === b.toLowerCase().replace(/^@/, '');

async function changeHolders(story, id, change) {
    const { held_by: before } = await get(one(story, id));
    await patch(one(story, id), { held_by: change(before) });
    return before;
}

/** Gives a claim to people from the event `at` on, or from the latest. Returns a function that undoes just that. */
export async function release(story, id, to, at) {
    const { held_by: before } = await get(one(story, id));
    const { held_by: after } = await post(`${one(story, id)}/release`, { to, at });
    const among = (list, { who, since }) => list.some(other => other.who === who && other.since === since);
    return () => changeHolders(story, id, now => now.filter(holding => among(before, holding) || !among(after, holding)));
}

/** Takes one name off a claim's holders. Returns a function that puts it back. */
export async function takeBack(story, id, name) {
    const before = await changeHolders(story, id, now => now.filter(({ who }) => who !== name));
    return () => changeHolders(story, id, now => [...now, ...before.filter(({ who }) => who === name)]);
}

function fields(story, characters) {
    const first = [{ value: '@witnesses', label: 'All who witnessed it' }, { value: '@reader', label: 'The reader' }];
    const typed = ({ typed: on }) => on;
    return [
        { name: 'text', label: 'What is so', type: 'textarea', rows: 2, required: true, placeholder: 'The deed is hidden under the chapel.' },
        { name: 'kind', label: 'Kind', type: 'select', options: CLAIM_KINDS, half: true },
        { name: 'status', label: 'Status', type: 'select', options: CLAIM_STATUSES, half: true },
        passageField({ name: 'first_seen', label: 'Where it first shows', story }),
        { name: 'quote', label: 'The words that show it', hint: 'Only those who perceived these words are its witnesses.', when: ({ first_seen: seen }) => Boolean(seen) },
        peopleField({ name: 'holders', label: 'Who knows it', story, characters, first, hint: 'With nobody chosen it is your secret, and reaches no character. Those you add know it from where it first shows, or else from the start.' }),
        { name: 'cause', label: 'Why it happened', when: ({ kind }) => kind === 'event' },
        { name: 'cause_withheld', label: 'Only I know why', type: 'checkbox', when: ({ kind }) => kind === 'event' },
        { name: 'keys', label: 'Words that touch on it', type: 'list', hint: 'With commas between them.', when: ({ kind }) => kind === 'setup' || kind === 'motif' },
        { name: 'typed', label: 'Check drafts against an exact detail', type: 'checkbox' },
        { name: 'subject', label: 'Whose', placeholder: 'Mira', required: true, when: typed },
        { name: 'attribute', label: 'Detail', placeholder: 'eye colour', half: true, required: true, when: typed },
        { name: 'value', label: 'Is', placeholder: 'grey', half: true, required: true, when: typed },
    ];
}

/** Edits the claim with this `id`, or adds one that starts from `values`. `done()` follows a change or its Undo. */
export async function claimDialog({ story, characters, id, values = {} }, done) {
    const old = id ? await get(one(story, id)) : { kind: 'fact', status: 'dormant', cause_withheld: true, held_by: values.first_seen ? [{ who: 'witnesses' }] : [], ...values };
    const holders = [...new Set(old.held_by.map(({ who }) => (who === 'reader' || who === 'witnesses' ? `@${who}` : who)))];
    function submit({ holders: chosen, typed, subject, attribute, value, ...rest }) {
        if (chosen.includes('@witnesses') && !rest.first_seen) throw new Error('Choose where it first shows, so that it has witnesses.');
        // Whoever stays chosen keeps the moment from which they hold it.
        const heldBy = chosen.flatMap(who => (old.held_by.some(holding => same(holding.who, who)) ? old.held_by.filter(holding => same(holding.who, who)) : [{ who }]));
        const detail = typed ? { subject, attribute, value } : { attribute: null, value: null };
        const body = { ...rest, ...detail, held_by: heldBy, quote: rest.first_seen ? rest.quote : '' };
        if (id && typed && body.text === old.text) delete body.text; // so that a text made from the detail follows it
        return id ? patch(one(story, id), body) : post(all(story), body);
    }
    const saved = await formDialog({
        title: id ? 'Edit the claim' : 'Add a claim', action: id ? 'Save' : 'Add the claim', wide: true, key: `${story.id}/claim/${id ?? ''}`,
        fields: fields(story, characters), values: { ...old, holders, typed: Boolean(old.attribute) }, submit,
    });
    if (saved) await done?.(saved);
}

export async function removeClaim(story, id, done) {
    const old = await get(one(story, id));
    const text = `“${clipped(old.text, 160)}” leaves the ledger. The story’s text stays as it is.`;
    if (!await confirmed({ title: 'Remove this claim?', text, action: 'Remove' }, () => remove(one(story, id)))) return;
    async function undo() {
        await post(all(story), Object.fromEntries(WRITTEN.map(name => [name, old[name]])));
        await done?.();
    }
    toast('The claim is removed.', { undo });
    await done?.();
}
