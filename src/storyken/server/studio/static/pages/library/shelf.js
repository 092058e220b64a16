// The list of stories, searched and paged by the server.

import { download, get, remove, url } from '../../lib/api.js';
import { confirmed } from '../../lib/dialogs.js';
import { h } from '../../lib/dom.js';
import { dropDraftsOf } from '../../lib/drafts.js';
import { icon } from '../../lib/icons.js';
import { linkWith, remember, storyLink } from '../../lib/routes.js';
import { empty, loaded } from '../../lib/states.js';
import { badge, menu, picker, toast } from '../../lib/widgets.js';
import { ago, count } from '../../lib/words.js';

const PAGE = 25;
const KINDS = [{ value: '', label: 'Everything' }, { value: 'story', label: 'Stories' }, { value: 'fork', label: 'Forks' }, { value: 'save', label: 'Game saves' }];
const SIGNS = { story: 'book', fork: 'fork', save: 'flag' };

async function erase(story, refresh) {
    const text = 'This erases the story, with its history and what its characters learned. Its forks stay. It cannot be undone.';
    if (!await confirmed({ title: `Delete “${story.title}”?`, text, action: 'Delete' }, () => remove(url`/v1/stories/${story.id}`))) return;
    dropDraftsOf(story.id);
    toast(`Deleted “${story.title}”.`);
    await refresh();
}

const row = (story, refresh) => h('li',
    h('span.sign', icon(SIGNS[story.kind])),
    h('div.about',
        h('div.row', h('a', { href: storyLink(story.id) }, story.title), story.kind === 'fork' && badge('Fork', 'accent'), story.kind === 'save' && badge('Game save', 'good')),
        h('small', story.events ? count(story.events, 'event') : 'Not begun', ' · changed ',
            h('time', { datetime: story.changed, title: new Date(story.changed).toLocaleString() }, ago(story.changed)),
            story.source && ` · forked from ${story.source}`)),
    menu(`More for ${story.title}`, [
        { label: 'Export', sign: 'download', run: () => download(url`/v1/stories/${story.id}/export`, `${story.title}.json`) },
        { label: 'Delete…', sign: 'trash', danger: true, run: () => erase(story, refresh) },
    ]));

export function shelf(params, signal, refresh) {
    const asked = { q: params.q, kind: KINDS.some(({ value }) => value === params.kind) ? params.kind : null, from: Math.max(0, parseInt(params.from, 10) || 0) };
    const found = h('small', { role: 'status' });

    async function load() {
        const listing = await get('/v1/shelf', { query: asked.q?.trim(), kind: asked.kind, limit: PAGE, offset: asked.from }, signal);
        if (listing.items.length || !asked.from) return listing;
        asked.from = 0; // the last page has gone
        return load();
    }

    function render({ items, total, next }) {
        const paged = total > PAGE;
        found.textContent = paged ? `${asked.from + 1} to ${asked.from + items.length} of ${total.toLocaleString('en')}` : count(total, 'story', 'stories');
        if (!total) return h('div.card', empty({ sign: 'search', title: 'No story matches', text: 'The search goes by title.', action: h('a.button', { href: '#/stories', onclick: refresh }, 'Show them all') }));
        return [
            h('ul.shelf', items.map(story => row(story, refresh))),
            paged && h('nav.row', { 'aria-label': 'Pages of stories' },
                asked.from > 0 && h('a.button#newer', { href: linkWith({ from: Math.max(0, asked.from - PAGE) || null }) }, 'Newer'),
                next !== null && h('a.button#older', { href: linkWith({ from: next }) }, 'Older')),
        ];
    }

    const list = loaded(load, render);
    function ask(change) {
        Object.assign(asked, change, { from: 0 });
        remember({ ...change, from: null });
        list.reload();
    }
    const search = h('input#find-story', { type: 'search', value: asked.q, maxlength: 200, placeholder: 'Search by title', 'aria-label': 'Search by title', oninput: () => ask({ q: search.value }) });
    return h('div.stack', h('div.row.finding', search, picker('Show', KINDS, asked.kind ?? '', kind => ask({ kind })), found), list);
}
