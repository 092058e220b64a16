// The receipt: what the model is to keep, what is kept from it, and the very prompt.

import { confirmed, formDialog } from '../../lib/dialogs.js';
import { h } from '../../lib/dom.js';
import { dropDraft } from '../../lib/drafts.js';
import { form } from '../../lib/forms.js';
import { notice } from '../../lib/states.js';
import { button, card } from '../../lib/widgets.js';
import { capital, count } from '../../lib/words.js';
import { jobKey, jobOf, settle } from './jobs.js';
import { linesField } from './lines.js';

const viewpointOf = receipt => (receipt.viewpoint === '@narrator' ? 'the narrator' : receipt.viewpoint);

export const promptText = ({ system, user }) => h('div.prompt', { tabindex: 0, role: 'region', 'aria-label': 'The prompt' },
    h('p.label', 'The request'), h('pre', user), h('p.label', 'What it is told first'), h('pre', system));

const secretFields = (receipt, name, label, hint) => [
    receipt[name].length > 0 && { name, label, hint, type: 'several', options: receipt[name].map(secret => ({ value: secret.text, label: secret.text, hint: secret.why && capital(secret.why) })) },
    linesField({ name: `more_${name}`, label: `Add to “${label}”`, hint: !receipt[name].length && hint }),
];

function edits(receipt, { instruction, max_tokens, point_of_view, facts, motifs, voice, ...lists }) {
    const secrets = name => {
        const ticked = new Set(lists[name]);
        return [...receipt[name].filter(secret => ticked.has(secret.text)), ...lists[`more_${name}`].map(text => ({ text }))];
    };
    return { instruction, max_tokens, preserve: { point_of_view, facts, motifs, voice }, forbidden: secrets('forbidden'), hidden: secrets('hidden') };
}

export function receiptStep({ story, refresh }, event, { receipt, renewed }) {
    const key = jobKey(story, event, 'receipt');
    const texts = name => receipt[name].map(secret => secret.text);
    async function update(more) {
        await settle(story, event, 'edit', old => ({ ...edits(old, editor.read()), ...more }));
        dropDraft(key);
    }
    const editor = form({
        key, action: 'Approve', done: refresh, submit: values => settle(story, event, 'approve', old => edits(old, values)),
        values: { ...receipt, ...receipt.preserve, forbidden: texts('forbidden'), hidden: texts('hidden') },
        extra: button('Update the prompt', () => update().then(refresh), { id: 'update-prompt' }),
        fields: [
            { name: 'instruction', label: 'What should change', type: 'textarea', rows: 2, required: true },
            { name: 'point_of_view', label: 'Point of view to keep' },
            linesField({ name: 'facts', label: 'Facts to keep' }),
            linesField({ name: 'voice', label: 'Voice to keep', half: true }),
            linesField({ name: 'motifs', label: 'Motifs to keep', half: true }),
            secretFields(receipt, 'forbidden', 'Forbidden', 'Never sent, and an error if the result names one.'),
            secretFields(receipt, 'hidden', 'Hidden', 'Never sent, and a warning if the result names one. Unticking only lets you mention it.'),
            { name: 'max_tokens', label: 'Longest answer, in tokens', type: 'number', min: 1, max: 16000, required: true, half: true },
        ],
    });

    async function editPrompt() {
        await update();
        await refresh();
        const saved = await formDialog({
            title: 'Edit the prompt', text: 'It then stays as you write it, whatever else you change.', wide: true, key: jobKey(story, event, 'prompt'), values: jobOf(story, event).receipt.prompt,
            fields: [{ name: 'user', label: 'The request', type: 'textarea', rows: 8 }, { name: 'system', label: 'What it is told first', type: 'textarea', rows: 10 }],
            submit: prompt => settle(story, event, 'edit', () => ({ prompt })),
        });
        if (saved) await refresh();
    }
    const byHand = !receipt.built;
    const rebuild = () => confirmed({ title: 'Rebuild the prompt?', text: 'What you wrote in it is thrown away.', action: 'Rebuild' }, () => update({ prompt: null })).then(done => done && refresh());
    const about = `The model knows only what ${viewpointOf(receipt)} does at this point${receipt.passages_missed ? `, and not the ${count(receipt.passages_missed, 'passage')} that they missed` : ''}.`;
    return [
        renewed && notice('info', 'The story has changed, so the receipt was made again, with your edits. Look it over and approve it.'),
        receipt.warnings.map(text => notice('warning', text)),
        h('div.columns.receipt',
            card('Receipt', { text: about }, receipt.state && h('p', h('b', receipt.state.title || 'Their state'), ': ', [receipt.state.disposition, ...receipt.state.warnings].join(' ')), editor),
            card('The prompt', { text: 'Nothing else is sent.', actions: [byHand && button('Rebuild', rebuild, { kind: 'small' }), button('Edit the prompt', editPrompt, { kind: 'small', id: 'edit-prompt' })] }, promptText(receipt.prompt))),
    ];
}
