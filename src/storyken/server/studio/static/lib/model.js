// What is said where a chat model is needed and none is set up.

import { dialog } from './dialogs.js';
import { h } from './dom.js';

export const setUpModel = kind => h('a.button', { class: kind, href: '#/settings' }, 'Set up a model');

/** `what` reads before "needs a model". */
export const needsModel = what => h('small', `${what} needs a model. `, h('a', { href: '#/settings' }, 'Set one up'));

/** `otherwise` says what can be done without one. */
export const needsModelDialog = (what, otherwise) => dialog({ title: `${what} needs a model` }, () => [
    h('p.muted', `No chat model is set up yet. ${otherwise}`),
    h('div.form-actions', setUpModel('primary')),
]);
