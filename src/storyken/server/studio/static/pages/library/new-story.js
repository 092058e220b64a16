// Starting a story.

import { get, post } from '../../lib/api.js';
import { formDialog } from '../../lib/dialogs.js';
import { navigate, storyLink } from '../../lib/routes.js';

export async function newStory() {
    const worlds = (await get('/v1/worlds')).worlds.filter(({ id }) => id !== 'game'); // that one is for games' saves
    const story = await formDialog({
        title: 'New story', key: 'library/new-story', action: 'Start the story', values: { world: '' },
        fields: [
            { name: 'title', label: 'Title', required: true },
            { name: 'cast', label: 'Cast', type: 'list', placeholder: 'Mira, Oren', hint: 'Names, with commas between them. You can add more later.' },
            { name: 'player', label: 'You play', hint: 'Your own character. Leave it empty if you only write or read.' },
            worlds.length > 0 && {
                name: 'world', label: 'World', type: 'select', options: [{ value: '', label: 'None' }, ...worlds.map(({ id, name }) => ({ value: id, label: name }))],
                hint: 'The story takes its lore and its people: all of them, unless you name a cast.',
            },
            worlds.length > 0 && { name: 'follow', label: 'Follow the world as it changes', type: 'checkbox', hint: 'Otherwise the story keeps a copy of it as it is now.', when: ({ world }) => Boolean(world) },
        ],
        submit: ({ title, cast, player, world, follow }) => post('/v1/stories', {
            title, cast: cast.length ? cast : null, player: player.trim() || null, world: world || null, follow: Boolean(world && follow),
        }),
    });
    if (story) navigate(storyLink(story.id));
}
