// Models: the chat model, the embedder, and what they have cost.

import { get, remove } from '../../lib/api.js';
import { confirmed } from '../../lib/dialogs.js';
import { fill, h } from '../../lib/dom.js';
import { dropDraft } from '../../lib/drafts.js';
import { notice } from '../../lib/states.js';
import { badge, button, card, pageHeader, toast } from '../../lib/widgets.js';
import { count, dollars, listed } from '../../lib/words.js';
import { choosing, DRAFT, JOBS } from './choosing.js';

const STATES = { ready: ['Ready', 'good'], waiting: ['Not loaded yet'], failed: ['Not working', 'error'], off: ['Off'] };

async function forget(refresh) {
    const text = 'The models and keys that were saved here are forgotten. Your stories, and all that their characters learned, stay.';
    if (!await confirmed({ title: 'Remove the saved model?', text, action: 'Remove' }, () => remove('/v1/models'))) return;
    dropDraft(DRAFT);
    toast('Removed.');
    await refresh();
}

function chat(setup, page) {
    const names = [...new Set(['model', ...Object.keys(JOBS)].map(slot => setup[slot]?.name).filter(Boolean))];
    return card('Chat model', {
        text: names.length ? `Using ${listed(names)}.` : 'None yet. With one, characters reply and learn. Everything else works without.',
        actions: [names.length ? badge('On', 'good') : badge('Off'), setup.saved && button('Remove', () => forget(page.refresh), { kind: 'quiet small danger' })],
    }, choosing(setup, page));
}

function embedder({ name, url, state, problem }) {
    return card('Search by meaning', { actions: badge(...STATES[state]) },
        h('p.muted', state === 'off'
            ? 'There is no embedder, so characters recall by keywords alone.'
            : ['Characters recall with the embedder ', h('b', name), url ? `, at ${url}.` : ', on this machine.']),
        problem && notice('warning', problem),
        h('small', 'To change it, set ', h('code', 'STORYKEN_EMBEDDER'), ' and start storyken again.'));
}

function cost({ total }) {
    if (!total.calls) return card('Cost so far', {}, h('p.muted', 'Nothing. No request has been made of a chat model.'));
    const figure = (label, value) => h('div', h('dt', label), h('dd', value.toLocaleString('en')));
    return card('Cost so far', {},
        h('p.total', total.cost || !total.unpriced ? dollars(total.cost) : 'No known price'),
        h('dl.figures', figure('Requests', total.calls), total.failed > 0 && figure('Failed', total.failed), figure('Tokens sent', total.input_tokens), figure('Tokens written', total.output_tokens)),
        h('small', total.unpriced > 0 && `${count(total.unpriced, 'request')} had no price, as is usual on your own machine. `, 'Deleted stories are not counted.'));
}

const privacy = () => card('Your key and your text', {},
    h('p.muted', 'A key is kept in a private file in your data folder. It is never shown again or exported, and goes only to the address that it was typed for.'),
    h('p.muted', 'The model that you choose is sent your stories’ text.'));

export default async function ({ signal, refresh }) {
    const setup = await get('/v1/models', null, signal);
    const state = h('div.stack');
    let timer;
    function show(now) {
        fill(state, cost(now.cost), embedder(now.embedder), privacy());
        clearTimeout(timer);
        if (now.embedder.state === 'waiting') timer = setTimeout(update, 2000);
    }
    const update = () => get('/v1/models', null, signal).then(show, () => {}); // what is shown stays, if it fails
    show(setup);
    return h('div.page.models',
        pageHeader('Models', 'What you save here is used at once, and by the command line too.', h('a', { href: 'docs', target: '_blank' }, 'API reference')),
        setup.warnings.map(warning => notice('warning', warning)),
        h('div.halves', chat(setup, { signal, refresh, spent: update }), state));
}
