// Going back: undo, checkpoints, earlier changes and forks.

import { get, post, remove, url } from '../../lib/api.js';
import { confirmed, dialog, formDialog } from '../../lib/dialogs.js';
import { h } from '../../lib/dom.js';
import { form } from '../../lib/forms.js';
import { navigate, storyLink } from '../../lib/routes.js';
import { loaded } from '../../lib/states.js';
import { wayBack } from '../../lib/undo.js';
import { button, toast } from '../../lib/widgets.js';
import { ago, capital, clipped, count } from '../../lib/words.js';

const CHANGES = 12;
const ACTIONS = {
    append: 'Added to the story', insert: 'Inserted', reply: 'A reply', regenerate: 'Regenerated', revise: 'Edited', correct: 'Corrected presence',
    place: 'The model placed people', retract: 'Deleted', rewind: 'Rewound', restore: 'Restored', undo: 'Undid a change', options: 'Changed the options',
    create: 'The story began', fork: 'Forked', 'write view': 'Wrote a view', 'redo views': 'Asked for views again', 'views by rule': 'Went back to the rules’ views',
};

/** Going back may change the options and the cast as well as the events, so the whole page is drawn again if it did. */
async function wentBack(desk, said, moved, again = 'Undo') {
    const redraw = async () => {
        const settled = ({ player, mode, effort, cast }) => JSON.stringify([player, mode, effort, cast]);
        await (settled(await get(desk.base)) !== settled(desk.story) || desk.signal.aborted ? desk.refresh() : desk.feed.reload({ following: true }));
    };
    await redraw();
    toast(said, { undoLabel: again, undo: wayBack(desk.story, moved, redraw) });
}

/** A chat client or a game may have written since the page was drawn, and what is not yet seen is not taken back. */
export async function undo(desk) {
    const seen = desk.now.revision;
    await desk.feed.reload({ following: true });
    if (desk.now.revision !== seen) return toast('The story has just changed. Look it over, and press Undo again to take that back.');
    return wentBack(desk, 'The latest change is undone.', await post(`${desk.base}/undo`), 'Redo');
}

export async function fork(desk, point = {}) {
    const made = await formDialog({
        title: 'Fork the story', action: 'Fork', key: `${desk.story.id}/fork`,
        text: `A new story that shares this one’s past${point.at ? ' up to here' : point.checkpoint ? ` as it was at “${point.checkpoint}”` : ''}. This one stays as it is.`,
        values: { title: `${clipped(desk.story.title, 190)} (fork)` }, fields: [{ name: 'title', label: 'Title', required: true }],
        submit: ({ title }) => post(`${desk.base}/fork`, { ...point, title }),
    });
    if (made) navigate(storyLink(made.id));
}

export function checkpoints(desk) {
    const load = () => Promise.all([get(`${desk.base}/checkpoints`), get(`${desk.base}/history`, { limit: CHANGES })]);
    dialog({ title: 'Checkpoints' }, close => {
        async function restore(title, run) {
            const moved = await confirmed({ title, action: 'Restore', text: 'Every later event, edit and change to the cast or the lore will be taken back. You can undo this.' }, run);
            if (!moved) return;
            close();
            await wentBack(desk, 'Restored.', moved);
        }
        const line = (title, details, ...actions) => h('li.row.spread', h('div', h('p', title), h('small', details)), h('div.row', actions));
        function saved({ name, events, created }) {
            const path = desk.base + url`/checkpoints/${name}`;
            const forget = () => confirmed({ title: `Delete “${name}”?`, action: 'Delete', text: 'Only the checkpoint goes. The story stays as it is.' }, () => remove(path)).then(list.reload);
            return line(name, `${count(events, 'event')} · ${ago(created)}`,
                button('Restore', () => restore(`Restore “${name}”?`, () => post(`${path}/restore`)), { kind: 'small', 'aria-label': `Restore ${name}` }),
                button(`Fork from ${name}`, () => fork(desk, { checkpoint: name }), { kind: 'quiet small', sign: 'fork', bare: true }),
                button(`Delete ${name}`, forget, { kind: 'quiet small', sign: 'trash', bare: true }));
        }
        const changed = ({ revision, action, made, added, removed }, at) => line(ACTIONS[action] ?? capital(action),
            [added !== removed && `${count(Math.abs(added - removed), 'event')} ${added > removed ? 'more' : 'fewer'}`, ago(made)].filter(Boolean).join(' · '),
            at ? button('Go back to this', () => restore('Go back to just after this change?', () => post(`${desk.base}/restore`, { revision })), { kind: 'quiet small' }) : h('small', 'Now'));
        const list = loaded(load, ([{ checkpoints: all }, { changes }]) => [
            form({
                key: `${desk.story.id}/checkpoint`, action: 'Save checkpoint', done: list.reload,
                fields: [{ name: 'name', label: 'Name the story as it stands', placeholder: 'Before the hearing', required: true }],
                submit: values => post(`${desk.base}/checkpoints`, values),
            }),
            all.length ? h('ul.rows', { 'aria-label': 'Checkpoints' }, all.toReversed().map(saved)) : h('p.muted', 'There are no checkpoints yet. Save one before a turn that you may regret.'),
            h('details', h('summary', 'Latest changes'), h('ul.rows.story-changes', changes.toReversed().map(changed))),
        ]);
        return list;
    });
}
