// A story's World page and, with no story, the library's worlds.

import { get, patch, post, url } from '../../lib/api.js';
import { confirmed } from '../../lib/dialogs.js';
import { h } from '../../lib/dom.js';
import { setCast } from '../../lib/people.js';
import { storyLink } from '../../lib/routes.js';
import { wayBack } from '../../lib/undo.js';
import { button, card, pageHeader, tabs, toast } from '../../lib/widgets.js';
import { charactersTab } from './characters.js';
import { gamePage } from './game.js';
import { groupsTab } from './groups.js';
import { inStory, inWorld } from './holder.js';
import { loreTab } from './lore.js';
import { GAME, worldLink, worldMenu, worldsPage } from './worlds.js';

const TABS = { characters: ['Characters', charactersTab], lore: ['Lore', loreTab], groups: ['Groups', groupsTab] };

async function editors(holder, link) {
    const current = Object.hasOwn(TABS, holder.params.tab) ? holder.params.tab : 'characters';
    return [tabs('Parts of the world', Object.entries(TABS).map(([tab, [label]]) => ({ label, href: link({ tab }), current: tab === current }))), await TABS[current][1](holder)];
}

function origin({ story, refresh }, world) {
    const path = url`/v1/stories/${story.id}`;
    if (!world) return h('p.muted', 'The world that this story came from has been deleted. The story keeps its own copy.');
    async function follow(on) {
        await patch(path, { follow: on });
        toast(on ? 'The story now follows its world.' : 'The story now keeps its own copy.');
    }
    async function sync() {
        const moved = await post(`${path}/sync`);
        if (moved.revision === moved.previous) return toast('The story is already up to date.');
        toast('The story is up to date with its world.', { undo: wayBack(story, moved, refresh) });
        return refresh();
    }
    const stop = () => confirmed({
        title: 'Stop following?', action: 'Stop following', danger: false,
        text: `The story keeps a copy of the world as it is now, and later changes wait for a sync.${world.id === GAME ? ' A game’s save should follow, so that new bios and facts reach it.' : ''}`,
    }, () => follow(false)).then(done => done && refresh());
    return card(['Set in ', h('a', { href: worldLink(world.id) }, world.name)], {
        text: `${story.follow ? 'Changes to the world reach this story at once.' : 'This story has its own copy. Sync brings in what has changed in the world.'} What you change here stays in this story.`,
        actions: story.follow
            ? button('Stop following', stop, { id: 'follow' })
            : [button('Sync now', sync, { sign: 'redo', id: 'sync' }), button('Follow the world', () => follow(true).then(refresh), { id: 'follow' })],
    });
}

async function ofStory(page) {
    const { story, signal } = page;
    const worlds = story.world && (await get('/v1/worlds', null, signal)).worlds;
    return [
        pageHeader('World', 'Who is in this story, what is true in it, and who knows what from the start.'),
        worlds && origin(page, worlds.find(({ id }) => id === story.world)),
        await editors(inStory(page), params => storyLink(story.id, 'world', params)),
    ];
}

async function ofWorld(page) {
    const path = url`/v1/worlds/${page.params.world}`;
    const [world, { characters }] = await Promise.all([get(path, null, page.signal), get(`${path}/characters`, null, page.signal)]);
    setCast(characters);
    return [
        pageHeader(world.name, 'Stories that follow this world see a change at once, and others after a sync. A world keeps no history, so changes are final.', worldMenu(world, page.refresh)),
        await editors(inWorld({ ...page, world, characters }), params => worldLink(world.id, params)),
    ];
}

export default async function worldPage(page) {
    const { story, params } = page;
    const build = story ? ofStory : !params.world ? worldsPage : params.world === GAME ? gamePage : ofWorld;
    return h('div.page.world', !story && params.world && h('a.back', { href: '#/worlds' }, 'All worlds'), await build(page));
}
