// Editing a passage, and a form field for choosing one by searching for it.

import { get, patch, post, url } from './api.js';
import { formDialog } from './dialogs.js';
import { fill, h } from './dom.js';
import { isPassage, said } from './prose.js';
import { loaded } from './states.js';
import { button } from './widgets.js';

/** `change(run)` makes the edit, and offers Undo. */
export function editDialog(story, event, wording, change) {
    const split = event.perception === 'given' && event.parts.length > 0;
    const hint = split && 'Its thoughts and whispers were stated exactly. After an edit they are inferred from the words, so check them.';
    return formDialog({
        ...wording, wide: true, key: `${story.id}/${event.id}/edit`, values: { text: event.text },
        fields: [{ name: 'text', label: 'Text', type: 'textarea', rows: isPassage(event) ? 8 : 3, required: isPassage(event), hint }],
        submit: ({ text }) => text === event.text || change(() => patch(url`/v1/stories/${story.id}/events/${event.id}`, { text, ...(split && { parts: null }) })),
    });
}

/** Its value is an event's id, or null. */
export function passageField({ story, ...field }) {
    function control(_, value = null) {
        const element = h('div.field');
        function choose(id) {
            value = id;
            draw();
            element.dispatchEvent(new Event('input', { bubbles: true }));
            element.querySelector('input, button').focus();
        }
        function chosen() {
            const gone = error => (error.status === 404 ? { text: 'A passage that is no longer in the story.' } : Promise.reject(error));
            const words = loaded(() => get(url`/v1/stories/${story.id}/events/${value}`).catch(gone), event => h('blockquote.quote', said(event, 200)));
            return h('div.row.spread', words, button('Change', () => choose(null), { kind: 'small' }));
        }
        function search() {
            const found = h('div.options.radio', { 'aria-live': 'polite' });
            const box = h('input', { type: 'search', 'aria-label': 'Words from the passage', placeholder: 'Words from the passage', style: { flex: '1' }, onkeydown });
            const find = button('Find', async () => {
                if (!box.value.trim()) return box.focus();
                const { hits } = await post(url`/v1/stories/${story.id}/recall`, { character: '@author', query: box.value, limit: 5 });
                const options = hits.filter(hit => hit.events.length).map(hit =>
                    h('button.option', { type: 'button', style: { background: 'none', 'text-align': 'start' }, onclick: () => choose(hit.events[0]) }, said(hit, 200)));
                fill(found, options.length ? options : h('small', 'No passage is like that.'));
            });
            function onkeydown(event) {
                if (event.key !== 'Enter') return;
                event.preventDefault();
                find.click();
            }
            return [h('div.row', box, find), found];
        }
        const draw = () => fill(element, value ? chosen() : search());
        draw();
        return { element, group: true, read: () => value };
    }
    return { ...field, control };
}
