// What a check found in a reply or a trial draft, and the text as mended.

import { get, post, url } from '../../lib/api.js';
import { fill, h } from '../../lib/dom.js';
import { keeping } from '../../lib/drafts.js';
import { form } from '../../lib/forms.js';
import { eventLink } from '../../lib/routes.js';
import { loaded, notice } from '../../lib/states.js';
import { badge, card, copyButton } from '../../lib/widgets.js';
import { capital, clipped, count, listed } from '../../lib/words.js';
import { check, fault } from './wording.js';

const PROOFS = { entry: 'From the lore', sheet: 'From a sheet', memory: 'From a memory', claim: 'From the ledger', state: 'From the ledger', setting: 'From the story’s setting' };

const finding = (story, { type, character, quote, why, evidence, severity, deliberate }) => h('li.finding',
    h('div.row', badge(fault(type), severity), severity === 'warning' && h('small', deliberate ? 'A lie told on purpose, so only a warning' : 'Only a warning'), character && h('small', character)),
    h('p.words', h('mark', { class: severity }, quote)),
    h('p', capital(why)),
    evidence.map(proof => h('div', h('blockquote.quote', clipped(proof.text, 400)),
        h('small', proof.kind === 'event' && proof.id ? h('a', { href: eventLink(story.id, proof.id) }, 'See it in the story') : PROOFS[proof.kind]))));

const findings = (story, found) => found.length > 0 && h('ul.rows', found.map(one => finding(story, one)));

const mended = text => h('div.exact', h('div.row.spread', h('h3.label', 'Mended'), text && copyButton('Copy the mended text', text)),
    text ? h('p.prose', text) : h('p.muted', 'Nothing is left once the errors are taken out.'));

function verdict(story, draft, audit) {
    const named = state => Object.keys(audit.checks).filter(name => audit.checks[name] === state).map(check);
    const errors = audit.findings.filter(({ severity }) => severity === 'error').length;
    return [
        audit.ok && notice('good', 'No error was found.'),
        errors > 0 && notice('warning', `${count(errors, 'error')} found.`),
        named('failed').length > 0 && notice('error', `The check for ${listed(named('failed'))} failed.`),
        audit.warnings.map(text => notice('warning', text)),
        findings(story, audit.findings),
        audit.fixed !== draft && mended(audit.fixed),
        h('small', `Checked for ${listed(named('ran'))}.`, named('skipped').length > 0 && ` Not checked: ${listed(named('skipped'))}.`),
    ];
}

/** `place` is whose words they are and where they would stand. The draft is never stored, so it is kept until it is cleared. */
function trialDraft({ story, signal }, { key, text = '', ...place }, model) {
    const result = h('div.stack', { 'aria-live': 'polite' });
    function control(_, value, shared) {
        const element = keeping(`${story.id}/inspect/draft/${key}`, h('textarea', { ...shared, rows: 3, value }));
        return { element, read: () => element.value };
    }
    return [
        form({
            action: 'Check', values: { draft: text },
            fields: [
                { name: 'draft', label: 'Draft', control, required: true },
                model && { name: 'judge', label: 'Ask the model too', type: 'checkbox', hint: 'It looks for contradictions and unsupported statements, at one request for each speaker.' },
            ],
            extra: !model && h('small.aside', 'Two more checks need a ', h('a', { href: '#/settings' }, 'chat model'), '.'),
            async submit({ draft, judge = false }) {
                fill(result);
                fill(result, verdict(story, draft, await post(url`/v1/stories/${story.id}/check`, { ...place, draft, judge }, { signal })));
            },
        }),
        result,
    ];
}

export function auditView(page, turn, place) {
    const { story, signal } = page;
    const checked = turn.request?.check || turn.findings?.length > 0;
    return h('div.stack',
        checked && card('What the check found', { text: 'When this reply was written.' },
            findings(story, turn.findings) || h('p.muted', turn.error ? 'Nothing, before the turn failed.' : 'Nothing.'),
            turn.draft && [h('div.exact', h('h3.label', 'What the model wrote'), h('p.prose', turn.draft)), mended(turn.reply ?? '')]),
        card(place.text ? 'Check the reply' : 'Check a draft', { text: `Finds what ${place.character ? turn.character : 'the narration'} gives away or gets wrong. Nothing is added to the story.` },
            loaded(() => get(url`/v1/stories/${story.id}/work`, null, signal), ({ model }) => trialDraft(page, place, model))));
}
