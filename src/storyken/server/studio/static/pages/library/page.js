// Stories: the first screen, and the way to every story.

import { get, post } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { icon } from '../../lib/icons.js';
import { navigate, storyLink } from '../../lib/routes.js';
import { button, pageHeader } from '../../lib/widgets.js';
import { connections } from './connections.js';
import { takeDrops } from './dropping.js';
import { importFiles } from './importing.js';
import { newStory } from './new-story.js';
import { shelf } from './shelf.js';

const KINDS = 'SillyTavern chats, cards and lorebooks, Talemate scenes, transcripts, exports, and books in Word, EPUB, Markdown or plain text.';

async function openExample() {
    const story = await post('/v1/example');
    navigate(storyLink(story.id, 'story', { as: 'Corvin' }));
}

// One exchange of a story, as two people have it.
const glimpse = () => h('div.glimpse', { 'aria-hidden': true },
    h('p.label', 'Viewing as Corvin'),
    h('div.tinted', { style: { '--hue': 25 } }, h('b', 'Nell'), h('p', 'Was the light burning on the night of the wreck?')),
    h('div.tinted', { style: { '--hue': 245 } }, h('b', 'Isbet'), h('p', 'It is always burning.')),
    h('span.chip.person.tinted', { style: { '--hue': 150 } }, icon('leave'), 'Corvin leaves'),
    h('div.tinted.missed', { style: { '--hue': 305 } }, h('b', 'Tavish'), h('p', 'It was dark for an hour. I put it out.'), h('small', icon('hidden'), 'Corvin never heard this')));

const way = (title, text, action) => h('div.card', h('div', h('h2', title), h('p.muted', text)), h('div.row', action));

const welcome = choose => [
    h('div.hero',
        h('div.stack',
            h('h1', 'Characters who know only what they lived'),
            h('p.muted', 'storyken gives each character a memory of their own, so a secret stays a secret. See it in a short mystery, through the eyes of the man who left the room.'),
            h('div.row', button('Open the example', openExample, { kind: 'primary', sign: 'book' }), h('small', 'It needs no model.'))),
        glimpse()),
    h('div.ways',
        way('Bring your own', 'Drop SillyTavern chats, cards and lorebooks, a transcript or a book anywhere on this page.', button('Import files', choose, { sign: 'upload', id: 'import' })),
        way('Start afresh', 'Name a cast and begin. You can add people, places and lore as you go.', button('New story', newStory, { sign: 'plus' })),
        way('Add a model', 'With one, characters reply and learn. Reading, recall and editing all work without.', h('a.button', { href: '#/settings' }, icon('plug'), 'Set up a model'))),
];

export default async function ({ params, signal, refresh }) {
    const { total } = await get('/v1/shelf', { limit: 1 }, signal);
    const bring = files => importFiles(files, refresh);
    const chooser = h('input', { type: 'file', multiple: true, hidden: true, onchange() {
        const files = [...chooser.files].map(file => ({ name: file.name, file }));
        chooser.value = '';
        bring(files);
    } });
    const choose = () => chooser.click();
    const content = total === 0 ? welcome(choose) : [
        pageHeader('Stories', 'Drop files anywhere on this page to import them.',
            button('New story', newStory, { kind: 'primary', sign: 'plus' }),
            button('Import files', choose, { sign: 'upload', id: 'import' }),
            button('Example', openExample, { title: 'Open a new copy of the example story' })),
        shelf(params, signal, refresh),
    ];
    return h('div.page.library', content, connections(), chooser, takeDrops(bring, KINDS, signal));
}
