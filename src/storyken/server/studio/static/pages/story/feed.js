// The part of the story that is on the page. It grows as it is scrolled, and lets go of what is far away.

import { get } from '../../lib/api.js';
import { fill, h } from '../../lib/dom.js';
import { remember } from '../../lib/routes.js';
import { empty, failure } from '../../lib/states.js';
import { button } from '../../lib/widgets.js';
import { count } from '../../lib/words.js';
import { eventRow } from './row.js';

const PAGE = 40;
const MOST = 200;
const NEAR_PX = 500;

export function createFeed(desk) {
    const list = h('ol.events', { 'aria-label': 'The story' });
    const [above, below, tail] = [h('div.edge'), h('div.edge'), h('div.tail')];
    const latest = button('Go to the latest', () => reload({ end: true }), { sign: 'down', kind: 'small to-latest', hidden: true });
    let rows = [], drawn = new Map(), turn = 0, loading = 0, bars, marked;

    const elementOf = id => drawn.get(id)?.element;
    const earlier = () => rows[0]?.position ?? 0;
    const later = () => (rows.length ? desk.now.events - rows.at(-1).position - 1 : 0);
    const atEnd = () => !later() && document.documentElement.scrollHeight - scrollY - innerHeight < 60;
    const toEnd = () => desk.signal.aborted || scrollTo(0, document.documentElement.scrollHeight);
    const topOf = row => elementOf(row.event.id).getBoundingClientRect().top;
    function inSight() {
        const top = bars?.top.getBoundingClientRect().bottom ?? 0;
        return rows.filter(row => elementOf(row.event.id).getBoundingClientRect().bottom > top && topOf(row) < innerHeight);
    }

    /** A row that has not changed keeps its element, and so its focus and whatever is open in it. */
    function draw() {
        const focused = list.contains(document.activeElement) && document.activeElement;
        const old = drawn;
        drawn = new Map(rows.map(row => {
            const [key, held] = [JSON.stringify([row, desk.now.viewer]), old.get(row.event.id)];
            return [row.event.id, held?.key === key ? held : { key, element: eventRow(row, desk) }];
        }));
        for (const [id, { element }] of old) if (elementOf(id) !== element) element.remove();
        let previous;
        for (const [id, { element }] of drawn) {
            if (element.parentNode !== list) previous ? previous.after(element) : list.prepend(element);
            if (id === marked) element.setAttribute('aria-current', 'true');
            else element.removeAttribute('aria-current');
            previous = element;
        }
        edge(above, earlier(), 'earlier', true);
        edge(below, later(), 'later', false);
        if (!rows.length) fill(above, empty({ title: 'Nothing has happened yet', text: 'Write the first line below, or open with a scene. storyken keeps track of who hears what.' }));
        if (focused && !focused.isConnected) (document.getElementById(focused.id) ?? list.closest('main'))?.focus({ preventScroll: true });
        desk.watchers.forEach(watch => watch());
    }

    function edge(element, number, word, back) {
        const text = count(number, `${word} event`);
        if (!number) fill(element);
        else if (element.firstChild?.matches('button')) element.firstChild.textContent = text;
        else fill(element, button(text, () => more(back), { kind: 'quiet small' }));
    }

    /** Fetches a window, and draws it without moving what is being read. Only the latest asked for is drawn. */
    async function load(where, { join = fresh => fresh, settle } = {}) {
        const own = ++turn;
        loading += 1;
        try {
            const { rows: fresh, ...now } = await get(`${desk.base}/window`, { viewer: desk.viewer, limit: PAGE, ...where }, desk.signal);
            if (own !== turn) return;
            const seen = bars ? inSight().map(row => [row, topOf(row)]) : [];
            const wasAtEnd = bars && atEnd();
            rows = join(fresh, now.version === desk.now?.version);
            desk.now = now;
            draw();
            const [anchor, top] = seen.find(([row]) => drawn.has(row.event.id)) ?? [];
            if (anchor) scrollBy(0, topOf(anchor) - top);
            settle?.(wasAtEnd);
        } finally {
            loading -= 1;
        }
        if (bars) requestAnimationFrame(scrolled);
    }

    /** What is in sight is fetched again. With `end`, the latest is; with `following`, that if the end was in sight. */
    async function reload({ end = false, following = false } = {}) {
        if (desk.signal.aborted) return;
        const seen = inSight();
        const limit = Math.min(MOST, Math.max(PAGE, seen.length + 24));
        const toLatest = end || (following && atEnd()) || !seen.length;
        const again = () => load({ limit, start: toLatest ? null : Math.max(0, seen[0].position - 12) }, { settle: wasAtEnd => (end || (wasAtEnd && !later())) && toEnd() });
        await again().catch(error => {
            if (error.status !== 404 || !desk.viewer) throw error;
            remember({ as: (desk.viewer = null) }); // a newcomer leaves the cast with their last line
            return again();
        });
    }

    async function more(back) {
        let overtaken = false;
        function join(fresh, same) {
            overtaken = !same;
            return !same ? rows : back ? [...fresh, ...rows].slice(0, MOST) : [...rows, ...fresh].slice(-MOST);
        }
        // By position, since the event at the edge may have been taken away.
        const where = back ? { start: Math.max(0, earlier() - PAGE), limit: Math.min(PAGE, earlier()) } : { start: rows.at(-1).position + 1, limit: Math.min(PAGE, later()) };
        try {
            if (where.limit) await load(where, { join });
            if (overtaken) await reload();
        } catch (error) {
            if (error.name !== 'AbortError') fill(back ? above : below, failure(error, () => more(back)));
        }
    }

    function scrolled() {
        if (desk.signal.aborted) return;
        latest.hidden = !later() && document.documentElement.scrollHeight - scrollY - innerHeight < NEAR_PX;
        if (loading) return;
        const waits = element => element.firstChild?.matches('button');
        if (waits(above) && above.getBoundingClientRect().bottom > -NEAR_PX) more(true);
        else if (waits(below) && below.getBoundingClientRect().top < innerHeight + NEAR_PX) more(false);
    }

    function reveal(id) {
        const element = elementOf(id);
        element?.scrollIntoView({ block: element.offsetHeight > innerHeight / 2 ? 'start' : 'center' });
        element?.focus({ preventScroll: true });
    }

    /** Once the page is shown. The bars' heights keep a focused row from going under them. */
    function start(top, bottom, at) {
        bars = { top, bottom };
        marked = at;
        const element = list.closest('.story-page');
        let ended = !at;
        const sizes = new ResizeObserver(() => {
            element.style.setProperty('--above', `${top.offsetHeight}px`);
            element.style.setProperty('--below', `${bottom.offsetHeight}px`);
            if (ended) toEnd();
        });
        element.style.setProperty('--above', `${top.offsetHeight}px`);
        [top, bottom, tail].forEach(part => sizes.observe(part));
        desk.signal.addEventListener('abort', () => sizes.disconnect());
        let width = innerWidth;
        addEventListener('scroll', () => {
            if (width === innerWidth) ended = atEnd();
            scrolled();
        }, { signal: desk.signal, passive: true });
        addEventListener('resize', () => {
            width = innerWidth;
            if (ended) toEnd();
        }, { signal: desk.signal });
        draw();
        at ? reveal(at) : toEnd();
        scrolled();
    }

    function jump(id) {
        marked = id;
        return load({ around: id }, { settle: () => reveal(id) });
    }

    return { element: h('div.feed', above, list, below, tail), tail, latest, load, reload, start, jump, toEnd, elementOf, rows: () => rows, busy: () => loading > 0 };
}
