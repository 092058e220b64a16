// Buttons, menus, toasts and the parts that pages are laid out with.

import { h, newId, nodes } from './dom.js';
import { icon } from './icons.js';

const toasts = h('div.toasts', { 'aria-live': 'polite' });
document.body.append(toasts);

/** An error stays until it is closed. `undo` adds a button. */
export function toast(text, { error = false, undo, undoLabel = 'Undo' } = {}) {
    const close = () => note.remove();
    const note = h('div.toast', { class: error && 'error' }, h('span', text),
        undo && button(undoLabel, async () => { await undo(); close(); }, { kind: 'quiet small' }),
        button('Close', close, { sign: 'close', bare: true, kind: 'quiet small' }));
    // An earlier Undo would no longer undo what it says.
    [...toasts.children].filter((old, at, all) => !old.matches('.error') || old.textContent === note.textContent || at < all.length - 1).forEach(old => old.remove());
    toasts.append(note);
    if (!error) setTimeout(close, undo ? 10_000 : 4000);
}

export function report(error) {
    if (error.name === 'AbortError') return;
    if (!('status' in error)) console.error(error);
    toast(error.message, { error: true });
}

/** While its work runs it is busy and takes no second click, and a failure is shown. With `bare`, only its icon shows. */
export function button(label, work, { kind, sign, bare = false, ...attributes } = {}) {
    async function onclick(event) {
        if (control.hasAttribute('aria-busy')) return;
        control.setAttribute('aria-busy', 'true');
        try {
            await work(event);
        } catch (error) {
            report(error);
        } finally {
            control.removeAttribute('aria-busy');
        }
    }
    const named = bare ? { 'aria-label': label, title: label } : {};
    const control = h('button.button', { type: 'button', class: [kind, bare && 'bare'], onclick: work && onclick, ...named, ...attributes }, sign && icon(sign), !bare && label);
    return control;
}

export const copyButton = (label, text, options) => button(label, async () => {
    // Browsers offer the clipboard only on this machine or over https.
    if (!navigator.clipboard) return toast('This browser allows no copying from this address. Select the text instead.', { error: true });
    await navigator.clipboard.writeText(text);
    return toast('Copied.');
}, { kind: 'small', ...options });

/** Floats `content` by a control until Escape or a click elsewhere. Returns a function that closes it. */
export function popover(anchor, content, label) {
    const panel = h('div.popover', { popover: 'auto', role: 'group', 'aria-label': label }, content);
    panel.addEventListener('toggle', ({ newState }) => {
        anchor.setAttribute('aria-expanded', newState === 'open');
        if (newState === 'closed') panel.remove();
    });
    anchor.after(panel);
    panel.showPopover();
    function place() {
        if (!panel.isConnected) return ['resize', 'scroll'].forEach(name => removeEventListener(name, place));
        panel.style.left = '0';
        const [at, own] = [anchor.getBoundingClientRect(), panel.getBoundingClientRect()];
        const left = at.left + own.width > innerWidth - 8 ? at.right - own.width : at.left;
        const top = at.bottom + own.height > innerHeight - 8 ? at.top - own.height - 4 : at.bottom + 4;
        Object.assign(panel.style, { left: `${Math.max(8, Math.min(left, innerWidth - own.width - 8))}px`, top: `${Math.max(8, Math.min(top, innerHeight - own.height - 8))}px` });
    }
    place();
    ['resize', 'scroll'].forEach(name => addEventListener(name, place));
    panel.querySelector('button, a, input, select, textarea')?.focus();
    return () => panel.isConnected && panel.hidePopover();
}

/** `items` are { label, sign, run, danger }, or a function that gives them when the menu opens. */
export function menu(label, items, options = { sign: 'more', bare: true, kind: 'quiet' }) {
    function step(event) {
        const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
        if (!by) return;
        event.preventDefault();
        const all = [...event.currentTarget.children];
        all.at((all.indexOf(document.activeElement) + by) % all.length).focus();
    }
    const opener = button(label, () => {
        const choice = ({ label: text, sign, run, danger }) => button(text, () => { close(); return run(); }, { sign, kind: ['quiet', danger && 'danger'] });
        const close = popover(opener, h('div.menu', { onkeydown: step }, nodes(typeof items === 'function' ? items() : items).map(choice)), label);
    }, { ...options, 'aria-expanded': false });
    return opener;
}

export const pageHeader = (title, text, ...actions) => h('div.page-header', h('div', h('h1', title), text && h('p.muted', text)), h('div.row', actions));

export function card(title, { text, actions, ...attributes }, ...content) {
    const id = newId();
    return h('section.card', { 'aria-labelledby': id, ...attributes },
        h('div.card-header', h('div', h('h2', { id }, title), text && h('p.muted', text)), actions && h('div.row', actions)), content);
}

/** Links, as { label, href, current, number }. */
export const tabs = (label, items) => h('nav.tabs', { 'aria-label': label }, nodes(items).map(({ label: text, href, current, number }) =>
    h('a', { href, id: `tab-${text}`.replace(/\W/g, '-'), 'aria-current': current ? 'true' : null }, text, number > 0 && h('span.badge', number.toLocaleString('en')))));

/** `kind` is accent, good, warning or error. */
export const badge = (text, kind) => h('span.badge', { class: kind }, text);

/** A labelled select, for a toolbar. `options` are strings, or { value, label }. */
export function picker(label, options, value, onchange) {
    const id = `pick-${label}`.replace(/\W/g, '-');
    return h('span.picker', h('label', { for: id }, label), h('select', { id, value, onchange: event => onchange(event.target.value) }, optionsOf(options)));
}

export const optionsOf = options => options.map(option => h('option', { value: option.value ?? option }, option.label ?? option));

/** Something wide, such as a table or a chart, that scrolls by itself and by keyboard. */
export const scroller = (label, ...content) => h('div.scroller', { tabindex: 0, role: 'region', 'aria-label': label }, content);
