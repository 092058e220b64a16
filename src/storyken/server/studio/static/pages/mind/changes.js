// What every change to a mind shares: Undo, and saying so when it needs a model.

import { get, post } from '../../lib/api.js';
import { dialog } from '../../lib/dialogs.js';
import { h } from '../../lib/dom.js';
import { toast } from '../../lib/widgets.js';

/** Undo takes back this change and no other, so it is refused once the story has moved on. */
export async function change({ base, refresh }, said, run) {
    const revision = async () => (await get(base)).revision;
    const before = await revision();
    await run();
    const after = await revision();
    async function undo() {
        if (await revision() !== after) return toast('The story has changed since, so this cannot be undone from here.', { error: true });
        await post(`${base}/restore`, { revision: before });
        await refresh();
    }
    toast(said, { undo: after === before + 1 && undo });
}

export async function changeNow(held, said, run) {
    await change(held, said, run);
    await held.refresh();
}

/** The page is redrawn once a dialog has closed and given the focus back. */
export const thenRefresh = async (held, opened) => (await opened) && held.refresh();

/** `run`, or with no model an explanation. `what` reads before "needs a model". */
export const withModel = ({ model }, what, run) => (model ? run : () => dialog({ title: `${what} needs a model` }, () => [
    h('p.muted', 'No model is set up yet. You can still write and edit everything in a mind by hand.'),
    h('div.form-actions', h('a.button.primary', { href: '#/settings' }, 'Set up a model')),
]));
