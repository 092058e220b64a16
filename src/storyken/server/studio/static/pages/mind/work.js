// Sleep, Learn now and Rebuild, and work that is waiting or has failed.

import { get, post } from '../../lib/api.js';
import { dialog, formDialog } from '../../lib/dialogs.js';
import { h } from '../../lib/dom.js';
import { eventLink } from '../../lib/routes.js';
import { notice } from '../../lib/states.js';
import { button, toast } from '../../lib/widgets.js';
import { count, dollars, duration } from '../../lib/words.js';
import { change, withModel } from './changes.js';
import { estimate, progressOf, track } from './progress.js';

const MOST_LISTED = 5;
const PURPOSES = { learn: 'Learning', forget: 'Checking for a forgetting', summarize: 'Summarizing', recap: 'Summarizing', diary: 'Writing the diary', propose: 'Proposing facts', perceive: 'Writing a view' };

const due = (held, character) => async () => (await estimate(held, { character })).requests;
const whom = ({ name }) => [{ value: 'one', label: `Only ${name}` }, { value: 'all', label: 'Everyone' }];

/** `what` is wait or retry. */
async function finish(held, what, label, total) {
    const left = due(held);
    await track(held, { label, total, start: await left(), left, async run() {
        const { failed, pending } = await post(`${held.base}/work/${what}`);
        if (!failed.length && !pending) toast('All caught up.');
    } });
}

async function sleep(held) {
    const { base, person } = held;
    const slept = await formDialog({
        title: 'Sleep', action: 'Sleep', values: { who: 'one' },
        text: 'Sleep is added to the story. It presses faded memories down to their gist, merges those that repeat, and ends a chapter. You keep the full text of each.',
        fields: [{ name: 'who', label: 'Who sleeps', type: 'choice', options: whom(person) }],
        submit: ({ who }) => change(held, `${who === 'one' ? person.name : 'Everyone'} slept.`, () => post(`${base}/sleep`, { who: who === 'one' ? [person.id] : null })),
    });
    if (!slept) return;
    const { pending } = await get(`${base}/work`);
    await (held.model && pending ? finish(held, 'wait', 'Sleeping on it', pending) : held.refresh());
}

async function learn(held) {
    const { base, person } = held;
    const left = due(held, person.id);
    const start = await left();
    if (!start) return toast(`${person.name} has nothing new to learn.`);
    return track(held, { label: `${person.name} is learning`, start, left, async run() {
        await post(`${base}/learn`, { character: person.id });
        toast(`${person.name} has caught up with the story.`);
    } });
}

async function rebuild(held) {
    const { base, model } = held;
    const { requests, cost, seconds } = await estimate(held, { rebuild: true });
    const figure = (label, value) => h('div', h('dt.label', label), h('dd', value));
    const agreed = await dialog({ title: 'Rebuild every mind?' }, close => [
        h('p.muted', `The model (${model}) reads the whole story again, for everyone. What it wrote before is set aside, with its diary entries and the facts that you have not reviewed. What you wrote, edited or removed stays as it is, and so do forgettings.`),
        h('dl.mind-cost', figure('Requests', `About ${requests.toLocaleString('en')}`), figure('Cost', cost === null ? 'Not known' : `About ${dollars(cost)}`),
            figure('Time', seconds === null ? 'Not known' : seconds < 60 ? 'Under 1 min' : `About ${duration(seconds)}`)),
        h('small', seconds === null ? 'This story has no earlier learning to judge the cost and the time by.' : `Judged by this story’s earlier requests${cost === null ? ', for which no price is known' : ''}.`),
        h('div.form-actions', button('Cancel', () => close()), button('Rebuild', () => close(true), { kind: 'solid danger' })),
    ]);
    if (!agreed) return;
    const { revision } = await get(base);
    // Until the old minds are set aside, nothing looks due.
    const left = async () => ((await get(base)).revision === revision ? requests : due(held)());
    await track(held, { label: 'Rebuilding every mind', start: requests, left, run: () => change(held, 'Every mind is rebuilt.', () => post(`${base}/rebuild`)) });
}

export function workActions(held) {
    const busy = Boolean(progressOf(held.story));
    // Not `disabled`, which would drop the focus.
    const action = (label, run, options) => button(label, busy ? null : run, { 'aria-disabled': busy || null, ...options });
    return [
        action('Rebuild…', withModel(held, 'Rebuilding', () => rebuild(held)), { sign: 'redo', kind: 'quiet', id: 'rebuild' }),
        action('Sleep…', () => sleep(held), { sign: 'moon', id: 'sleep' }),
        action('Learn now', withModel(held, 'Learning', () => learn(held)), { sign: 'spark', kind: 'primary', id: 'learn' }),
    ];
}

function failedJob({ story }, { purpose, character, first, error, retries_itself: again }) {
    return h('li', h('a', { href: eventLink(story.id, first) }, `${PURPOSES[purpose] ?? 'Work'}${character ? ` for ${character}` : ''}`), `: ${error}`, again && ' It will be tried again by itself.');
}

export function workState(held, { failed, pending, model }) {
    if (progressOf(held.story)) return progressOf(held.story);
    if (failed.length) {
        const rest = failed.length - MOST_LISTED;
        const retry = withModel(held, 'Retrying', () => finish(held, 'retry', 'Trying again', failed.length + pending));
        return notice('warning', [
            h('strong', `${count(failed.length, 'piece')} of the model’s work failed. Nothing is lost.`),
            h('ul.failed', failed.slice(0, MOST_LISTED).map(job => failedJob(held, job)), rest > 0 && h('li', `And ${rest} more.`)),
        ], button('Retry', retry, { sign: 'redo', kind: 'small' }));
    }
    const catchUp = () => finish(held, 'wait', 'Catching up', pending);
    return model && pending > 0 && notice('info', `The model has ${count(pending, 'part')} of the story still to read, so minds may be behind.`, button('Catch up now', catchUp, { kind: 'small' }));
}
