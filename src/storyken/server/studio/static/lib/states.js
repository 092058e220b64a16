// Loading, empty and error states.

import { fill, h } from './dom.js';
import { icon } from './icons.js';

export const skeleton = () => h('div.skeleton', { role: 'status' }, h('span.unseen', 'Loading'), h('div'), h('div'), h('div'));

/** `kind` is info, good, warning or error. */
export function notice(kind, text, ...actions) {
    const sign = icon({ info: 'info', good: 'check' }[kind] ?? 'alert');
    return h('div.notice', { class: kind, role: kind === 'error' ? 'alert' : null }, sign, h('div', text), actions.length > 0 && h('div.row', actions));
}

export const empty = ({ sign = 'book', title, text, action }) => h('div.empty', icon(sign), h('p.empty-title', title), text && h('p.muted', text), action && h('div.row', action));

export function failure(error, retry, { page = false } = {}) {
    if (!('status' in error) && error.name !== 'AbortError') console.error(error);
    const again = h('button.button', { type: 'button', onclick: retry }, 'Try again');
    if (!page) return notice('error', error.message, again);
    return h('div.page.narrow.stack', h('h1', 'This page cannot be shown'), notice('error', error.message), h('div.row', again, h('a.button', { href: '#/' }, 'Go to your stories')));
}

/** A part of a page that loads by itself. `render(data, reload)` gives its content, and `.reload()` fetches it again. */
export function loaded(load, render) {
    const element = h('div.loaded', skeleton());
    let latest = 0;
    element.reload = async () => {
        const turn = ++latest;
        element.setAttribute('aria-busy', 'true');
        let content;
        try {
            const data = await load();
            if (turn === latest) content = render(data, element.reload);
        } catch (error) {
            content = error.name === 'AbortError' ? null : failure(error, element.reload);
        }
        if (turn !== latest) return;
        const focused = element.contains(document.activeElement) && document.activeElement;
        fill(element, content);
        element.removeAttribute('aria-busy');
        if (focused) ((focused.id && document.getElementById(focused.id)) || Object.assign(element, { tabIndex: -1 })).focus({ preventScroll: true });
    };
    element.reload();
    return element;
}
