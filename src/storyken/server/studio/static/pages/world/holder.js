// A story or a world, as the editors need it: where its parts are, who is in it, and what removing means.

import { remove, url } from '../../lib/api.js';
import { confirmed } from '../../lib/dialogs.js';
import { dropDraft } from '../../lib/drafts.js';
import { castOptions } from '../../lib/people.js';
import { changeStory } from '../../lib/undo.js';

export const FINAL = 'This is final: a world keeps no history, so it cannot be undone.';

export const groupKey = name => `#${name.replace(/^#/, '').toLowerCase()}`;

function holder(page, id, path, groups, removing) {
    const names = new Map([
        ['@reader', 'The reader'], ['@narrator', 'The narrator'],
        ...groups.map(({ name }) => [groupKey(name), `${name} (group)`]),
        ...castOptions(page.characters).map(({ value, label }) => [value, label]),
    ]);
    const draftKey = (kind, part) => `${id}/${kind}/${part?.id ?? 'new'}`;
    return {
        ...page, id, path, groups, names, draftKey,
        nameOf: key => names.get(key) ?? (key.startsWith('#') ? `${key.slice(1)} (group)` : page.world?.id === 'game' || page.story?.world === 'game' ? key : 'Someone who was removed'),
        async remove(kind, part, name, more = '') {
            const run = () => remove(`${path}/${kind}${url`/${part.id}`}`);
            if (!await removing({ title: `Remove ${name}?`, action: 'Remove' }, more, run)) return;
            dropDraft(draftKey(kind, part));
            await page.refresh();
        },
    };
}

export function inStory(page) {
    const { story, characters, refresh } = page;
    const path = url`/v1/stories/${story.id}`;
    const groups = Object.entries(story.groups).map(([name, members]) => ({ name, members: characters.filter(character => members.includes(character.name)) }));
    return holder(page, story.id, path, groups, (question, _, run) => confirmed({ ...question, text: 'This changes only this story, and it can be undone.' }, () => changeStory(story, 'Removed.', run, refresh)));
}

export function inWorld(page) {
    const groups = new Map();
    for (const character of page.characters) {
        for (const name of character.groups) {
            if (!groups.has(groupKey(name))) groups.set(groupKey(name), { name: name.replace(/^#/, ''), members: [] });
            groups.get(groupKey(name)).members.push(character);
        }
    }
    return holder(page, page.world.id, url`/v1/worlds/${page.world.id}`, [...groups.values()], (question, more, run) =>
        confirmed({ ...question, action: 'Remove for good', text: `${FINAL} ${more} Stories that follow the world lose it too, and the others keep their copy.` }, run));
}
