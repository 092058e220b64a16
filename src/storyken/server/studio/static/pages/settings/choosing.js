// The form in which models are chosen and tested.

import { patch, post } from '../../lib/api.js';
import { fill, h } from '../../lib/dom.js';
import { form } from '../../lib/forms.js';
import { icon } from '../../lib/icons.js';
import { notice } from '../../lib/states.js';
import { button, toast } from '../../lib/widgets.js';
import { capital, count, listed } from '../../lib/words.js';
import { choiceOf, fieldsOf, valuesOf } from './servers.js';

export const DRAFT = 'library/models';
export const JOBS = {
    reply: { label: 'Replies', whose: 'Reply', hint: 'Writes what characters say.' },
    organizer: { label: 'Learning', whose: 'Learning', hint: 'Writes memories and summaries, and makes the most requests.' },
    auditor: { label: 'Checking', whose: 'Checking', hint: 'Looks in replies for what the speaker could not know.' },
};
const EFFORTS = [
    { value: 'off', label: 'Off', hint: 'Characters recall what they witnessed. No requests unless you ask.' },
    { value: 'minimal', label: 'Minimal', hint: 'They also learn. 1 request each for every 18 to 28 passages that they witness.' },
    { value: 'balanced', label: 'Balanced', hint: 'Adds summaries. 2 more for each viewpoint every 68 to 100 passages.' },
    { value: 'thorough', label: 'Thorough', hint: 'Picks which memories matter. About 1 more, and a wait, for each turn.' },
];
const FEWEST_TO_A_REQUEST = 18;
const CHECKS = { answers: 'Connection', JSON: 'Format', streams: 'Streaming', context: 'Long prompts' };

const shown = element => () => ({ element, group: true, read: () => null });

/** In place of fields whose value the environment gives. */
const fixed = (name, label, value, variables) => ({
    name: `${name}.fixed`, label, folded: name in JOBS,
    control: shown(h('div.fixed', icon('lock'), h('div', h('p', value), h('small', `Set by ${listed(variables)}. The environment wins over this form: to change it here, unset that and start storyken again.`)))),
});

function catchingUp({ events, background }) {
    if (!background) return 'This server works only when it is asked to, so nothing is spent in the background.';
    const general = 'A story with an effort of its own keeps it. A paid provider charges for each request.';
    if (!events) return general;
    const requests = count(Math.ceil(events / FEWEST_TO_A_REQUEST), 'request');
    return `Your stories will learn in the background as you use them, from their first line. They hold ${count(events, 'passage')}: roughly ${requests} for each character who witnessed it all. ${general}`;
}

function results({ ok, checks }) {
    const rows = checks.map(check => ({ ...check, parts: check.name.match(/^(.*) \((.*)\): (\w+)$/s) })).filter(({ parts, ok: passed }) => parts || !passed);
    const line = ({ ok: passed, name, parts, detail }) => h('li', { class: passed ? 'passed' : 'failed' }, icon(passed ? 'check' : 'alert'),
        h('div', h('b', CHECKS[parts?.[3]] ?? capital(name), h('span.unseen', passed ? ': passed' : ': failed')), ' ', h('span.muted', detail)));
    return [
        notice(ok ? 'good' : 'error', ok ? 'It works.' : 'The test found a problem.'),
        [...Map.groupBy(rows, ({ parts }) => (parts ? `${parts[1]}, for ${listed(parts[2].split(', ').map(job => JOBS[job].label.toLowerCase()))}` : ''))]
            .map(([model, own]) => h('div', model && h('h3', model), h('ul.checks', own.map(line)))),
    ];
}

export function choosing(setup, { signal, refresh, spent }) {
    const slots = ['model', ...Object.keys(JOBS)];
    const hasJobs = Object.keys(JOBS).some(job => setup[job]);
    const unlessFixed = (name, label, value, fields) => (setup.fixed[name] ? fixed(name, label, value, setup.fixed[name]) : fields);
    const described = model => [model?.name ?? 'No model is named', model?.url].filter(Boolean).join(' at ');
    const ofSlot = (slot, words) => unlessFixed(slot, JOBS[slot]?.label ?? 'Model', described(setup[slot]), fieldsOf(slot, setup[slot], words));

    function wanted(values) {
        const main = setup.fixed.model ? setup.model : choiceOf('model', values);
        const all = [...slots.map(slot => [slot, () => choiceOf(slot, values, main)]), ...['context', 'effort'].map(name => [name, () => values[name]])];
        return Object.fromEntries(all.filter(([name]) => !setup.fixed[name]).map(([name, read]) => [name, read()]));
    }

    const tested = h('div.stack.tested', { 'aria-live': 'polite' });
    let edits = 0;
    async function test() {
        if (!element.reportValidity()) return;
        const started = edits;
        fill(tested, notice('info', 'Testing, with up to three requests of each model. One that has yet to load can take a minute.'));
        tested.scrollIntoView({ block: 'nearest' });
        const found = await (async () => results(await post('/v1/models/test', wanted(element.read()), { signal })))().catch(error => notice('error', error.message));
        spent();
        if (started !== edits) return;
        fill(tested, found);
        tested.scrollIntoView({ block: 'nearest' });
    }

    const element = form({
        key: DRAFT,
        fold: { label: 'Advanced: a different model for each job', open: hasJobs },
        values: Object.assign({ context: setup.context, effort: setup.effort }, ...slots.map(slot => valuesOf(slot, setup[slot], setup.model))),
        fields: [
            ofSlot('model', { label: 'Server', required: !hasJobs }),
            unlessFixed('context', 'Context size', count(setup.context, 'token'),
                { name: 'context', label: 'Context size', type: 'number', min: 3000, max: 2_000_000, required: true, half: true, hint: 'In tokens. Match what the server allows.' }),
            unlessFixed('effort', 'Effort', capital(setup.effort),
                { name: 'effort', label: 'Effort, and what it costs', type: 'choice', options: EFFORTS }),
            { name: 'cost', label: h('span.unseen', 'Cost'), control: shown(notice('info', catchingUp(setup))), when: ({ effort = setup.effort }) => effort !== 'off' },
            Object.entries(JOBS).map(([job, words]) => ofSlot(job, words)),
        ],
        extra: button('Test', test, { id: 'test-model' }),
        submit: values => patch('/v1/models', wanted(values)),
        async done() {
            toast('Saved, and in use from now on.');
            await refresh();
        },
    });
    element.querySelector('[type=submit]').id = 'save-model';
    // A result is about what was in the form then.
    element.addEventListener('input', () => { edits++; fill(tested); });
    return [element, tested];
}
