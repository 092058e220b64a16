// Relations in words, and adding and removing them.

import { get, post, remove, url } from '../../lib/api.js';
import { confirmed, formDialog } from '../../lib/dialogs.js';
import { h } from '../../lib/dom.js';
import { said } from '../../lib/prose.js';
import { badge, button, toast } from '../../lib/widgets.js';
import { clipped } from '../../lib/words.js';
import { passageField } from './places.js';

const VERBS = { caused_by: 'is caused by', true_cause: 'is truly caused by', contradicts: 'contradicts', marks: 'marks', remembers: 'remembers', tells: 'first tells' };
const KINDS = [
    { value: 'caused_by', label: 'is caused by' },
    { value: 'true_cause', label: 'is truly caused by (author-only)' },
    { value: 'contradicts', label: 'contradicts' },
    { value: 'marks', label: 'marks (touches a setup or a motif)' },
    { value: 'remembers', label: 'remembers' },
];
const relationsOf = story => url`/v1/stories/${story.id}/ledger/relations`;
const named = node => (node.kind === 'character' ? node.text : `“${said(node, 110)}”`);

export const verb = edge => VERBS[edge.kind];

async function removeRelation({ story, refresh }, edge, words) {
    const path = relationsOf(story) + url`/${edge.relation}`;
    const { anchored, ...relation } = await get(path);
    if (!(await confirmed({ title: 'Remove this relation?', text: words, action: 'Remove' }, () => remove(path)))) return;
    toast('The relation is removed.', { undo: () => post(relationsOf(story), relation).then(refresh) });
    await refresh();
}

/** `before` is called ahead of any change. */
export const sentences = (page, edges, nodes, before) => h('ul.rows.sentences', edges.map(edge => {
    const [source, target] = [named(nodes.get(edge.source)), named(nodes.get(edge.target))];
    const words = `${source} ${verb(edge)} ${target}`;
    return h('li', h('div', h('p', source, ' ', h('b', verb(edge)), ' ', target, ' ', edge.held_open && badge('On purpose'), ' ', edge.author_only && badge('Author-only', 'warning')), edge.note && h('small', edge.note)),
        edge.relation && button(`Remove: ${words}`, () => { before?.(); return removeRelation(page, edge, words); }, { sign: 'trash', bare: true, kind: 'quiet small', title: 'Remove' }));
}));

/** One end of a relation: a claim, or else any passage or, at the source, a character. */
function endFields({ story, characters }, name, label, claims) {
    const others = [{ value: 'event', label: 'A passage…' }, name === 'source' && characters.length > 0 && { value: 'character', label: 'A character, who remembers…' }].filter(Boolean);
    return [
        { name, label, type: 'select', options: [...claims.map(node => ({ value: node.id, label: clipped(node.text, 100) })), ...others] },
        passageField(story, { name: `${name}_event`, label: name === 'source' ? 'This passage' : 'That passage', when: values => values[name] === 'event' }),
        name === 'source' && { name: 'source_character', label: 'Character', type: 'select', options: characters.map(each => each.name), when: values => values.source === 'character' },
    ];
}

export async function addRelation(page, nodes, from) {
    const { story, characters, params, refresh } = page;
    const claims = [...nodes.values()].filter(node => node.kind === 'claim');
    const start = from ?? claims[0];
    const keyOf = (values, name) => values[`${name}_${values[name]}`] ?? nodes.get(values[name])?.key;
    const added = await formDialog({
        title: 'Add a relation', action: 'Add', key: `${story.id}/relation/${from?.id ?? 'new'}`,
        values: {
            source: start?.kind === 'claim' ? start.id : start?.kind ?? 'event', source_event: start?.event, source_character: start?.kind === 'character' ? start.key : characters[0]?.name,
            kind: 'caused_by', target: claims.find(node => node !== start)?.id ?? 'event',
        },
        fields: [
            endFields(page, 'source', 'This', claims),
            { name: 'kind', label: 'Relation', type: 'select', options: KINDS, when: values => values.source !== 'character' },
            endFields(page, 'target', 'That', claims),
            { name: 'held_open', label: 'It is on purpose', type: 'checkbox', hint: 'The contradiction then raises no alarm.', when: values => values.kind === 'contradicts' && values.source !== 'character' },
            { name: 'note', label: 'Note', hint: 'It shows with the author-only layer.' },
        ],
        submit(values) {
            const kind = values.source === 'character' ? 'remembers' : values.kind;
            return post(relationsOf(story), { kind, source: keyOf(values, 'source'), target: keyOf(values, 'target'), held_open: kind === 'contradicts' && values.held_open, note: values.note });
        },
    });
    if (!added) return;
    const unseen = added.kind === 'true_cause' && !params.author;
    toast(unseen ? 'Added. It shows with the author-only layer.' : 'The relation is added.', { undo: () => remove(relationsOf(story) + url`/${added.id}`).then(refresh) });
    await refresh();
}
