// What a character's model is given, why, and what it cost.

import { h } from '../../lib/dom.js';
import { storyLink } from '../../lib/routes.js';
import { pageHeader, tabs } from '../../lib/widgets.js';
import { callsTab } from './calls.js';
import { trialTab } from './trial.js';
import { oneTurn, turnsTab } from './turns.js';

const TABS = { trial: ['Try a message', trialTab], turns: ['Turns', turnsTab], calls: ['Model calls', callsTab] };

export default async function inspectPage(page) {
    const { story, params } = page;
    const one = params.trace || params.event;
    const current = one ? 'turns' : Object.hasOwn(TABS, params.tab) ? params.tab : 'trial';
    return h('div.page.inspect',
        pageHeader('Inspect', 'Exactly what a character’s model is given, why each line is in, and what was kept from them.'),
        tabs('What to inspect', Object.entries(TABS).map(([tab, [label]]) => ({ label, href: storyLink(story.id, 'inspect', { tab }), current: tab === current }))),
        await (one ? oneTurn : TABS[current][1])(page));
}
