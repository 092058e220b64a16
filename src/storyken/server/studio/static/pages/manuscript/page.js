// The Manuscript page: the text with its findings, states, voices, the graph, and rewriting.

import { h } from '../../lib/dom.js';
import { storyLink } from '../../lib/routes.js';
import { empty } from '../../lib/states.js';
import { pageHeader, tabs } from '../../lib/widgets.js';
import { graphTab } from './graph.js';
import { unfinished } from './jobs.js';
import { rewriteTab } from './rewrite.js';
import { statesTab } from './states.js';
import { textTab } from './text.js';
import { voicesTab } from './voices.js';

const TABS = [
    { name: null, label: 'Findings', view: textTab, text: 'Slips in continuity, beside the words that make them.' },
    { name: 'states', label: 'States', view: statesTab, text: 'How each character stands, and how that changes from chapter to chapter.' },
    { name: 'voices', label: 'Voices', view: voicesTab, text: 'How each character speaks, and where they stop sounding like themselves.' },
    { name: 'graph', label: 'Graph', view: graphTab, text: 'What is so in the story, where it is told, and how it hangs together.' },
    { name: 'rewrite', label: 'Rewrite', view: rewriteTab, text: 'See all that the model will be told. Nothing changes until you accept.' },
];

export default async function manuscript(page) {
    const { story, params } = page;
    const shown = TABS.find(tab => tab.name === params.tab) ?? TABS[0];
    const blank = empty({ sign: 'pen', title: 'Nothing is written yet', text: 'Write the first lines, or drop a manuscript on your stories.', action: h('a.button.primary', { href: storyLink(story.id) }, 'Start the story') });
    const content = story.events ? await shown.view(page) : h('div.card', blank);
    const links = TABS.map(tab => ({ label: tab.label, href: storyLink(story.id, 'manuscript', { tab: tab.name }), current: tab === shown, number: tab.name === 'rewrite' && unfinished(story).length }));
    return h('div.page.manuscript', { onshown: () => content.dispatchEvent(new Event('shown')) }, pageHeader('Manuscript', shown.text), tabs('Manuscript', links), content);
}
