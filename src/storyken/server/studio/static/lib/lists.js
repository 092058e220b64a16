// The parts of a long list: its search box, its pager, and showing more of it.

import { h } from './dom.js';
import { button } from './widgets.js';
import { number } from './words.js';

const PAUSE_MS = 250;

/** Calls `search(words)` once the typing pauses. Until then `results` is marked as busy. */
export function searchBox(label, results, search, attributes) {
    let typing;
    const box = h('input', { type: 'search', 'aria-label': label, placeholder: label, maxlength: 200, ...attributes, oninput() {
        clearTimeout(typing);
        results.setAttribute('aria-busy', 'true');
        typing = setTimeout(() => box.isConnected && search(box.value), PAUSE_MS);
    } });
    return box;
}

/** Nothing, if one page holds it all. `turn(offset)` shows another, and `id` keeps the focus on the button pressed. */
export function pager({ offset, limit, total, id = 'page' }, turn) {
    const step = (label, to, possible) => button(label, () => turn(to), { kind: 'small', id: `${id}-${label}`, disabled: !possible });
    return total > limit && h('div.row.spread',
        h('small', { role: 'status' }, `${number(offset + 1)} to ${number(Math.min(total, offset + limit))} of ${number(total)}`),
        h('div.row', step('Previous', Math.max(0, offset - limit), offset > 0), step('Next', offset + limit, offset + limit < total)));
}

/** Puts the `first` few items in `list`. Gives it with a button that adds `more` at a time, and moves the focus to them. */
export function someOf(list, items, draw, { first, more = 100 }) {
    const next = most => items.slice(list.children.length, list.children.length + most).map(item => draw(item));
    const label = () => `Show ${number(Math.min(more, items.length - list.children.length))} more`;
    list.append(...next(first));
    if (items.length <= first) return list;
    const extend = button(label(), () => {
        const added = next(more);
        list.append(...added);
        Object.assign(added[0], { tabIndex: -1 }).focus();
        if (list.children.length === items.length) row.remove();
        else extend.textContent = label();
    }, { kind: 'quiet small' });
    const row = h('div', extend);
    return [list, row];
}
