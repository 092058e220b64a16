// Long work and its progress, which is how many of the model's requests are no longer due. It outlives the page.

import { get } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { currentRoute } from '../../lib/routes.js';
import { report } from '../../lib/widgets.js';

const POLL = 700;
const running = new Map();

const isShown = story => currentRoute().story === story.id && currentRoute().page === 'mind';

export const progressOf = story => running.get(story.id);

export const estimate = ({ base }, query) => get(`${base}/learn/estimate`, query);

/** `left()` counts what is still due, from `start` down. `total` of that is this work's. It does not wait for `run`. */
export async function track(held, { label, start, total = start, left, run }) {
    const { story, refresh } = held;
    const bar = h('progress', { max: Math.max(1, total), value: 0, 'aria-label': label });
    const words = h('small');
    const panel = h('div.notice.progress', h('div', h('div.row.spread', h('strong', { role: 'status' }, label), words), bar));
    const paint = done => { words.textContent = total ? `${(bar.value = Math.min(total, Math.max(bar.value, done)))} of about ${total}` : ''; };
    async function poll() {
        const began = Date.now();
        // A count that fails only leaves the bar where it is: the work itself reports any error.
        await left().then(now => paint(start - now), () => {});
        if (running.get(story.id) === panel) setTimeout(poll, POLL + 4 * (Date.now() - began)); // a large cast is slow to count
    }
    paint(0);
    running.set(story.id, panel);
    setTimeout(poll, POLL);
    /** Work that failed is listed on the page, with Retry, so it needs no toast there. */
    async function failed(error) {
        const work = isShown(story) && error.type === 'model_unavailable' && await get(`${held.base}/work`).catch(() => null);
        if (!work?.failed?.length) report(error);
    }
    run().catch(failed).finally(() => {
        running.delete(story.id);
        if (isShown(story)) refresh();
    });
    await refresh();
}
