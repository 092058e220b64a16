// A form field for choosing characters and groups, which can be searched when the cast is large.

import { fill, h } from './dom.js';
import { nameOptions } from './people.js';
import { count } from './words.js';

const MOST_SHOWN = 16;

/** The API gives a group's name in lower case. */
export const groupAsWritten = (story, group) => `#${Object.keys(story.groups).find(name => `#${name.toLowerCase()}` === group) ?? group.slice(1)}`;

/** Its value is a list of names, with `#` before a group's. `first` are more options, as { value, label }. */
export function peopleField({ story, characters, first = [], groups = true, ...field }) {
    const known = [
        ...first,
        ...nameOptions(characters),
        ...(groups ? Object.keys(story.groups).map(name => ({ value: `#${name}`, label: `${name} (group)` })) : []),
    ];
    function control(_, written = []) {
        const value = written.map(one => (one[0] === '#' ? groupAsWritten(story, one) : one));
        const chosen = new Set(value);
        const options = [...known, ...value.filter(one => !known.some(option => option.value === one)).map(one => ({ value: one, label: one }))];
        const list = h('div.options');
        const rest = h('small');
        const box = ({ value: one, label }) => h('label.option',
            h('input', { type: 'checkbox', checked: chosen.has(one), oninput: ({ target }) => (target.checked ? chosen.add(one) : chosen.delete(one)) }), h('span', label));
        function draw(typed = '') {
            const matching = options.filter(({ label }) => label.toLowerCase().includes(typed.trim().toLowerCase()));
            const shown = new Set(matching.slice(0, MOST_SHOWN));
            const hidden = matching.filter(option => !shown.has(option) && !chosen.has(option.value)).length;
            fill(list, options.filter(option => shown.has(option) || chosen.has(option.value)).map(box));
            rest.textContent = hidden ? `Type a name to find ${count(hidden, 'other')}.` : matching.length ? '' : 'Nobody has that name.';
            rest.hidden = !rest.textContent;
        }
        const search = options.length > MOST_SHOWN && h('input', {
            type: 'search', 'aria-label': 'Find a name', placeholder: 'Find a name',
            oninput: ({ target }) => draw(target.value), onkeydown: event => event.key === 'Enter' && event.preventDefault(),
        });
        draw();
        return { element: h('div.field', search, list, rest), group: true, read: () => [...chosen] };
    }
    return { ...field, control };
}
