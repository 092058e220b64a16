// A form's control for the moments that a memory rests on. It finds them among what the character perceived.

import { post } from '../../lib/api.js';
import { fill, h } from '../../lib/dom.js';
import { notice } from '../../lib/states.js';
import { button } from '../../lib/widgets.js';
import { clipped } from '../../lib/words.js';

const MOST_FOUND = 4;

/** A found moment has no quote, which the server then takes from their view. `shown` stands in for it until then. */
export const evidenceControl = ({ base, person, mind }) => (_, value = []) => {
    let chosen = [...value];
    const [list, found] = [h('div.mind-moments'), h('div.mind-moments', { 'aria-live': 'polite' })];
    const line = (text, control) => h('div', h('blockquote.quote', clipped(text, 200)), control);
    const box = h('input', { type: 'search', 'aria-label': 'Find a moment', placeholder: 'Find a moment', onkeydown(event) {
        if (event.key !== 'Enter' || event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        search();
    } });
    const latest = mind.latest && button('Use the latest', () => set([...chosen, mind.latest]));
    const element = h('div.field', list, h('div.mind-find', box, button('Find', search), latest), found);
    const has = event => chosen.some(item => item.event === event);

    function draw() {
        fill(list, chosen.map(item => line(item.shown ?? item.quote, button('Take this quote away', () => set(chosen.filter(other => other !== item)), { sign: 'close', bare: true, kind: 'quiet small' }))),
            !chosen.length && h('small', `Nothing, so ${person.name} has had it from before the story, and it never fades.`));
        if (latest) latest.hidden = has(mind.latest.event);
    }
    function set(items) {
        chosen = items;
        draw();
        fill(found);
        box.focus();
        element.dispatchEvent(new Event('input', { bubbles: true }));
    }
    async function search() {
        if (!box.value.trim()) return box.focus();
        try {
            const { hits } = await post(`${base}/recall`, { character: person.id, query: box.value, limit: 20 });
            const moments = hits.filter(hit => !hit.memory && !has(hit.events[0])).slice(0, MOST_FOUND);
            fill(found, moments.map(hit => line(hit.text, button('Use', () => set([...chosen, { event: hit.events[0], quote: '', shown: hit.text }]), { kind: 'small' }))),
                !moments.length && h('small', `${person.name} saw and heard nothing else like that.`));
        } catch (error) {
            fill(found, notice('error', error.message));
        }
    }
    draw();
    return { element, group: true, read: () => chosen };
};
