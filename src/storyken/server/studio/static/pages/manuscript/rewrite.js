// Rewriting a passage: ask, read the receipt, approve it, and compare.

import { get, url } from '../../lib/api.js';
import { confirmed } from '../../lib/dialogs.js';
import { fill, h } from '../../lib/dom.js';
import { form } from '../../lib/forms.js';
import { setUpModel } from '../../lib/model.js';
import { tint } from '../../lib/people.js';
import { isPassage, said } from '../../lib/prose.js';
import { navigate } from '../../lib/routes.js';
import { empty, notice } from '../../lib/states.js';
import { badge, button, card, report } from '../../lib/widgets.js';
import { beingWritten, dropJob, generate, jobKey, jobOf, keepJob, prepare, renew, unfinished } from './jobs.js';
import { excerpts, passageField, rewriteLink, textLink } from './places.js';
import { promptText, receiptStep } from './receipt.js';
import { resultStep } from './result.js';

const STEPS = { ask: 'Ask', receipt: 'Receipt', approved: 'Send', result: 'Compare' };
const needsModel = () => notice('info', 'Writing it needs a model. You can read and approve the receipt without one.', setUpModel('small'));

function chooser({ story }, model) {
    const started = unfinished(story).map(event => {
        const { receipt, results, step } = jobOf(story, event);
        return h('li.row.spread', h('a', { href: rewriteLink(story, event) }, said({ text: receipt?.passage ?? results[0].original })), badge(STEPS[step]));
    });
    return h('div.stack', !model && needsModel(), started.length > 0 && card('Under way', {}, h('ul.rows', started)),
        card('Rewrite a passage', { text: 'Choose one here, or from the menu beside it in the text.' }, form({
            action: 'Continue', fields: [passageField(story, { name: 'event', label: 'Passage', only: isPassage })],
            submit({ event }) {
                if (!event) throw new Error('This chapter has no passage to rewrite.');
                navigate(rewriteLink(story, event));
            },
        })));
}

function askStep({ story, characters, refresh }, passage, job) {
    const viewpoints = [{ value: '', label: 'As the passage suggests' }, { value: '@narrator', label: 'The narrator' }, ...characters.map(({ name }) => name)];
    return h('div.card', form({
        key: jobKey(story, passage.id, 'ask'), action: 'Show the receipt', done: refresh,
        values: { mode: job?.asked?.mode ?? 'rewrite', viewpoint: job?.asked?.viewpoint ?? '', instruction: job?.receipt?.instruction },
        fields: [
            { name: 'instruction', label: 'What should change', type: 'textarea', rows: 3, required: true, placeholder: 'Such as “Make it colder.”' },
            { name: 'mode', label: 'Length', type: 'select', half: true, options: [{ value: 'rewrite', label: 'Rewrite it' }, { value: 'expand', label: 'Expand it' }] },
            passage.kind === 'narration' && { name: 'viewpoint', label: 'Through whose eyes', type: 'select', half: true, options: viewpoints },
        ],
        submit: ({ viewpoint, ...asked }) => prepare(story, passage.id, { ...asked, viewpoint: viewpoint || null }),
    }));
}

/** A button that has the model write, and the place where that shows. */
function writer({ story, signal, refresh }, event, model, label, kind) {
    const status = h('div.details', { role: 'status' });
    async function watch(work) {
        fill(status, notice('info', h('span.checking', `${model} is writing. You can look at other pages meanwhile.`)));
        try {
            await work;
        } catch (error) {
            if (error.status !== 409) return signal.aborted ? report(error) : fill(status, notice('error', error.message));
            await renew(story, event).catch(report);
        }
        if (!signal.aborted) await refresh();
    }
    if (beingWritten(story, event)) watch(beingWritten(story, event));
    function write() {
        if (jobOf(story, event).receipt?.approval) return watch(beingWritten(story, event) ?? generate(story, event));
        keepJob(story, event, { step: jobOf(story, event).receipt ? 'receipt' : 'ask' });
        return refresh();
    }
    return { status, control: button(label, write, { kind, sign: 'spark', disabled: !model }) };
}

function steps({ story, refresh }, event, job, current) {
    const reached = { ask: true, receipt: job?.receipt, approved: job?.receipt?.approval, result: job?.results.length };
    return h('ol.steps', { 'aria-label': 'Steps' }, Object.entries(STEPS).map(([step, label], at) => h('li',
        button([h('span.number', at + 1), label], () => { if (job) keepJob(story, event, { step }); return refresh(); },
            { kind: 'quiet', id: `step-${step}`, disabled: !reached[step], 'aria-current': step === current ? 'step' : null }))));
}

export async function rewriteTab(page) {
    const { story, params: { event }, signal, refresh } = page;
    const [{ model }, found] = await Promise.all([get(url`/v1/stories/${story.id}/work`, null, signal), excerpts(story, [event], signal)]);
    if (!event) return chooser(page, model);
    const [job, passage] = [jobOf(story, event), found.get(event)];
    async function discard() {
        if (await confirmed({ title: 'Throw this rewrite away?', text: 'Its receipt and all that the model wrote go. The story is not changed.', action: 'Throw away' }, () => dropJob(story, event))) navigate(rewriteLink(story));
    }
    const discarding = job && button('Throw away', discard, { kind: 'quiet', sign: 'trash' });
    if (!passage || !isPassage(passage)) {
        return h('div.card', empty({ title: 'That passage is not in the story', action: [h('a.button', { href: rewriteLink(story) }, 'Choose another'), discarding] }),
            job?.results.map(result => h('blockquote.quote', result.own ?? result.text)));
    }

    const step = job?.step ?? 'ask';
    const views = {
        ask: () => askStep(page, passage, job),
        receipt: () => receiptStep(page, event, job),
        approved() {
            const { status, control } = writer(page, event, model, 'Write it', 'primary');
            return card('Approved', { text: `Exactly this goes to ${model ?? 'the model'}, in one request.`, actions: control }, status, job.receipt.warnings.map(text => notice('warning', text)), promptText(job.receipt.prompt));
        },
        result() {
            const { status, control } = writer(page, event, model, 'Try again');
            return [resultStep(page, passage, job, control), status];
        },
    };
    function shown() {
        if (document.activeElement.id !== 'main') return;
        document.getElementById(`step-${step}`).focus();
    }
    return h('div.stack', { onshown: shown }, h('div.row.spread', steps(page, event, job, step), discarding), !model && step !== 'result' && needsModel(),
        step !== 'result' && h('figure.subject', tint(passage.speaker ?? ''), h('blockquote.quote.prose', passage.text),
            h('figcaption', h('small', passage.speaker && `${passage.speaker} · `, h('a', { href: textLink(story, event) }, passage.chapter === null ? 'Read it in the text' : `Chapter ${passage.chapter}`)))),
        views[step]());
}
