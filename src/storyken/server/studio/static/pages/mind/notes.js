// A character's story so far, and their diary.

import { get, patch, post, remove, request, url } from '../../lib/api.js';
import { confirmed, formDialog } from '../../lib/dialogs.js';
import { h } from '../../lib/dom.js';
import { eventLink } from '../../lib/routes.js';
import { empty, notice } from '../../lib/states.js';
import { badge, button, card, menu, toast } from '../../lib/widgets.js';
import { clipped, count } from '../../lib/words.js';
import { change, changeNow, thenRefresh, withModel } from './changes.js';
import { listing } from './listing.js';
import { dormantNote, quotes } from './memory.js';

const AUTHORS = { person: 'Edited by you.', model: 'Written by the model.', organizer: 'Written by the model as the story goes.', extracts: 'Made of extracts, word for word.' };

function write(held, { title, label, name, text }, send) {
    const fields = [{ name: 'text', label, type: 'textarea', rows: 10, required: true, hint: 'Up to 4,000 characters.' }];
    const key = `${held.story.id}/mind/${held.person.id}/${name}`;
    return thenRefresh(held, formDialog({ title, wide: true, key, fields, values: { text }, submit: body => change(held, 'Saved.', () => send(body)) }));
}

function chapters({ story, as, mind }) {
    const row = ({ first, title, summary: text }, at) => h('li', h('h3', h('a', { href: eventLink(story.id, first, as) }, title || `Part ${at + 1}`)), h('p.prose', text));
    return mind.chapters.length > 0 && h('details.chapters', h('summary', `Chapter by chapter (${mind.chapters.length})`), h('ol.rows', mind.chapters.map(row)));
}

function summary(held, { text, by, dormant }) {
    const { person, mind, model } = held;
    const path = `${held.path}/summary`;
    const edit = start => () => write(held, { title: 'Edit the summary', label: `The story so far, as ${person.name} knows it`, name: 'summary', text: start }, body => request('PUT', path, { body }));
    const afresh = () => post(`${path}/regenerate`);
    const said = 'The summary is written afresh.';
    const regenerate = () => (by === 'person' || dormant
        ? thenRefresh(held, confirmed({ title: 'Replace your summary?', text: 'A new one takes the place of what you wrote.', action: 'Regenerate' }, () => change(held, said, afresh)))
        : changeNow(held, said, afresh));
    const clear = () => thenRefresh(held, confirmed({ title: 'Clear this summary?', text: 'The one that is written as the story goes takes its place, once there is one.', action: 'Clear' },
        () => change(held, 'Cleared.', () => remove(path))));
    const actions = [
        button(text ? 'Edit' : 'Write', edit(text), { sign: 'pen', kind: 'small', id: 'edit-summary' }),
        button(text ? 'Regenerate' : 'Generate', regenerate, { sign: 'redo', kind: 'small', id: 'regenerate-summary' }),
        (dormant || (by && by !== 'organizer')) && button('Clear the summary', clear, { sign: 'trash', bare: true, kind: 'quiet small' }),
    ];
    return card('The story so far', { text: AUTHORS[by], actions },
        dormant && notice('warning', `An earlier summary is dormant, since it draws on a moment that ${person.name} no longer has.`, button('Read and edit it', edit(dormant), { kind: 'small' })),
        text ? h('p.prose', text) : empty({ title: 'No summary yet', text: `It sums up only what ${person.name} saw and heard.` }),
        !model && by !== 'person' && h('small', 'With no model, a generated summary is made of extracts. ', h('a', { href: '#/settings' }, 'Set up a model'), ' to get prose.'),
        mind.threads.length > 0 && [h('h3', 'Open threads'), h('ul.threads', mind.threads.map(thread => h('li', thread)))],
        chapters(held));
}

function entryRow(held, entry) {
    const path = held.path + url`/diary/${entry.id}`;
    const edit = () => write(held, { title: 'Edit this entry', label: 'The entry', name: entry.id, text: entry.text }, body => patch(path, body));
    const drop = () => thenRefresh(held, confirmed({ title: 'Remove this entry?', text: `“${clipped(entry.text, 160)}”`, action: 'Remove' }, () => change(held, 'Removed.', () => remove(path))));
    return h('li.item', { class: entry.dormant && 'idle' },
        h('div.item-body', h('p.prose', entry.text), entry.dormant && dormantNote(held), quotes(held, entry.evidence, entry.dormant),
            h('div.row', entry.dormant && badge('Dormant', 'warning'), h('small', entry.by === 'person' ? 'Written by you' : `Written by the model${entry.edited ? ', then edited' : ''}`))),
        menu(`Change “${clipped(entry.text, 50)}”`, [{ label: 'Edit…', sign: 'pen', run: edit }, { label: 'Remove…', sign: 'trash', danger: true, run: drop }],
            { sign: 'more', bare: true, kind: 'quiet small', id: `change-${entry.id}` }));
}

async function diary(held) {
    const path = `${held.path}/diary`;
    const add = () => write(held, { title: 'A new diary entry', label: `In ${held.person.name}’s own words`, name: 'new entry', text: '' }, body => post(path, body));
    async function catchUp() {
        const before = await get(path, { limit: 1 });
        const added = (await post(`${held.path}/write-diary`).finally(held.refresh)).total - before.total;
        toast(added > 0 ? `${count(added, 'new entry', 'new entries')}.` : 'The diary is up to date.');
    }
    const actions = [
        button('Add an entry', add, { sign: 'plus', kind: 'small', id: 'add-entry' }),
        button('Bring up to date', withModel(held, 'Writing the diary', catchUp), { sign: 'spark', kind: 'small', id: 'write-diary' }),
    ];
    const nothing = empty({ sign: 'pen', title: 'The diary is empty', text: `${held.person.name} recalls its entries like any other memory.` });
    return card('Diary', { actions }, await listing(held, { path, label: 'Search the diary', row: entry => entryRow(held, entry), nothing }));
}

export async function notes(held) {
    const [info, entries] = await Promise.all([get(`${held.path}/summary`, null, held.signal), diary(held)]);
    return h('div.columns.notes', summary(held, info), entries);
}
