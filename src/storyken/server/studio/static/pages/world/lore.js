// Lore: entries, who knows each, and what brings it into a context.

import { patch, post, url } from '../../lib/api.js';
import { controlsMenuItems } from '../../lib/controls.js';
import { formDialog } from '../../lib/dialogs.js';
import { h } from '../../lib/dom.js';
import { castOptions } from '../../lib/people.js';
import { navigate, storyLink } from '../../lib/routes.js';
import { badge, button, toast } from '../../lib/widgets.js';
import { capital, clipped } from '../../lib/words.js';
import { browser, removal, rowActions, rows } from './browsing.js';
import { changes, knownBy, knownByField, listField } from './fields.js';

const KINDS = ['lore', 'place', 'backstory', 'scenario', 'intention'].map(value => ({ value, label: capital(value) }));
const BLANK = { kind: 'lore', title: null, text: '', owner: null, known_by: '', pinned: '', keys: [], secondary_keys: [] };

/** A new entry's pin and *known by* are left to the server until chosen, since the safe default depends on its kind and owner. */
async function edit(holder, entry) {
    const old = entry ?? BLANK;
    const owners = castOptions(holder.characters);
    if (old.owner && !holder.names.has(old.owner)) owners.push({ value: old.owner, label: holder.nameOf(old.owner) });
    const saved = await formDialog({
        title: entry ? 'Edit the entry' : 'New entry', wide: true, key: holder.draftKey('entries', entry),
        values: { ...old, owner: old.owner ?? '', pinned: String(old.pinned) },
        fields: [
            { name: 'title', label: 'Title', half: true },
            { name: 'kind', label: 'Kind', type: 'select', options: KINDS, half: true },
            { name: 'text', label: 'Text', type: 'textarea', rows: 5, required: true },
            { name: 'owner', label: 'Owner', type: 'select', options: [{ value: '', label: 'Nobody' }, ...owners], half: true },
            {
                name: 'pinned', label: 'Pinned', type: 'select', half: true,
                options: [...(entry ? [] : [{ value: '', label: 'Only if a scenario or an intention' }]), { value: 'true', label: 'Yes: always in their context' }, { value: 'false', label: 'No: only when it comes up' }],
            },
            knownByField(holder, !entry),
            listField({
                name: 'keys', label: 'Keys', when: ({ pinned }) => pinned !== 'true',
                hint: `Words that call it up, with commas between. With none, it is found by meaning.${old.secondary_keys.length ? ' Its secondary keys are kept.' : ''}`,
            }, old.keys),
        ],
        submit({ title, owner, pinned, known_by, ...rest }) {
            if (known_by === 'owner' && !owner) throw new Error('Choose an owner, or say who else knows it.');
            if (Array.isArray(known_by) && !known_by.length) throw new Error('Tick at least one who knows it, or choose “Only you, the author”.');
            const now = { ...rest, title: title.trim() || null, owner: owner || null, pinned: pinned ? pinned === 'true' : undefined, known_by: known_by || undefined };
            return entry ? patch(`${holder.path}/entries${url`/${entry.id}`}`, changes(old, now)) : post(`${holder.path}/entries`, now);
        },
    });
    if (saved) toast('Saved the entry.');
    if (saved) await holder.refresh();
}

function row(holder, entry) {
    const { story, characters, refresh } = holder;
    const name = entry.title ?? `“${clipped(entry.text, 40)}”`;
    const items = () => [
        story && controlsMenuItems({ story, characters, entry }, refresh),
        story && { label: 'Who knows it now?', sign: 'search', run: () => navigate(storyLink(story.id, 'knowledge', { q: clipped(entry.text, 300) })) },
        removal(() => holder.remove('entries', entry, name)),
    ];
    return [
        h('div.part',
            entry.title && h('h2', entry.title),
            h('p.words', clipped(entry.text, 420)),
            h('div.row', badge(capital(entry.kind)), entry.pinned && badge('Pinned', 'accent'), knownBy(holder, entry.known_by, entry.owner),
                !entry.pinned && entry.keys.length > 0 && h('small', `Keys: ${clipped(entry.keys.join(', '), 120)}`))),
        rowActions(entry.id, name, () => edit(holder, entry), items),
    ];
}

export const loreTab = holder => browser({
    label: 'Search the lore by meaning',
    filters: holder.characters.length ? [{ name: 'known_to', label: holder.story ? 'Now known to' : 'Known to', options: [{ value: '', label: 'Anyone' }, ...castOptions(holder.characters)] }] : [],
    load: ({ search, ...page }) => post(`${holder.path}/entries/search`, { query: search, ...page }, { signal: holder.signal }),
    draw: entries => rows(entries, entry => row(holder, entry)),
    none: { sign: 'globe', title: 'No lore yet', text: 'Write down places, history and secrets. Each reaches only those who know it.' },
    actions: () => button('New entry', () => edit(holder), { sign: 'plus', kind: 'primary', id: 'new' }),
});
