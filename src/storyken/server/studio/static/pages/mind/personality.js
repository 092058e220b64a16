// How a character differs from the average person: a diverging bar for each trait, which is also its slider.

import { get, patch, url } from '../../lib/api.js';
import { dialog } from '../../lib/dialogs.js';
import { fill, h } from '../../lib/dom.js';
import { empty } from '../../lib/states.js';
import { button, card, report } from '../../lib/widgets.js';
import { capital } from '../../lib/words.js';
import { changeNow } from './changes.js';

const FURTHEST = 3;
const title = trait => capital(trait.id.replaceAll('_', ' '));
const theirs = words => words.replace(/\byour\b/g, 'their'); // the API words traits to the character
const inWords = (trait, value) => theirs(trait.steps[2 * FURTHEST + Math.sign(value) * Math.max(1, Math.round(Math.abs(value) * 2))]) || 'average';

function bar(trait, start, save, remove) {
    const id = `trait-${trait.id}`;
    const words = h('span.trait-words');
    const slider = h('input', { id, type: 'range', min: -FURTHEST, max: FURTHEST, step: 0.5, value: start, oninput: () => paint(slider.valueAsNumber), onchange: store });
    const row = h('li.trait',
        h('div.trait-head', h('label', { for: id, title: trait.meaning }, title(trait)), words, button(`Remove ${title(trait)}`, remove, { sign: 'close', bare: true, kind: 'quiet small' })),
        h('small.low', theirs(trait.low)), h('div.track', h('span.fill'), slider), h('small.high', theirs(trait.high)));
    let stored = start;
    function paint(value) {
        row.style.setProperty('--at', value / FURTHEST);
        row.dataset.side = ['low', 'none', 'high'][Math.sign(value) + 1];
        slider.setAttribute('aria-valuetext', (words.textContent = inWords(trait, value)));
    }
    async function store() {
        const value = slider.valueAsNumber;
        try {
            await save(value);
            stored = value;
        } catch (error) {
            paint((slider.value = stored));
            report(error);
        }
    }
    paint(start);
    return row;
}

function chooseTrait(name, traits) {
    return dialog({ title: `How does ${name} differ?`, wide: true }, close => {
        const list = h('ul.rows.mind-traits');
        const end = (trait, words, value) => button(capital(theirs(words)), () => close({ trait, value }), { kind: 'small' });
        function draw(typed = '') {
            const found = traits.filter(trait => [title(trait), trait.meaning, trait.low, trait.high].join(' ').toLowerCase().includes(typed.trim().toLowerCase()));
            fill(list, found.map(trait => h('li', h('div', h('h3', title(trait)), h('small', trait.meaning)), h('div.row', end(trait, trait.low, -1), end(trait, trait.high, 1)))),
                !found.length && h('li.muted', 'No trait that is left has that word.'));
        }
        draw();
        return [h('input', { type: 'search', 'aria-label': 'Find a trait', placeholder: 'Find a trait, such as “jealous” or “brave”', oninput: ({ target }) => draw(target.value) }), list];
    });
}

let known;

export async function personality(held) {
    const { base, person, mind } = held;
    const traits = (known ??= (await get('/v1/traits', null, held.signal)).traits);
    const send = (trait, value) => patch(base + url`/characters/${person.id}`, { traits: { [trait.id]: value } });
    const saved = h('small', { role: 'status' });
    let queue = Promise.resolve();
    /** One after another, so that the last key pressed is what stays. */
    function save(trait, value) {
        saved.textContent = '';
        const turn = (queue = queue.catch(() => {}).then(() => send(trait, value)).then(() => { if (turn === queue) saved.textContent = 'Saved'; }));
        return turn;
    }
    async function add() {
        const chosen = await chooseTrait(person.name, traits.filter(({ id }) => !(id in mind.traits)));
        if (!chosen) return;
        await save(chosen.trait, chosen.value);
        await held.refresh();
        document.getElementById(`trait-${chosen.trait.id}`)?.focus();
    }
    async function remove(trait) {
        adder.focus();
        await changeNow(held, `${title(trait)} is back at the average.`, () => save(trait, 0));
    }
    const adder = button('Add a trait', add, { sign: 'plus', kind: 'small', id: 'add-trait' });
    const own = traits.filter(({ id }) => id in mind.traits).sort((a, b) => Math.abs(mind.traits[b.id]) - Math.abs(mind.traits[a.id]));
    return card('Personality', { text: 'The middle is the average person.', actions: [saved, adder] }, own.length
        ? h('ul.traits', own.map(trait => bar(trait, mind.traits[trait.id], value => save(trait, value), () => remove(trait))))
        : empty({ sign: 'sliders', title: 'Average in every way', text: `Add the few traits that set ${person.name} apart.` }));
}
