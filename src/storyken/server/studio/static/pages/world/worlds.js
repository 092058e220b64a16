// The library's worlds.

import { download, get, patch, post, queryString, remove, url } from '../../lib/api.js';
import { confirmed, formDialog } from '../../lib/dialogs.js';
import { h } from '../../lib/dom.js';
import { dropDraftsOf } from '../../lib/drafts.js';
import { icon } from '../../lib/icons.js';
import { currentRoute, navigate, storyLink } from '../../lib/routes.js';
import { empty } from '../../lib/states.js';
import { button, menu, pageHeader } from '../../lib/widgets.js';
import { ago } from '../../lib/words.js';
import { FINAL } from './holder.js';

export const GAME = 'game';
export const worldLink = (world, params) => `#/worlds${queryString({ world, ...params })}`;

const NAME = [{ name: 'name', label: 'Name', required: true }];

async function create() {
    const world = await formDialog({ title: 'New world', action: 'Create', key: 'worlds/new', fields: NAME, submit: values => post('/v1/worlds', values) });
    if (world) navigate(worldLink(world.id));
}

export function worldMenu(world, refresh) {
    const path = url`/v1/worlds/${world.id}`;
    async function start() {
        const story = await formDialog({
            title: `New story in ${world.name}`, action: 'Start', key: `${world.id}/story`,
            fields: [{ name: 'title', label: 'Title', required: true }, { name: 'follow', label: 'Follow the world', type: 'checkbox', hint: 'Changes to the world reach the story at once. Otherwise it keeps a copy until you sync.' }],
            submit: values => post('/v1/stories', { ...values, world: world.id }),
        });
        if (story) navigate(storyLink(story.id));
    }
    async function rename() {
        if (await formDialog({ title: 'Rename the world', action: 'Rename', key: `${world.id}/name`, fields: NAME, values: world, submit: values => patch(path, values) })) await refresh();
    }
    async function erase() {
        const text = `${FINAL} Its characters and lore are erased. Stories keep their own copies, but one that follows it must stop first.`;
        if (!await confirmed({ title: `Delete ${world.name}?`, text, action: 'Delete for good' }, () => remove(path))) return;
        dropDraftsOf(world.id);
        if (currentRoute().params.world) navigate('#/worlds');
        else await refresh();
    }
    return menu(`More for ${world.name}`, [
        world.id !== GAME && { label: 'Start a story here…', sign: 'book', run: start },
        { label: 'Rename…', sign: 'pen', run: rename },
        { label: 'Export', sign: 'download', run: () => download(`${path}/export`, `${world.name}.json`) },
        { label: 'Delete…', sign: 'trash', danger: true, run: erase },
    ], { sign: 'more', bare: true, kind: 'quiet', id: `more-${world.id}` });
}

const tile = (sign, id, name, text, more) => h('li.card', h('div.who', h('span.avatar.sign', icon(sign)), h('div', h('h2', h('a', { href: worldLink(id) }, name)), h('small', text)), more));

export async function worldsPage({ signal, refresh }) {
    const { worlds } = await get('/v1/worlds', null, signal);
    const game = worlds.find(({ id }) => id === GAME);
    const others = worlds.filter(world => world !== game);
    return [
        pageHeader('Worlds', 'Characters and lore that many stories can start from.', button('New world', create, { sign: 'plus', kind: 'primary' })),
        others.length
            ? h('ul.tiles', others.map(world => tile('globe', world.id, world.name, `Made ${ago(world.created)}`, worldMenu(world, refresh))))
            : h('div.card', empty({ sign: 'globe', title: 'No worlds yet', text: 'A story needs none. Make one when several stories should share their characters and lore.' })),
        h('p.label', 'For games'),
        h('ul.tiles', tile('sliders', GAME, game?.name ?? 'Game', 'NPC bios, facts, profiles and saves', game && worldMenu(game, refresh))),
    ];
}
