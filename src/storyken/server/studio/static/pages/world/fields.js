// The fields that the editors share: who knows a thing, a sheet's parts, and lists of words.

import { h, newId } from '../../lib/dom.js';
import { icon } from '../../lib/icons.js';
import { personChip } from '../../lib/people.js';
import { peopleField } from '../../lib/whom.js';
import { button, optionsOf } from '../../lib/widgets.js';

const MOST_CHIPS = 8;
const plain = value => JSON.stringify(value ?? null, (_, one) => (typeof one === 'string' ? one.replace(/\r\n?/g, '\n') : one));

/** Only what was edited is sent, so that whatever a form does not show, or would tidy, stays as it is. */
export const changes = (old, now) => Object.fromEntries(Object.entries(now).filter(([name, value]) => plain(value) !== plain(old[name])));

/** Commas part the items, unless one of them holds a comma itself. */
export function listField(field, items = []) {
    if (!items.some(item => item.includes(','))) return { type: 'list', ...field };
    function control(_, value, shared) {
        const element = h('textarea', { ...shared, rows: 3, value: value.join('\n') });
        return { element, read: () => element.value.split('\n').map(item => item.trim()).filter(Boolean) };
    }
    return { ...field, control, hint: 'One on each line.' };
}

/** Options are [value, label]. A chosen value that is not among them is named by `nameOf`. */
export function chooser(options, chosen, nameOf) {
    const all = new Map([...chosen.map(key => [key, nameOf(key)]), ...options]);
    const first = [...new Set([...options.map(([key]) => key), ...chosen])].map(value => ({ value, label: all.get(value) }));
    return peopleField({ first, story: { groups: {} }, characters: [] }).control(null, chosen);
}

function audience(holder, value, owner, attributes, first = []) {
    const some = chooser([...holder.names], Array.isArray(value) ? value : [], holder.nameOf);
    const options = [...first, { value: 'everyone', label: 'Everyone' }, { value: 'owner', label: owner }, { value: 'author', label: 'Only you, the author' }, { value: 'some', label: 'Those I choose…' }];
    const chosen = h('div.field', { role: 'group', 'aria-label': 'Those who know it' }, some.element, h('small', 'Exactly these. The owner knows it only if ticked.'));
    const reveal = () => { chosen.hidden = select.value !== 'some'; };
    const select = h('select', { ...attributes, value: Array.isArray(value) ? 'some' : value, oninput: reveal }, optionsOf(options));
    reveal();
    return { select, chosen, read: () => (select.value === 'some' ? some.read() : select.value) };
}

export function knownByField(holder, unset) {
    function control(_, value, shared) {
        const { select, chosen, read } = audience(holder, value, 'Only its owner', shared, unset ? [{ value: '', label: 'The usual' }] : []);
        return { element: h('div.field', select, chosen), read };
    }
    return { name: 'known_by', label: 'Known by', control, hint: unset ? 'The usual is its owner if it has one, only you for a backstory or an intention, and otherwise everyone.' : null };
}

export function knownBy(holder, value, owner) {
    if (value === 'everyone') return h('span.known', icon('globe'), 'Known by everyone');
    if (value === 'author' || !value.length || (value === 'owner' && !owner)) return h('span.known', icon('lock'), 'Only you, the author');
    const keys = value === 'owner' ? [owner] : value;
    const chip = key => (/^[#@]/.test(key) ? h('span.chip', holder.nameOf(key)) : personChip(holder.nameOf(key)));
    return h('span.known', icon('lock'), 'Known by', keys.slice(0, MOST_CHIPS).map(chip), keys.length > MOST_CHIPS && `and ${keys.length - MOST_CHIPS} more`);
}

/** Its value is a list of { title, text, known_by }. */
export function sheetField(holder) {
    function control(_, value) {
        const list = h('div.stack');
        const parts = new Set();
        const edited = () => list.dispatchEvent(new Event('input', { bubbles: true }));
        function add({ title = '', text = '', known_by = 'owner' }) {
            const name = h('input', { type: 'text', value: title, 'aria-label': 'Name of the part', placeholder: 'Such as Past or Secret' });
            const words = h('textarea', { rows: 2, value: text, 'aria-label': 'What it says' });
            const id = newId();
            const who = audience(holder, known_by, 'Only this character', { id });
            const read = () => ({ title: name.value.trim(), text: words.value, known_by: who.read() });
            const drop = button('Remove this part', () => { parts.delete(read); row.remove(); edited(); more.focus(); }, { sign: 'trash', bare: true, kind: 'quiet' });
            const row = h('div.sheet-part', { role: 'group', 'aria-label': title || 'New part' }, h('div.row', name, drop), words, h('span.picker', h('label', { for: id }, 'Known by'), who.select), who.chosen);
            parts.add(read);
            list.append(row);
            return name;
        }
        const more = button('Add a part', () => add({}).focus(), { sign: 'plus', kind: 'small' });
        value.forEach(add);
        return { element: h('div.stack', list, h('div', more)), group: true, read: () => [...parts].map(read => read()) };
    }
    return { name: 'sheet', label: 'Sheet', control };
}
