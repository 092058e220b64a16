// Groups and their members. In a story, joining and quitting are events. In a world, they are the characters' own lists.

import { patch, post, url } from '../../lib/api.js';
import { formDialog } from '../../lib/dialogs.js';
import { h } from '../../lib/dom.js';
import { personChip } from '../../lib/people.js';
import { changeStory } from '../../lib/undo.js';
import { button } from '../../lib/widgets.js';
import { count } from '../../lib/words.js';
import { browser } from './browsing.js';
import { chooser } from './fields.js';
import { groupKey } from './holder.js';

const MOST_SHOWN = 24;

async function move(holder, group, joining, quitting) {
    if (holder.story) {
        const events = [['join', joining], ['quit', quitting]].filter(([, who]) => who.length).map(([kind, who]) => ({ kind, group, who }));
        if (events.length) await changeStory(holder.story, `The members of ${group} have changed.`, () => post(`${holder.path}/events`, { events }), holder.refresh);
        return;
    }
    for (const { id, groups } of holder.characters.filter(character => [...joining, ...quitting].includes(character.id))) {
        const others = groups.filter(name => groupKey(name) !== groupKey(group));
        await patch(`${holder.path}/characters${url`/${id}`}`, { groups: joining.includes(id) ? [...others, group] : others });
    }
}

async function edit(holder, group) {
    const before = group?.members.map(({ id }) => id) ?? [];
    const options = holder.characters.map(({ id }) => [id, holder.nameOf(id)]);
    const saved = await formDialog({
        title: group ? `Members of ${group.name}` : 'New group', key: group ? undefined : holder.draftKey('groups'), values: { members: before },
        text: holder.story ? 'They join or quit now, at the end of the story, so a rewind takes it back. To change where someone starts, edit the character.' : 'Members are in the group as each story starts. A group with no members goes.',
        fields: [
            !group && { name: 'name', label: 'Name', required: true },
            { name: 'members', label: 'Members', control: (_, value) => chooser(options, value, holder.nameOf) },
        ],
        submit({ name = group.name, members }) {
            if (!group && !members.length) throw new Error('Choose at least one member.');
            return move(holder, name.trim(), members.filter(id => !before.includes(id)), before.filter(id => !members.includes(id)));
        },
    });
    if (saved) await holder.refresh();
}

const tile = (holder, group) => h('li.card',
    h('div.who', h('div', h('h2', group.name), h('small', count(group.members.length, 'member'))),
        button('Members', () => edit(holder, group), { kind: 'small', id: `members-${group.name}`, 'aria-label': `Members of ${group.name}` })),
    h('div.row', group.members.slice(0, MOST_SHOWN).map(({ name }) => personChip(name)), group.members.length > MOST_SHOWN && h('small', `and ${group.members.length - MOST_SHOWN} more`)));

export const groupsTab = holder => browser({
    label: 'Find a group',
    load({ search = '', limit, offset }) {
        const found = holder.groups.filter(({ name }) => name.toLowerCase().includes(search.toLowerCase()));
        return { items: found.slice(offset, offset + limit), total: found.length, next: offset + limit < found.length ? offset + limit : null };
    },
    draw: groups => h('ul.tiles', groups.map(group => tile(holder, group))),
    none: { sign: 'flag', title: 'No groups yet', text: `Lore that is known by a group is known to whoever is in it.${holder.characters.length ? '' : ' Add some characters first.'}` },
    actions: () => button('New group', () => edit(holder), { sign: 'plus', kind: 'primary', id: 'new', disabled: !holder.characters.length }),
});
