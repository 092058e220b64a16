// A list that the server searches, filters and pages. Its filters and its page are kept in the address.

import { get } from '../../lib/api.js';
import { fill, h } from '../../lib/dom.js';
import { pager, searchBox } from '../../lib/lists.js';
import { remember } from '../../lib/routes.js';
import { empty, failure } from '../../lib/states.js';
import { button, optionsOf } from '../../lib/widgets.js';

const PAGE = 20;

/**
 * `filters` are { name, label, options }, and the first option is the default. `nothing` is the empty state.
 * It waits for its first page, so that a refreshed page keeps its scroll and its focus.
 */
export async function listing({ params, signal }, { path, label, filters = [], row, nothing }) {
    const fallback = ({ options }) => options[0].value;
    const chosen = filter => (filter.options.some(({ value }) => value === params[filter.name]) ? params[filter.name] : fallback(filter));
    const asked = { query: params.query ?? '', ...Object.fromEntries(filters.map(filter => [filter.name, chosen(filter)])) };
    let offset = Math.max(0, parseInt(params.offset) || 0), latest = 0;

    const results = h('div.loaded', { tabindex: -1 });
    const foot = h('div.pager');
    const ask = (name, value) => { asked[name] = value; return turnTo(0); };
    const search = searchBox(label, results, words => ask('query', words), { id: 'mind-search', value: asked.query });
    const selects = filters.map(({ name, label: text, options }) => h('select', { id: `filter-${name}`, 'aria-label': text, value: asked[name], onchange: ({ target }) => ask(name, target.value) }, optionsOf(options)));
    const tools = h('div.tools', search, selects);

    function turnTo(start) {
        offset = start;
        remember({ ...asked, offset: offset || null });
        return load();
    }
    function clear() {
        search.value = asked.query = '';
        filters.forEach((filter, at) => { selects[at].value = asked[filter.name] = fallback(filter); });
        search.focus();
        return turnTo(0);
    }
    async function step(start) {
        await turnTo(start);
        results.focus({ preventScroll: true });
        tools.scrollIntoView({ block: 'center' });
    }

    async function load() {
        const turn = ++latest;
        results.setAttribute('aria-busy', 'true');
        try {
            const { items, total } = await get(path, { ...asked, limit: PAGE, offset }, signal);
            if (turn !== latest) return;
            if (total && !items.length) {
                offset = Math.floor((total - 1) / PAGE) * PAGE;
                return await load();
            }
            const narrowed = Boolean(asked.query) || filters.some(filter => asked[filter.name] !== fallback(filter));
            tools.hidden = !total && !narrowed;
            fill(results, total ? h('ul.rows', items.map(row)) : narrowed ? empty({ sign: 'search', title: 'Nothing matches', action: button('Show everything', clear) }) : nothing);
            fill(foot, pager({ offset, limit: PAGE, total }, step) || (narrowed && total > 0 && h('small', { role: 'status' }, `${total} found`)));
        } catch (error) {
            if (turn === latest && error.name !== 'AbortError') fill(results, failure(error, load));
        } finally {
            if (turn === latest) results.removeAttribute('aria-busy');
        }
    }
    await load();
    return [tools, results, foot];
}

/** choices('Any kind', { fact: 'Facts' }) */
export const choices = (any, labels) => [{ value: '', label: any }, ...Object.entries(labels).map(([value, label]) => ({ value, label }))];
