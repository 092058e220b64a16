// What the model wrote: the diff, its audit, and accepting it.

import { h } from '../../lib/dom.js';
import { form } from '../../lib/forms.js';
import { navigate } from '../../lib/routes.js';
import { notice } from '../../lib/states.js';
import { changeStory } from '../../lib/undo.js';
import { button, card, picker, toast } from '../../lib/widgets.js';
import { findingNote } from './findings.js';
import { call, dropJob, jobOf, keepJob } from './jobs.js';
import { textLink } from './places.js';

const side = (label, diff, change, tag) => h('div.stack', h('p.label', label),
    h('p.prose', diff.map(piece => (piece.change === 'kept' ? piece.text : piece.change === change && h(tag, piece.text)))));

export function resultStep({ story, refresh }, passage, { results, chosen }, again) {
    const [event, result] = [passage.id, results[chosen]];
    const { own, ...rewrite } = result;
    const keepOwn = text => keepJob(story, event, { results: jobOf(story, event).results.with(chosen, { ...rewrite, own: text }) });
    const outdated = passage.text !== result.original;

    async function accept({ text }) {
        const job = jobOf(story, event);
        await changeStory(story, 'The passage is rewritten.', () => call(story, 'accept', { rewrite, text }), () => {
            keepJob(story, event, job);
            return refresh();
        });
        dropJob(story, event);
        navigate(textLink(story, event));
    }
    const editor = form({
        action: 'Accept', values: { text: own ?? result.text }, submit: accept, extra: again,
        fields: [{ name: 'text', label: 'The new passage', type: 'textarea', rows: Math.min(14, 3 + Math.floor(result.text.length / 110)), required: true, hint: 'Change it as you like. The checks above are of the model’s words.' }],
    });
    editor.addEventListener('input', () => keepOwn(editor.read().text));
    const mend = () => {
        const field = editor.querySelector('textarea');
        const before = field.value;
        const put = text => keepOwn((field.value = text));
        put(result.fixed);
        toast('The errors are taken out.', { undo: () => put(before) });
    };
    const attempts = results.length > 1 && picker('Attempt', results.map((_, at) => ({ value: String(at), label: `${at + 1} of ${results.length}` })), String(chosen),
        at => { keepJob(story, event, { chosen: Number(at) }); refresh(); });
    const failed = Object.values(result.checks).includes('failed');
    return card('What changed', { actions: attempts },
        outdated && notice('warning', 'The passage has changed since this was written, so it cannot be accepted. Copy what you want from it, or try again.'),
        h('div.columns.diff', side('Before', result.diff, 'removed', 'del'), side('After', result.diff, 'added', 'ins')),
        result.ok && !result.findings.length && notice('good', 'The checks found no leak and no contradiction.'),
        failed && notice('warning', 'One of the checks could not run.'),
        result.findings.map(finding => findingNote(story, { ...finding, why: `“${finding.quote}” ${finding.why}` })),
        result.fixed && result.fixed !== result.text && h('div.row', button('Take out the errors', mend, { kind: 'small' })),
        result.missing.map(text => notice('warning', `It was to keep this, and has lost it: ${text}`)), [...result.voice, ...result.warnings].map(text => notice('warning', text)),
        editor);
}
