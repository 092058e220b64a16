// The world that a game's saves follow. Its profiles and options are there before the world itself is.

import { get, patch, post } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { form } from '../../lib/forms.js';
import { button, card, pageHeader, tabs, toast } from '../../lib/widgets.js';
import { loaded } from '../../lib/states.js';
import { count } from '../../lib/words.js';
import { changes } from './fields.js';
import { biosTab, factsTab } from './npcs.js';
import { profilesTab } from './profiles.js';
import { savesTab } from './saves.js';
import { GAME, worldLink, worldMenu } from './worlds.js';

const OPTIONS = [
    { name: 'history_limit', label: 'Recent lines in the prompt', type: 'number', min: 0, max: 50, required: true, half: true, hint: 'Older lines are recalled when they matter. More lines make each request longer.' },
    { name: 'actions', label: 'Actions that an NPC may take', type: 'list', half: true, hint: 'As your mod names them, with commas between.' },
    { name: 'decisions', label: 'Let the model choose who answers', type: 'checkbox', hint: 'Costs one request for each decision.' },
    { name: 'auto_notes', label: 'Write diaries and summaries unasked', type: 'checkbox', hint: 'Costs about 13 requests for each 100 turns that an NPC hears.' },
    { name: 'auto_proposals', label: 'Propose facts unasked', type: 'checkbox', hint: 'Costs about 9 requests for each 100 turns that an NPC hears.' },
];

const optionsTab = ({ signal }) => loaded(() => get('/v1/game/options', null, signal), (options, reload) =>
    card('Options', { text: ['They hold for every save. The three switches need a ', h('a', { href: '#/settings' }, 'chat model'), '.'] }, form({
        key: `${GAME}/options`, fields: OPTIONS, values: options,
        submit: values => patch('/v1/game/options', changes(options, values)),
        done() { toast('Saved the options.'); return reload(); },
    })));

const TABS = { bios: ['Bios', biosTab], facts: ['Facts', factsTab], profiles: ['Profiles', profilesTab], options: ['Options', optionsTab], saves: ['Saves', savesTab] };

export async function gamePage(page) {
    const { params, signal, refresh } = page;
    const world = (await get('/v1/worlds', null, signal)).worlds.find(({ id }) => id === GAME);
    const current = Object.hasOwn(TABS, params.tab) ? params.tab : 'bios';
    async function example() {
        const { bios, facts } = await post('/v1/game/example');
        toast(bios.length + facts.length ? `Added ${count(bios.length, 'bio')} and ${count(facts.length, 'fact')}.` : 'The example is all here already.');
        await refresh();
    }
    return [
        pageHeader(world?.name ?? 'Game', 'What your game’s NPCs know before play begins. An edit reaches every save at its next turn.',
            button('Add the example', example, { id: 'example' }), world && worldMenu(world, refresh)),
        tabs('Parts of the game', Object.entries(TABS).map(([tab, [label]]) => ({ label, href: worldLink(GAME, { tab }), current: tab === current }))),
        await TABS[current][1](page),
    ];
}
