// Profiles: how a game's NPCs are prompted, and which NPC has which.

import { get, patch, post, remove } from '../../lib/api.js';
import { confirmed, formDialog } from '../../lib/dialogs.js';
import { fill, h, newId } from '../../lib/dom.js';
import { badge, button, toast } from '../../lib/widgets.js';
import { clipped, count } from '../../lib/words.js';
import { browser, removal, rowActions, rows } from './browsing.js';
import { changes } from './fields.js';
import { GAME } from './worlds.js';

const INHERITED = { value: '', label: 'As the default profile' };
const MODES = [INHERITED, { value: 'model', label: 'The chat model' }, { value: 'mock', label: 'Mock rules, with no model' }];
const PROVIDERS = [INHERITED, { value: 'reply', label: 'The reply model’s' }, { value: 'organizer', label: 'The organizer’s' }, { value: 'auditor', label: 'The auditor’s' }];

/** No address can hold the ids `.` and `..`, so the API has another spelling for them. */
export const gamePath = (kind, id) => `/v1/game/${kind}/${encodeURIComponent(/^\.\.?$/.test(id) ? `game ${id}` : id)}`;

/** Any id may be typed, since an NPC needs no bio. Those with one are suggested. */
export function npcField(field) {
    function control(_, value, shared) {
        const suggestions = h('datalist', { id: newId() });
        async function suggest() {
            const search = input.value.trim();
            const found = await get('/v1/game/bios', { search, limit: 12 }).catch(() => null);
            if (found && search === input.value.trim()) fill(suggestions, found.items.map(({ id, name }) => h('option', { value: id }, name)));
        }
        let typing;
        const input = h('input', { ...shared, type: 'text', value, list: suggestions.id, autocomplete: 'off', onfocus: suggest, oninput() { clearTimeout(typing); typing = setTimeout(suggest, 250); } });
        return { element: h('div.field', input, suggestions), read: () => input.value };
    }
    return { ...field, control };
}

function give(npc, profile) {
    // The server would answer only that there is no such address.
    if (npc.includes('/')) throw new Error('An NPC’s id cannot hold a slash.');
    return patch(`${gamePath('npcs', npc)}/profile`, { profile });
}

/** With no `npc`, it asks which. */
export async function assign(npc, profile) {
    const [{ items }, now] = await Promise.all([get('/v1/game/profiles', { limit: 1000 }), npc && get('/v1/game/profile-assignments', { search: npc, limit: 1000 })]);
    const given = await formDialog({
        title: npc ? `The profile of ${npc}` : 'Give an NPC a profile',
        text: items.length ? null : 'There are no profiles yet. Make one under Profiles.',
        values: { profile: profile ?? (npc ? now.items.find(({ npc_id }) => npc_id === npc)?.profile : items[0]?.name) ?? '' },
        fields: [
            !npc && npcField({ name: 'npc', label: 'NPC', required: true, hint: 'Their id in the game.' }),
            { name: 'profile', label: 'Profile', type: 'select', options: [{ value: '', label: 'None of their own' }, ...items.map(({ name }) => name)] },
        ],
        submit: values => give(npc ?? values.npc, values.profile || null),
    });
    if (given) toast(`They now use the profile ${given.name}.`);
    return given;
}

async function edit(profile, done) {
    const saved = await formDialog({
        title: profile ? `Edit ${profile.name}` : 'New profile', text: 'Whatever you leave empty comes from the default profile.',
        key: `${GAME}/profiles/${profile ? `of ${profile.name}` : 'new'}`, values: profile,
        fields: [
            { name: 'name', label: 'Name', required: true },
            { name: 'prompt', label: 'Prompt', type: 'textarea', hint: 'It goes first in the system prompt.' },
            { name: 'mode', label: 'Replies come from', type: 'select', options: MODES, half: true },
            { name: 'provider', label: 'Server', type: 'select', options: PROVIDERS, half: true },
            { name: 'model', label: 'Model', half: true, hint: 'Another that the server has.' },
            { name: 'voice', label: 'Voice', half: true, hint: 'One of the speech server’s.' },
        ],
        submit(values) {
            const now = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, value.trim() ? value : null]));
            return profile ? patch(gamePath('profiles', profile.name), changes(profile, now)) : post('/v1/game/profiles', now);
        },
    });
    if (saved) await done();
}

function profileRow(profile, refresh) {
    const { name, prompt, npcs, mode, provider, model, voice } = profile;
    const facts = [count(npcs, 'NPC'), mode && MODES.find(({ value }) => value === mode).label, provider && `${PROVIDERS.find(({ value }) => value === provider).label} server`, model, voice && `Voice: ${voice}`];
    const text = 'Its NPCs go back to the default profile. This cannot be undone.';
    return [
        h('div.part', h('div.row', h('h2', name), profile.default && badge('Default', 'accent')), prompt && h('p.words', clipped(prompt, 300)), h('small', facts.filter(Boolean).join(' · '))),
        rowActions(`profile-${name}`, name, () => edit(profile, refresh), [
            { label: 'Give it to an NPC…', sign: 'person', run: async () => await assign(null, name) && refresh() },
            { label: profile.default ? 'Stop using it as the default' : 'Make it the default', sign: 'flag', run: () => patch('/v1/game/default-profile', { profile: profile.default ? null : name }).then(refresh) },
            removal(async () => await confirmed({ title: `Remove ${name}?`, text, action: 'Remove for good' }, () => remove(gamePath('profiles', name))) && refresh()),
        ]),
    ];
}

function assignmentRow({ npc_id: npc, profile }, refresh) {
    async function take() {
        await give(npc, null);
        toast(`${npc} now uses the default profile.`, { undo: () => give(npc, profile).then(refresh) });
        await refresh();
    }
    return [
        h('div.row', h('code', npc), badge(profile)),
        rowActions(`npc-${npc}`, `the profile of ${npc}`, async () => await assign(npc, profile) && refresh(), [{ label: 'Use the default', sign: 'undo', run: take }]),
    ];
}

export const profilesTab = ({ signal, refresh }) => Promise.all([
    browser({
        label: 'Search the profiles',
        load: query => get('/v1/game/profiles', query, signal),
        draw: profiles => rows(profiles, profile => profileRow(profile, refresh)),
        none: { sign: 'sliders', title: 'No profiles yet', text: 'A profile says how NPCs are prompted, and by which model and voice. You need none to start.' },
        actions: () => button('New profile', () => edit(undefined, refresh), { sign: 'plus', kind: 'primary', id: 'new' }),
    }),
    h('h2', 'Who has which'),
    browser({
        label: 'Search the NPCs with a profile', scope: 'npc_',
        load: query => get('/v1/game/profile-assignments', query, signal),
        draw: given => rows(given, one => assignmentRow(one, refresh)),
        none: { sign: 'person', title: 'Every NPC uses the default' },
        actions: () => button('Give an NPC a profile', async () => await assign() && refresh(), { id: 'assign' }),
    }),
]);
