// One character's mind. Every part is handed `held`: the story, the person, the mind's path, the model and `refresh`.

import { get, url } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { avatar, castOptions, nameOptions, tint } from '../../lib/people.js';
import { navigate, remember, storyLink } from '../../lib/routes.js';
import { empty, notice } from '../../lib/states.js';
import { pageHeader, picker, tabs } from '../../lib/widgets.js';
import { memories } from './memories.js';
import { notes } from './notes.js';
import { overview } from './overview.js';
import { proposals } from './proposals.js';
import { workActions, workState } from './work.js';

const MOST_CHIPS = 8;
const TABS = [
    { name: undefined, label: 'Overview', view: overview },
    { name: 'memories', label: 'Memories', view: memories },
    { name: 'facts', label: 'Proposed facts', view: proposals },
    { name: 'notes', label: 'Summary and diary', view: notes },
];

function chooser({ story, characters, params }, minds, person) {
    const link = id => storyLink(story.id, 'mind', { character: id, tab: params.tab });
    if (minds.length > MOST_CHIPS) {
        const options = castOptions(minds).sort((a, b) => a.label.localeCompare(b.label));
        return picker('Character', options, person.id, id => navigate(link(id)));
    }
    const place = ({ id }) => characters.findIndex(character => character.id === id);
    return minds.length > 1 && h('nav.cast', { 'aria-label': 'Character' }, minds.toSorted((a, b) => place(a) - place(b)).map(({ id, name }) =>
        h('a', { ...tint(name), href: link(id), id: `mind-of-${id}`, 'aria-current': id === person.id ? 'true' : null }, avatar(name), name)));
}

export default async function mindPage(context) {
    const { story, params, signal } = context;
    const base = url`/v1/stories/${story.id}`;
    const [{ minds }, work] = await Promise.all([get(`${base}/minds`, null, signal), get(`${base}/work`, null, signal)]);
    if (!minds.length) {
        const action = h('a.button.primary', { href: storyLink(story.id, 'world') }, 'Add a character');
        return h('div.page', pageHeader('Mind'), empty({ sign: 'person', title: 'Nobody is in this story yet', text: 'Each character gets a personality, feelings, plans and memories of their own.', action }));
    }
    const named = minds.find(({ id }) => id === params.character) ?? minds.find(({ name }) => name.toLowerCase() === params.character?.toLowerCase());
    const person = named ?? minds[0];
    const path = base + url`/minds/${person.id}`;
    const [mind, pending] = await Promise.all([get(path, null, signal), get(`${path}/proposals`, { status: 'pending', limit: 1 }, signal)]);
    const link = (tab, more) => storyLink(story.id, 'mind', { character: person.id, tab, ...more });
    const as = nameOptions(minds)[minds.indexOf(person)].value; // whose view a link to the story opens in
    const held = { ...context, as, base, path, person, minds, mind, link, model: work.model };
    const open = TABS.find(({ name }) => name === params.tab) ?? TABS[0];

    // Whoever is shown by default stays, though an edit may give someone else more in mind.
    return h('div.page.mind', { ...tint(person.name), onshown: () => params.character || remember({ character: person.id }) },
        pageHeader(`${person.name}’s mind`, 'What they are like, feel and remember.', workActions(held)),
        params.character && !named && notice('warning', `Nobody in this story is called ${params.character}, so this is ${person.name}.`),
        chooser(context, minds, person),
        workState(held, work),
        tabs('Parts of the mind', TABS.map(tab => ({ label: tab.label, href: link(tab.name), current: tab === open, number: tab.name === 'facts' ? pending.total : 0 }))),
        await open.view(held));
}
