// Who knows what: a question, a timeline with a lane for each character, and the grid of claims.

import { post, url } from '../../lib/api.js';
import { formDialog } from '../../lib/dialogs.js';
import { h } from '../../lib/dom.js';
import { nameOptions } from '../../lib/people.js';
import { linkWith, navigate } from '../../lib/routes.js';
import { peopleField } from '../../lib/whom.js';
import { button, pageHeader } from '../../lib/widgets.js';
import { answerCard, askForm } from './asking.js';
import { gridCard, gridOf } from './grid.js';
import { proposalsCard } from './proposals.js';
import { timelineCard } from './timeline.js';

const MOST_PEOPLE = 40;

export default async function knowledge({ story, characters, params, signal, refresh }) {
    const ids = params.show?.split('/') ?? []; // no id holds a slash
    const chosen = nameOptions(characters).filter((_, at) => ids.includes(characters[at].id)).slice(0, MOST_PEOPLE).map(({ value }) => value);
    const ask = (route, body) => post(`${url`/v1/stories/${story.id}`}/${route}`, body, { signal });
    const page = { story, characters, params, refresh, ask, people: chosen.length ? chosen : null };

    // A part that fails says so in its own card, and the rest of the page still shows.
    const settled = pending => pending.catch(error => ({ error }));
    const asked = params.q?.trim() ? settled(ask('who-knows', { query: params.q })) : Promise.resolve(null);
    const drawn = asked.then(answer => settled(ask('ledger/lanes', {
        people: page.people, first: params.from, last: params.to, locate: answer?.knowers?.map(({ since }) => since).filter(Boolean),
    })));
    const [answer, timeline, grid, proposed] = await Promise.all([asked, drawn, settled(gridOf(page)), settled(ask('ledger/grid', { review: 'proposed', people: [] }))]);

    const shown = timeline.lanes?.map(({ character }) => character) ?? chosen;
    const label = shown.length < characters.length ? `Showing ${shown.length} of ${characters.length.toLocaleString('en')} characters` : 'Choose characters';
    return h('div.page.knowledge',
        pageHeader('Knowledge', null, askForm(page)),
        answer && answerCard(page, answer, timeline.located ?? {}),
        timelineCard(page, timeline, answer?.knowers ?? [], characters.length > 1 && button(label, () => chooseWhom(page, shown), { sign: 'person', kind: 'quiet small', id: 'whom' })),
        gridCard(page, grid),
        proposalsCard(page, proposed));
}

async function chooseWhom({ story, characters }, shown) {
    const options = nameOptions(characters);
    const chosen = await formDialog({
        title: 'Whom to show', text: 'In the timeline and the grid. With nobody chosen, it is those who are there most.', action: 'Show them',
        values: { people: shown.filter(name => options.some(({ value }) => value === name)) }, fields: [peopleField({ name: 'people', label: 'Characters', story, characters, groups: false })],
        submit({ people }) {
            if (people.length > MOST_PEOPLE) throw new Error(`Choose at most ${MOST_PEOPLE}.`);
            return people;
        },
    });
    if (chosen) navigate(linkWith({ show: characters.filter((_, at) => chosen.includes(options[at].value)).map(({ id }) => id).join('/') }));
}
