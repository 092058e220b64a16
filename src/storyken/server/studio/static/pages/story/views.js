// Views that a model or a person wrote, and those that are missing, out of date or failed.

import { get, patch, post, url } from '../../lib/api.js';
import { dialog, formDialog } from '../../lib/dialogs.js';
import { h } from '../../lib/dom.js';
import { needsModel } from '../../lib/model.js';
import { personChip, tint } from '../../lib/people.js';
import { styled } from '../../lib/prose.js';
import { loaded, notice } from '../../lib/states.js';
import { badge, button } from '../../lib/widgets.js';
import { count, listed } from '../../lib/words.js';

const BY = { rules: 'made by the rules', model: 'written by the model', hand: 'written by hand' };
const STATES = {
    failed: { word: 'Failed', action: 'Retry', kind: 'error' },
    out_of_date: { word: 'Out of date', action: 'Repair', kind: 'warning' },
    missing: { word: 'Not written yet', action: 'Analyze', kind: 'info' },
};

const viewsOf = (desk, event) => desk.base + (event ? url`/events/${event.id}/views` : '/views');

/** Views that failed again are shown as such, so the page is redrawn either way. */
async function redo(desk, event) {
    try {
        await post(`${viewsOf(desk, event)}/redo`);
    } finally {
        await desk.feed.reload();
    }
}
const byRule = (desk, event) => desk.change('The rules make these views now.', () => post(`${viewsOf(desk, event)}/by-rule`));

export function writtenView({ event, view }) {
    if (view?.state !== 'current') return null;
    if (view.text === event.text.trim()) return h('p.missed-note', `${view.character}’s view, ${BY[view.by]}, has all of this`);
    return h('div.written', tint(view.character), h('p.label', `As ${view.character} has it, ${BY[view.by]}`),
        view.text ? h('p.prose', styled(view.text)) : h('p.muted', 'They perceived nothing.'));
}

export function viewFlag({ event, unfinished }, desk) {
    const state = Object.keys(STATES).find(name => unfinished.some(view => view.state === name));
    if (!state) return null;
    const { word, action, kind } = STATES[state];
    const views = unfinished.filter(view => view.state === state);
    const able = desk.has('organizer') || views.every(view => view.by === 'hand');
    const flag = notice(kind, [h('strong', `${word}: `), `the view${views.length > 1 ? 's' : ''} of ${listed(views.map(view => view.character))}. `, views[0].error, !able && needsModel(action)],
        able && button(action, () => redo(desk, event), { kind: 'small', id: `redo-${event.id}` }),
        button('See views', () => viewsDialog(desk, event), { kind: 'small' }));
    flag.removeAttribute('role'); // it is no news each time that it scrolls into the window
    return flag;
}

export function unfinishedNotice(desk) {
    const { unfinished, first_unfinished: first } = desk.now;
    return notice('warning', `${count(unfinished, 'passage has', 'passages have')} views that are missing, out of date or failed.`,
        button('Show', () => desk.feed.jump(first), { kind: 'small' }),
        desk.has('organizer') && button('Repair all', () => redo(desk), { kind: 'small', title: `About ${count(unfinished, 'model request')}` }),
        button('Use the rules', () => byRule(desk), { kind: 'small', title: 'No model is asked. A character gets the passage, less its thoughts and whispers.' }));
}

export function viewsDialog(desk, event) {
    const path = viewsOf(desk, event);
    // By id, since no address can hold a name such as AC/DC.
    function save(name, text) {
        const called = desk.people().filter(one => one.name === name);
        return patch(path + url`/${called.length === 1 ? called[0].id : name}`, { text });
    }
    async function write({ character, text }, reload) {
        await formDialog({
            title: `${character}’s view`, text: 'This takes the place of the passage for them alone. Leave it empty if they perceived nothing.',
            key: `${desk.story.id}/view/${event.id}/${character}`, values: { text: text ?? '' },
            fields: [{ name: 'text', label: 'What they perceived', type: 'textarea', rows: 5 }],
            submit: values => desk.change(`${character}’s view is saved.`, () => save(character, values.text)),
        });
        await reload();
    }
    function item(view, reload) {
        const state = STATES[view.state];
        const takeAway = () => desk.change('Your view is taken away.', () => save(view.character, null)).then(reload);
        return h('li.stack',
            h('div.row.spread', h('div.row', personChip(view.character), h('small', BY[view.by]), state && badge(state.word, state.kind)),
                h('div.row', view.by === 'hand' && button('Take mine away', takeAway, { kind: 'quiet small' }),
                    button('Write', () => write(view, reload), { kind: 'small', sign: 'pen', id: `write-${view.character}`, 'aria-label': `Write ${view.character}’s view` }))),
            view.text !== null && (view.text ? h('p.prose', styled(view.text)) : h('p.muted', 'They perceived nothing.')),
            view.error && h('p.muted', view.error));
    }
    const render = ({ views }, reload) => [
        views.length ? h('ul.rows', views.map(view => item(view, reload))) : h('p.muted', 'Nobody perceived this passage.'),
        h('div.form-actions',
            views.some(view => view.by === 'model' || view.state !== 'current') && button('Use the rules', () => byRule(desk, event).then(reload)),
            desk.has('organizer') && (desk.story.mode === 'perspectives' || views.some(view => view.by === 'model')) && button('Analyze again', () => redo(desk, event).finally(reload), { sign: 'spark' })),
    ];
    dialog({ title: 'What each of them perceived', wide: true }, () => loaded(() => get(path), render));
}
