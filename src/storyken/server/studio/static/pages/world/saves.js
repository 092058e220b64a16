// A game's saves, and their checkpoints. A save is also a story.

import { get, post, remove, url } from '../../lib/api.js';
import { confirmed, dialog } from '../../lib/dialogs.js';
import { h } from '../../lib/dom.js';
import { form } from '../../lib/forms.js';
import { storyLink } from '../../lib/routes.js';
import { loaded } from '../../lib/states.js';
import { button } from '../../lib/widgets.js';
import { ago, clipped, count } from '../../lib/words.js';
import { browser, rows } from './browsing.js';
import { gamePath } from './profiles.js';

function checkpoints(save) {
    const path = `${gamePath('saves', save.session_id)}/checkpoints`;
    function row({ name, events, created }, reload) {
        const own = `${path}${url`/${name}`}`;
        const restore = { title: `Restore “${name}”?`, action: 'Restore', text: 'What has happened in this save since is taken back, and turns under way are dropped. Bios and facts stay as they are.' };
        const forget = { title: `Delete “${name}”?`, action: 'Delete', text: 'Only the checkpoint’s name goes. The save is untouched.' };
        return h('li.row.spread', h('div', h('h3', name), h('small', `${count(events, 'event')} · ${ago(created)}`)), h('div.row',
            button('Restore', async () => await confirmed(restore, () => post(`${own}/restore`)) && (said.textContent = `Restored “${name}”.`), { kind: 'small', 'aria-label': `Restore ${name}` }),
            button(`Delete ${name}`, async () => await confirmed(forget, () => remove(own)) && reload(), { kind: 'quiet small', sign: 'trash', bare: true })));
    }
    const said = h('small', { role: 'status' });
    return dialog({ title: `Checkpoints of ${save.session_id}` }, () => [loaded(() => get(path), ({ checkpoints: all }, reload) => [
        all.length ? h('ul.rows', all.map(one => row(one, reload))) : h('p.muted', 'None yet. A checkpoint names the save as it stands, so that you can return to it.'),
        form({ key: `${save.story}/checkpoint`, fields: [{ name: 'name', label: 'New checkpoint', required: true }], submit: values => post(path, values), done: reload }),
    ]), said]);
}

export const savesTab = ({ signal }) => browser({
    label: 'Search the saves',
    load: query => get('/v1/game/saves', query, signal),
    draw: saves => rows(saves, save => [
        h('div.part', h('h2', h('a', { href: storyLink(save.story) }, save.session_id)),
            h('small', `Begun ${ago(save.created)} · ${count(save.npcs.length, 'NPC')}${save.npcs.length ? `: ${clipped(save.npcs.slice(0, 30).join(', '), 120)}` : ''}`)),
        h('div.row', h('a.button.small', { href: storyLink(save.story, 'inspect', { tab: 'turns' }), 'aria-label': `Turns of ${save.session_id}` }, 'Turns'),
            button('Checkpoints', () => checkpoints(save), { kind: 'small', 'aria-label': `Checkpoints of ${save.session_id}` })),
    ]),
    none: { sign: 'clock', title: 'No saves yet', text: 'A game’s first turn makes its save.' },
});
