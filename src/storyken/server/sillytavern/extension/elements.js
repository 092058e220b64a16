// Building the page's elements. Strings only ever become text nodes, never HTML.

import { toast } from './tavern.js';

export function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), typeof properties === 'string' ? { className: properties } : properties);
    made.append(...children.flat(Infinity).filter(Boolean));
    return made;
}

export const icon = name => element('i', { className: `fa-solid fa-fw fa-${name}`, ariaHidden: 'true' });

/** A handler that says so if it fails. */
export const attempt = action => async event => {
    try {
        await action(event.target);
    } catch (error) {
        toast('error', error.message);
    }
};

export const button = (label, action, properties = {}) =>
    element('button', { type: 'button', className: 'menu_button', onclick: attempt(action), ...properties }, label);

export const checkbox = (label, checked, action) =>
    element('label', 'checkbox_label',
        element('input', { type: 'checkbox', checked, onchange: attempt(input => action(input.checked)) }),
        element('span', '', label));
