// Adding, changing and removing a state.

import { patch, post, remove, url } from '../../lib/api.js';
import { confirmed, formDialog } from '../../lib/dialogs.js';
import { h } from '../../lib/dom.js';
import { remember } from '../../lib/routes.js';
import { optionsOf, toast } from '../../lib/widgets.js';
import { clipped } from '../../lib/words.js';
import { linesField, oneLine } from './lines.js';
import { passageField } from './places.js';

const KNOWLEDGE = { must_not_know: 'Must not know', knows: 'Knows', reader_knows: 'The reader knows', author_knows: 'Only you know' };
const KNOWN = ['knows', 'reader_knows', 'author_knows'];
const statesOf = story => url`/v1/stories/${story.id}/ledger/states`;
const written = ({ in_force, anchored, ...state }) => state;

/** Lines of knowledge. A claim shows as its words, and is stored as itself for as long as they are left alone. */
function knowledgeField(name, claims, more) {
    const ids = new Map([...claims].map(([id, text]) => [oneLine(text), id]));
    return {
        name, label: KNOWLEDGE[name], ...more,
        control(field, value, shared) {
            const lines = linesField(field).control(field, value?.map(line => claims.get(line) ?? line), shared);
            function add({ target }) {
                lines.element.value = [...lines.read(), target.value].join('\n');
                target.value = '';
            }
            const choices = claims.size > 0 && h('select.small', { 'aria-label': `Add a claim to “${field.label}”`, oninput: add },
                optionsOf([{ value: '', label: 'Add a claim…' }, ...[...ids.keys()].map(text => ({ value: text, label: clipped(text, 90) }))]));
            return { element: h('div.field', lines.element, choices), read: () => lines.read().map(line => ids.get(line) ?? line) };
        },
    };
}

export async function editState({ story, characters, refresh }, state, claims) {
    const path = state.id && statesOf(story) + url`/${state.id}`;
    const isPerson = values => values.of === 'character';
    const saved = await formDialog({
        title: state.id ? `Edit ${state.subject}’s state` : 'Add a state', wide: true, key: `${story.id}/state/${state.id ?? 'new'}`,
        values: { ...state, of: state.of ?? (characters.length ? 'character' : 'place'), person: state.of === 'character' ? state.subject : characters[0]?.name, thing: state.of === 'character' ? '' : state.subject },
        fold: { label: 'What is known, to check the text against', open: KNOWN.some(name => state[name]?.length) },
        fields: [
            !state.id && [
                { name: 'of', label: 'It is the state of', type: 'select', half: true, options: [{ value: 'character', label: 'A character' }, { value: 'place', label: 'A place' }, { value: 'institution', label: 'An institution' }] },
                { name: 'person', label: 'Character', type: 'select', half: true, required: true, options: characters.map(({ name }) => name), when: isPerson },
                { name: 'thing', label: 'Name', half: true, required: true, when: values => !isPerson(values) },
            ],
            { name: 'title', label: 'Title', placeholder: 'Such as “Cornered”' },
            { name: 'disposition', label: 'How they stand', type: 'textarea', rows: 2, hint: 'A character is told this, and their voice rules, whenever they speak.' },
            passageField(story, { name: 'valid_from', label: 'Begins', none: 'At the start', half: true }),
            passageField(story, { name: 'valid_until', label: 'Is over by', none: 'The next state', half: true }),
            linesField({ name: 'voice_rules', label: 'Voice rules', half: true }),
            linesField({ name: 'motifs', label: 'Motifs', half: true }),
            knowledgeField('must_not_know', claims, { half: true }),
            linesField({ name: 'warnings', label: 'Notes to self', half: true }),
            KNOWN.map(name => knowledgeField(name, claims, { folded: true })),
        ],
        submit({ of, person, thing, title, ...fields }) {
            const body = { ...fields, title: title.trim() || null };
            return path ? patch(path, body) : post(statesOf(story), { ...body, of, subject: of === 'character' ? person : thing });
        },
    });
    if (!saved) return;
    const { id, ...before } = written(state);
    toast('The state is saved.', { undo: () => (path ? patch(path, before) : remove(statesOf(story) + url`/${saved.id}`)).then(refresh) });
    remember({ subject: saved.subject });
    await refresh();
}

export async function removeState({ story, refresh }, state) {
    const asked = { title: 'Remove this state?', text: `${state.subject} will no longer have “${state.title || 'Untitled state'}”. The text is not changed.`, action: 'Remove' };
    if (!(await confirmed(asked, () => remove(statesOf(story) + url`/${state.id}`)))) return;
    toast('The state is removed.', { undo: () => post(statesOf(story), written(state)).then(refresh) });
    remember({ subject: state.subject });
    await refresh();
}
