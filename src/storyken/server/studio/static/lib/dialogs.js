// Modal dialogs. Each gives a promise of what it was closed with.

import { h, newId } from './dom.js';
import { form } from './forms.js';
import { button } from './widgets.js';

/** `content(close)` gives what is in it. Escape, or leaving the page, closes it with undefined. */
export function dialog({ title, wide = false }, content) {
    return new Promise(resolve => {
        const id = newId();
        const element = h('dialog', { class: wide && 'wide', 'aria-labelledby': id });
        let result;
        const close = value => { result = value; element.close(); };
        const leave = () => element.close();
        element.append(h('h2', { id }, title), h('div.stack', content(close)), button('Close', leave, { sign: 'close', bare: true, kind: 'quiet dismiss' }));
        element.addEventListener('close', () => {
            removeEventListener('hashchange', leave);
            element.remove();
            resolve(result);
        });
        addEventListener('hashchange', leave);
        document.body.append(element);
        element.showModal();
        // Otherwise a kept draft's Discard button would have the focus, and one Enter would lose the text.
        if (document.activeElement.closest('.form > .notice')) element.querySelector('.field:not([hidden]) :is(input, textarea, select)')?.focus();
    });
}

/** Takes what `form` does. It stays open if `submit` fails, and otherwise gives what that returned, or true. */
export function formDialog({ title, text, wide, ...options }) {
    return dialog({ title, wide }, close => [
        text && h('p.muted', text),
        form({ ...options, cancel: () => close(), done: result => close(result ?? true) }),
    ]);
}

/** Asks first, then does `run`. Gives something true only if it was done. */
export const confirmed = ({ title, text, action, danger = true }, run) => formDialog({ title, text, action, danger, fields: [], submit: run });
