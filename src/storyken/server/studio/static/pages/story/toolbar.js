// What stays above the story: its title, whose view it is, and ways back.

import { fill, h } from '../../lib/dom.js';
import { icon } from '../../lib/icons.js';
import { avatar, nameOptions, tint } from '../../lib/people.js';
import { button, menu, picker, report } from '../../lib/widgets.js';
import { checkpoints, undo } from './history.js';
import { storyItems } from './options.js';

const AS_BUTTONS = 6;
const AUTHOR = { value: '', label: 'Author' };

/** A small cast is a row of buttons. A large one, or any at phone width, is a list. */
function viewAs(desk) {
    const element = h('div.view-as');
    let cast;
    function paint() {
        const people = nameOptions(desk.people());
        const current = desk.viewer?.startsWith('@') ? desk.viewer : (desk.chosen() ?? '');
        if (cast !== (cast = desk.now.cast.join('\n'))) {
            const choice = ({ value, label, name }) => button([name ? avatar(name) : icon('eye'), label], () => desk.viewAs(value), { ...(name && { style: tint(name).style }), kind: ['viewer', name && 'tinted'], 'data-viewer': value });
            const roles = desk.viewer?.startsWith('@') ? [{ value: desk.viewer, label: `The ${desk.now.viewer}` }] : [];
            const few = desk.now.cast.length <= AS_BUTTONS && !roles.length;
            element.classList.toggle('few', few);
            fill(element, few && h('div.viewers', { role: 'group', 'aria-label': 'View as' }, h('span.muted', { 'aria-hidden': true }, 'View as'), [AUTHOR, ...people].map(choice)),
                picker('View as', [AUTHOR, ...roles, ...people], current, name => desk.viewAs(name).catch(report)));
        }
        element.querySelector('select').value = current;
        for (const choice of element.querySelectorAll('.viewer')) choice.setAttribute('aria-pressed', choice.dataset.viewer === current);
    }
    desk.watchers.push(paint);
    paint();
    return element;
}

export function toolbar(desk, notices) {
    const key = (kind, text) => h('span', { class: `key ${kind}` }, text);
    return h('div.story-bar',
        h('h1', { title: desk.story.title }, desk.story.title),
        h('div.row.tools',
            button('Undo', () => undo(desk), { sign: 'undo', kind: 'quiet', id: 'undo', title: 'Undo the latest change' }),
            button('Checkpoints', () => checkpoints(desk), { sign: 'flag', kind: 'quiet', id: 'checkpoints' }),
            menu('Options', () => storyItems(desk), { sign: 'sliders', kind: 'quiet', id: 'story-menu' })),
        viewAs(desk),
        h('small.legend', { 'aria-hidden': true }, 'Present:', key('given', 'stated'), key('inferred', 'inferred')),
        notices);
}
