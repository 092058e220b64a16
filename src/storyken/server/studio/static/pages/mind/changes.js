// What every change to a mind shares: Undo, and saying so when it needs a model.

import { needsModelDialog } from '../../lib/model.js';
import { changeStory } from '../../lib/undo.js';

export const change = async ({ story, refresh }, said, run) => void await changeStory(story, said, run, refresh);

export async function changeNow(held, said, run) {
    await change(held, said, run);
    await held.refresh();
}

/** The page is redrawn once a dialog has closed and given the focus back. */
export const thenRefresh = async (held, opened) => (await opened) && held.refresh();

/** `run`, or with no model an explanation. `what` reads before "needs a model". */
export const withModel = ({ model }, what, run) => (model ? run : () => needsModelDialog(what, 'You can still write and edit everything in a mind by hand.'));
