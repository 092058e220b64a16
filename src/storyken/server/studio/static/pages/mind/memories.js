// All that a character holds, to search and to edit.

import { empty } from '../../lib/states.js';
import { button, card } from '../../lib/widgets.js';
import { choices, listing } from './listing.js';
import { memoryRow } from './memory.js';
import { editMemory, KINDS } from './memory-form.js';

const FILTERS = [
    { name: 'kind', label: 'Kind', options: choices('Any kind', KINDS) },
    { name: 'origin', label: 'Origin', options: choices('Any origin', { learned: 'Learned', written: 'Written', edited: 'Edited' }) },
    { name: 'strength', label: 'Strength', options: choices('Any strength', { clear: 'Clear', fading: 'Fading', faded: 'Faded' }) },
    { name: 'status', label: 'State', options: choices('Any state', { active: 'In mind', dormant: 'Dormant', done: 'Done', dropped: 'Dropped', superseded: 'Replaced', merged: 'Merged' }) },
    { name: 'order', label: 'Order', options: choices('Newest first', { oldest: 'Oldest first', important: 'Most important' }) },
];

export async function memories(held) {
    const { name } = held.person;
    const add = button('Add a memory', () => editMemory(held, { kind: 'episode' }), { sign: 'plus', kind: 'small', id: 'add-episode' });
    const nothing = empty({ sign: 'spark', title: 'No memories yet', text: `Write one, or choose Learn now to have a model draw them from what ${name} saw and heard.` });
    return card('Memories', { text: 'Each quote leads to its moment in the story.', actions: add },
        await listing(held, { path: `${held.path}/memories`, label: 'Search memories', filters: FILTERS, row: memory => memoryRow(held, memory), nothing }));
}
