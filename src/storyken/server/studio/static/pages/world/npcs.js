// A game's bios and facts. NPCs are told apart by the id that the game sends, so it is shown.

import { get, patch, post, remove } from '../../lib/api.js';
import { confirmed, formDialog } from '../../lib/dialogs.js';
import { h } from '../../lib/dom.js';
import { dropDraft } from '../../lib/drafts.js';
import { icon } from '../../lib/icons.js';
import { linkWith, navigate } from '../../lib/routes.js';
import { notice } from '../../lib/states.js';
import { button } from '../../lib/widgets.js';
import { clipped } from '../../lib/words.js';
import { browser, removal, rowActions, rows } from './browsing.js';
import { changes, listField } from './fields.js';
import { FINAL } from './holder.js';
import { assign, gamePath, npcField } from './profiles.js';
import { GAME, worldLink } from './worlds.js';

const draftKey = (kind, part) => `${GAME}/${kind}/${part ? `of ${part.id}` : 'new'}`;

async function erase(kind, part, name, more, reload) {
    if (!await confirmed({ title: `Remove ${name}?`, text: `${FINAL} ${more}`, action: 'Remove for good' }, () => remove(gamePath(kind, part.id)))) return;
    dropDraft(draftKey(kind, part));
    await reload();
}

async function editBio(bio, done) {
    const saved = await formDialog({
        title: bio ? `Edit ${bio.name}` : 'New bio', key: draftKey('bios', bio), values: bio,
        fields: [
            { name: 'name', label: 'Name', required: true, half: !bio },
            !bio && { name: 'id', label: 'Id in the game', required: true, half: true, placeholder: 'guard_7' },
            { name: 'text', label: 'Bio', type: 'textarea', rows: 6, required: true, hint: 'Only this NPC knows it.' },
        ],
        submit: values => (bio ? patch(gamePath('bios', bio.id), changes(bio, values)) : post('/v1/game/bios', values)),
    });
    if (saved) await done();
}

export const biosTab = ({ signal, refresh }) => browser({
    label: 'Search the bios',
    load: query => get('/v1/game/bios', query, signal),
    draw: (bios, reload) => rows(bios, bio => [
        h('div.part', h('div.row', h('h2', bio.name), h('code.muted', bio.id)), h('p.words', clipped(bio.text, 420))),
        rowActions(bio.id, bio.name, () => editBio(bio, reload), [
            { label: 'What they know', sign: 'eye', run: () => navigate(worldLink(GAME, { tab: 'facts', known_to: bio.id })) },
            { label: 'Give them a profile…', sign: 'sliders', run: () => assign(bio.id) },
            removal(() => erase('bios', bio, `the bio of ${bio.name}`, 'Their facts stay, as does what they have lived in each save.', reload)),
        ]),
    ]),
    none: { sign: 'person', title: 'No bios yet', text: 'A bio tells an NPC who they are. Write one, or add the example to see two.' },
    actions: () => button('New bio', () => editBio(undefined, refresh), { sign: 'plus', kind: 'primary', id: 'new' }),
});

async function editFact(fact, done, npc) {
    const saved = await formDialog({
        title: fact ? 'Edit the fact' : 'New fact', key: draftKey('facts', fact), values: fact ?? { npc },
        fields: [
            { name: 'text', label: 'Fact', type: 'textarea', required: true },
            npcField({ name: 'npc', label: 'Known only by', hint: 'An NPC’s id. Leave it empty if every NPC knows this.' }),
            { name: 'title', label: 'Title' },
            listField({ name: 'keys', label: 'Keys', hint: 'With keys, it is recalled by these words alone. With none, by meaning.' }, fact?.keys),
        ],
        submit(values) {
            const now = { ...values, npc: values.npc || null, title: values.title.trim() || null };
            return fact ? patch(gamePath('facts', fact.id), changes(fact, now)) : post('/v1/game/facts', now);
        },
    });
    if (saved) await done();
}

function knowers({ known_by: known, npc }) {
    if (known === 'everyone') return h('span.known', icon('globe'), 'Every NPC knows it');
    if (known === 'owner') return h('span.known', icon('lock'), 'Known only by', h('a', { href: worldLink(GAME, { tab: 'facts', known_to: npc }) }, npc));
    return h('span.known', icon('lock'), known === 'author' ? 'No NPC knows it' : `Known by ${clipped(known.join(', '), 120)}`);
}

export const factsTab = async ({ params: { known_to }, signal, refresh }) => [
    known_to && notice('info', `Showing only what ${known_to} knows.`, button('Show every fact', () => navigate(linkWith({ known_to: null, from: null })), { kind: 'small' })),
    await browser({
        label: 'Search the facts by meaning',
        filters: known_to ? [] : [{ name: 'only_global', label: 'Show', options: [{ value: '', label: 'Every fact' }, { value: 'true', label: 'What all NPCs know' }] }],
        load: query => get('/v1/game/facts', { ...query, known_to }, signal),
        draw: (facts, reload) => rows(facts, fact => {
            const name = fact.title ?? `“${clipped(fact.text, 40)}”`;
            return [
                h('div.part', fact.title && h('h2', fact.title), h('p.words', clipped(fact.text, 420)), h('div.row', knowers(fact), fact.keys.length > 0 && h('small', `Keys: ${clipped(fact.keys.join(', '), 120)}`))),
                rowActions(fact.id, name, () => editFact(fact, reload), [removal(() => erase('facts', fact, name, 'What an NPC has already said of it stays in that save.', reload))]),
            ];
        }),
        none: { sign: 'globe', title: 'No facts yet', text: 'A fact is known by one NPC or by all, and is recalled when the talk comes near it.' },
        actions: () => button('New fact', () => editFact(undefined, refresh, known_to), { sign: 'plus', kind: 'primary', id: 'new' }),
    }),
];
