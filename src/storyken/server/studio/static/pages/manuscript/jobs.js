// A rewrite under way is kept in the browser, step by step, until it is accepted or thrown away.
// It is { asked, original, receipt, results, chosen, step }. `original` is the receipt before any edit.

import { post, url } from '../../lib/api.js';
import { draft, dropDraft, keepDraft } from '../../lib/drafts.js';

const held = new Map(); // in case the browser's storage is full
const writing = new Map();
const indexKey = story => `${story.id}/rewrites`;

export const jobKey = (story, event, part = 'job') => `${story.id}/rewrite/${part}/${event}`;
export const jobOf = (story, event) => held.get(jobKey(story, event)) ?? draft(jobKey(story, event));
export const unfinished = story => (draft(indexKey(story)) ?? []).filter(event => jobOf(story, event));
export const call = (story, step, body) => post(url`/v1/stories/${story.id}/rewrites/${step}`, body);

export function keepJob(story, event, changes) {
    const [key, job] = [jobKey(story, event), { results: [], ...jobOf(story, event), ...changes }];
    keepDraft(key, job);
    if (JSON.stringify(draft(key)) === JSON.stringify(job)) held.delete(key);
    else held.set(key, job);
    keepDraft(indexKey(story), [...new Set([...unfinished(story), event])]);
}

export function dropJob(story, event) {
    held.delete(jobKey(story, event));
    for (const part of ['job', 'ask', 'receipt', 'prompt']) dropDraft(jobKey(story, event, part));
}

export const beingWritten = (story, event) => writing.get(jobKey(story, event));

/** It goes on, and its result is kept, whichever page is open by then. */
export function generate(story, event) {
    const key = jobKey(story, event);
    const work = call(story, 'generate', jobOf(story, event).receipt).then(result => {
        const results = [...(jobOf(story, event)?.results ?? []), result];
        keepJob(story, event, { results, chosen: results.length - 1, step: 'result' });
    }).finally(() => writing.delete(key));
    writing.set(key, work);
    return work;
}

addEventListener('beforeunload', event => (writing.size || held.size) && event.preventDefault());

/** A list as storyken now makes it, with the author's additions and removals made again. */
function carried(fresh, original, edited, text = item => item) {
    const [was, kept, now] = [original, edited, fresh].map(items => new Set(items.map(text)));
    return [...fresh.filter(item => kept.has(text(item)) || !was.has(text(item))), ...edited.filter(item => !was.has(text(item)) && !now.has(text(item)))];
}

/** Makes the receipt for the story as it is now. Edits to an earlier one are carried over. */
export async function prepare(story, event, asked) {
    const { original, receipt: old } = jobOf(story, event) ?? {};
    const fresh = await call(story, 'prepare', { event, ...asked });
    let receipt = fresh;
    if (old) {
        const preserve = Object.fromEntries(Object.entries(fresh.preserve).map(([name, value]) => [name,
            Array.isArray(value) ? carried(value, original.preserve[name], old.preserve[name]) : old.preserve[name] === original.preserve[name] ? value : old.preserve[name]]));
        const [forbidden, hidden] = ['forbidden', 'hidden'].map(name => carried(fresh[name], original[name], old[name], secret => secret.text));
        const byHand = !old.built && { prompt: old.prompt };
        receipt = { ...fresh, preserve, forbidden, hidden, ...byHand, max_tokens: old.max_tokens === original.max_tokens ? fresh.max_tokens : old.max_tokens };
        // If an edit is now refused, it stays in the receipt, and approving says why.
        receipt = await call(story, 'edit', receipt).catch(() => ({ ...receipt, ...(byHand && { built: '' }) }));
    }
    keepJob(story, event, { asked, original: fresh, receipt, step: 'receipt' });
}

/** Sends the receipt with `changed(receipt)` to `edit` or `approve`. If the story has moved on, it is made anew first, and must be read again. */
export async function settle(story, event, step, changed) {
    const job = jobOf(story, event);
    const receipt = { ...job.receipt, ...changed(job.receipt), approval: null };
    try {
        keepJob(story, event, { receipt: await call(story, step, receipt), step: step === 'approve' ? 'approved' : 'receipt', renewed: false });
    } catch (error) {
        if (error.status !== 409) throw error;
        keepJob(story, event, { receipt: { ...receipt, built: receipt.prompt === job.receipt.prompt ? receipt.built : receipt.prompt ? '' : 'anew' } });
        await renew(story, event);
    }
}

export async function renew(story, event) {
    const { asked, receipt } = jobOf(story, event);
    await prepare(story, event, { ...asked, instruction: receipt.instruction });
    keepJob(story, event, { renewed: true });
}
