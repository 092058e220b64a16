// A list that is searched and paged by the server. Its search, filters and page are kept in the address.

import { h } from '../../lib/dom.js';
import { pager, searchBox } from '../../lib/lists.js';
import { currentRoute, remember } from '../../lib/routes.js';
import { empty, loaded, notice } from '../../lib/states.js';
import { button, menu, picker } from '../../lib/widgets.js';

/**
 * `load({ search, limit, offset, ...filters })` gives a listing, and `draw(items, reload)` shows a page of it.
 * A filter is { name, label, options }. `actions(reload)` go in the toolbar, and `none` is the empty state.
 * It settles once its first page is drawn, so that a page that is refreshed keeps its scroll and its focus.
 */
export async function browser({ label, load, draw, none, filters = [], actions, limit = 24, scope = '' }) {
    const [Q, FROM] = [`${scope}q`, `${scope}from`];
    const now = () => currentRoute().params;
    const offset = () => Math.max(0, Math.trunc(Number(now()[FROM])) || 0);
    const change = params => { remember({ [FROM]: null, ...params }); return list.reload(); };

    async function fetched() {
        const asked = { search: now()[Q]?.trim() || undefined, ...Object.fromEntries(filters.map(({ name }) => [name, now()[name]])) };
        const page = await load({ ...asked, limit, offset: offset() });
        if (page.items.length || !offset()) return { ...page, narrowed: Object.values(asked).some(Boolean) };
        remember({ [FROM]: page.total > limit && offset() > limit ? Math.floor((page.total - 1) / limit) * limit : null });
        return fetched();
    }

    async function turn(to) {
        await change({ [FROM]: to || null });
        list.scrollIntoView({ block: 'nearest' });
    }

    let loading;
    const list = loaded(() => (loading = fetched()), (page, reload) => [
        page.warnings?.map(text => notice('warning', text)),
        page.items.length ? [pager({ offset: offset(), limit, total: page.total, id: `${scope}page` }, turn), draw(page.items, reload)] : h('div.card', empty(page.narrowed ? { sign: 'search', title: 'Nothing fits that', text: 'Try other words.' } : none)),
    ]);
    const search = searchBox(label, list, words => change({ [Q]: words }), { id: `${scope}search`, value: now()[Q] });
    const pickers = filters.map(({ name, label: text, options }) => picker(text, options, now()[name] ?? '', value => change({ [name]: value })));
    await Promise.allSettled([loading]);
    return h('div.stack', h('div.row.toolbar', search, pickers, h('div.row', actions?.(list.reload))), list);
}

/** Edit, and a menu of the rest. Their ids let the focus come back after the list is drawn again. */
export const rowActions = (key, name, edit, items) => h('div.row.row-actions',
    edit && button('Edit', edit, { kind: 'small', id: `edit-${key}`, 'aria-label': `Edit ${name}` }),
    menu(`More for ${name}`, items, { sign: 'more', bare: true, kind: 'quiet small', id: `more-${key}` }));

export const rows = (items, draw) => h('div.card', h('ul.rows', items.map(item => h('li.item', draw(item)))));

export const removal = run => ({ label: 'Remove…', sign: 'trash', danger: true, run });
