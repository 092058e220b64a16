// A message tried out on a character. It adds nothing to the story.

import { get, post, url } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { form } from '../../lib/forms.js';
import { castOptions } from '../../lib/people.js';
import { linkWith } from '../../lib/routes.js';
import { failure } from '../../lib/states.js';
import { clipped } from '../../lib/words.js';
import { views } from './views.js';

const BUDGET = 16_000;
const VIEWERS = [{ value: '@narrator', label: 'The narrator' }, { value: '@reader', label: 'The reader' }];

export const trial = ({ story, signal }, asked) => post(url`/v1/stories/${story.id}/trial`, asked, { signal });

function viewerOf({ story, characters, params: { character } }) {
    if (!character) return characters.find(({ name }) => name !== story.player)?.id ?? '@narrator';
    const known = characters.find(({ id }) => id === character) ?? characters.find(({ name }) => name === character);
    return known?.id ?? VIEWERS.find(({ value }) => value === `@${character}`)?.value ?? character;
}

const including = (options, value, label) => (options.some(option => option.value === value) ? options : [...options, { value, label }]);

export async function trialTab(page) {
    const { story, characters, params, signal, refresh } = page;
    const values = { character: viewerOf(page), message: params.message ?? '', budget: Number(params.budget) || BUDGET, as_of: params.as_of ?? '' };
    const place = { character: values.character, as_of: values.as_of || null };
    const [{ chapters }, result] = await Promise.all([
        get(url`/v1/stories/${story.id}/chapters`, null, signal),
        trial(page, { ...values, ...place }).then(
            turn => views(page, turn, { ...place, key: place.character, character: place.character.startsWith('@') ? null : place.character }),
            error => failure(error, refresh)),
    ]);
    const points = [{ value: '', label: 'Now' }, ...chapters.map(({ last, title }) => ({ value: last, label: `The end of ${clipped(title, 50)}` }))];
    const viewers = [...castOptions(characters), ...VIEWERS];
    const asking = form({
        key: `${story.id}/inspect/trial`, values, action: 'Show the context',
        fields: [
            { name: 'message', label: story.player ? `If ${story.player} said` : 'If someone said', type: 'textarea', rows: 1, placeholder: 'Any message. It is not added to the story.' },
            { name: 'character', label: 'To', type: 'select', options: including(viewers, values.character, values.character) },
            { name: 'as_of', label: 'As of', type: 'select', options: including(points, values.as_of, 'The chosen passage') },
            { name: 'budget', label: 'Budget, in tokens', type: 'number', min: 200, max: 2_000_000, required: true },
        ],
        submit: asked => history.pushState(null, '', linkWith({ ...asked, budget: asked.budget === BUDGET ? null : asked.budget })),
        done: refresh,
    });
    // With an id that lasts, it keeps the focus when the page is drawn again.
    asking.querySelector('[type=submit]').id = 'show-context';
    return [h('div.card.trial', asking), result];
}
