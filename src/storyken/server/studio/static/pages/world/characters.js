// Characters: their names, groups, spines and sheets.

import { get, patch, post, url } from '../../lib/api.js';
import { formDialog } from '../../lib/dialogs.js';
import { h } from '../../lib/dom.js';
import { needsModelDialog } from '../../lib/model.js';
import { avatar } from '../../lib/people.js';
import { navigate, storyLink } from '../../lib/routes.js';
import { badge, button, toast } from '../../lib/widgets.js';
import { clipped, count } from '../../lib/words.js';
import { browser, removal, rowActions } from './browsing.js';
import { changes, knownBy, listField, sheetField } from './fields.js';

const SPINE = [
    { name: 'goal', label: 'Goal' },
    { name: 'fear', label: 'Fear' },
    { name: 'lie', label: 'False belief', hint: 'As they believe it.' },
    { name: 'voice', label: 'Voice', hint: 'How they speak.' },
    { name: 'desire', label: 'Hidden desire', hint: 'Only you know this. The rest of the spine is known to them.' },
];
const BLANK = { name: '', aliases: [], pronouns: null, groups: [], sheet: {}, spine: null };
const FIRST_PARTS = [{ title: 'appearance', known_by: 'everyone' }, { title: 'description', known_by: 'owner' }];
const MOST_PARTS = 4;

function sheetChanges(old, parts) {
    const written = parts.filter(({ title, text }) => text.trim() || old[title]?.text === text);
    if (written.some(({ title }) => !title)) throw new Error('Give each part of the sheet a name.');
    if (new Set(written.map(({ title }) => title.toLowerCase())).size < written.length) throw new Error('Two parts of the sheet have the same name.');
    const gone = Object.fromEntries(Object.keys(old).map(title => [title, null]));
    return changes(old, { ...gone, ...Object.fromEntries(written.map(({ title, ...part }) => [title, part])) });
}

async function edit(holder, character) {
    const old = character ?? BLANK;
    const spine = Object.fromEntries(SPINE.map(({ name }) => [name, old.spine?.[name] ?? '']));
    const saved = await formDialog({
        title: character ? `Edit ${old.name}` : 'New character', wide: true, key: holder.draftKey('characters', character),
        values: { ...old, ...spine, sheet: character ? Object.entries(old.sheet).map(([title, part]) => ({ title, ...part })) : FIRST_PARTS },
        fold: { label: 'Spine: what does not change in them', open: true },
        fields: [
            { name: 'name', label: 'Name', required: true, half: true },
            { name: 'pronouns', label: 'Pronouns', placeholder: 'she, he, they…', half: true },
            listField({ name: 'aliases', label: 'Also called', hint: 'Separate names with commas.', half: true }, old.aliases),
            listField({ name: 'groups', label: 'Groups', hint: 'Those that they start in, with commas between.', half: true }, old.groups),
            sheetField(holder),
            ...SPINE.map(field => ({ ...field, type: 'textarea', rows: 2, folded: true, half: field.name !== 'desire' })),
        ],
        submit({ name, pronouns, aliases, groups, sheet, ...rest }) {
            const nested = Object.entries({ sheet: sheetChanges(old.sheet, sheet), spine: changes(spine, rest) }).filter(([, some]) => Object.keys(some).length);
            const sent = { ...changes(old, { name, pronouns: pronouns.trim() || null, aliases, groups }), ...Object.fromEntries(nested) };
            return character ? patch(`${holder.path}/characters${url`/${old.id}`}`, sent) : post(`${holder.path}/characters`, sent);
        },
    });
    if (saved) toast(`Saved ${saved.name}.`);
    if (saved) await holder.refresh();
}

async function create(holder) {
    if (!await hasModel(holder)) return needsModelDialog('Creating a character', 'You can still write one yourself.');
    const made = await formDialog({
        title: 'Create a character with the model', action: 'Create', key: holder.draftKey('creation'),
        text: 'One request writes a sheet, a personality and core memories. Someone who exists already gets only what they lack.',
        fields: [
            { name: 'name', label: 'Name', required: true, half: true },
            { name: 'pronouns', label: 'Pronouns', placeholder: 'she, he, they…', half: true },
            { name: 'description', label: 'Who are they?', type: 'textarea', rows: 5, required: true },
            { name: 'groups', label: 'Groups', type: 'list', hint: 'They may draw on the lore that these groups know.' },
        ],
        submit: values => post('/v1/characters', { ...values, pronouns: values.pronouns.trim() || null, [holder.story ? 'story' : 'world']: holder.id }),
    });
    if (!made) return undefined;
    toast([`Created ${made.character.name}, with ${count(made.memories.length, 'core memory', 'core memories')}.`, ...made.warnings].join(' '));
    return holder.refresh();
}

const hasModel = async holder => (holder.story ? (await get(`${holder.path}/work`)).model : get('/v1/models').then(({ model, organizer }) => organizer ?? model));

function tile(holder, character) {
    const { id, name, pronouns, aliases, sheet, spine } = character;
    const { story } = holder;
    const parts = Object.entries(sheet);
    const groups = holder.groups.filter(({ members }) => members.some(member => member.id === id));
    const about = [pronouns, aliases.length > 0 && `also ${aliases.join(', ')}`].filter(Boolean).join(' · ');
    const items = [
        story && { label: 'Open their mind', sign: 'spark', run: () => navigate(storyLink(story.id, 'mind', { character: id })) },
        story && { label: 'Inspect their context', sign: 'search', run: () => navigate(storyLink(story.id, 'inspect', { character: id })) },
        removal(() => holder.remove('characters', character, name, 'Their core memories are erased with them.')),
    ];
    return h('li.card.character',
        h('div.who', avatar(name), h('div', h('h2', name), about && h('small', about)), rowActions(id, name, () => edit(holder, character), items)),
        (story?.player === name || groups.length > 0) && h('div.row', story?.player === name && badge('You play them', 'accent'), groups.map(group => h('span.chip', group.name))),
        parts.slice(0, MOST_PARTS).map(([title, part]) => h('div.part', h('div.row.spread', h('h3.label', title), knownBy(holder, part.known_by, id)), h('p.words', clipped(part.text, 240)))),
        parts.length > MOST_PARTS && h('small', `And ${count(parts.length - MOST_PARTS, 'more part')}.`),
        !parts.length && h('p.muted', 'Nothing is written about them yet.'),
        spine?.goal && h('div.part', h('h3.label', 'Goal'), h('p.words', clipped(spine.goal, 240))));
}

export const charactersTab = holder => browser({
    label: 'Search the characters',
    load: ({ search, ...page }) => post(`${holder.path}/characters/search`, { query: search, ...page }, { signal: holder.signal }),
    draw: characters => h('ul.tiles', characters.map(character => tile(holder, character))),
    none: { sign: 'person', title: 'No characters yet', text: 'Write one yourself, or describe one and let the model fill in the rest.' },
    actions: () => [
        button('Create with the model', () => create(holder), { sign: 'spark', id: 'create' }),
        button('New character', () => edit(holder), { sign: 'plus', kind: 'primary', id: 'new' }),
    ],
});
