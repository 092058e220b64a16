// "Who knows…?", and its answer.

import { control } from '../../lib/controls.js';
import { h } from '../../lib/dom.js';
import { dropDraft, keeping } from '../../lib/drafts.js';
import { icon } from '../../lib/icons.js';
import { someOf } from '../../lib/lists.js';
import { avatar, tint } from '../../lib/people.js';
import { eventLink, linkWith, navigate, storyLink } from '../../lib/routes.js';
import { empty, failure, notice } from '../../lib/states.js';
import { button, card, menu } from '../../lib/widgets.js';
import { clipped, count } from '../../lib/words.js';
import { howKnown } from './telling.js';

export function askForm({ story, params, refresh }) {
    const key = `${story.id}/who-knows`;
    const box = keeping(key, h('input#question', { type: 'search', value: params.q ?? '', maxlength: 2000, 'aria-label': 'Who knows…?', placeholder: 'Who knows…? Type a secret', autocomplete: 'off' }));
    function onsubmit(event) {
        event.preventDefault();
        dropDraft(key);
        const q = box.value.trim();
        if (q === (params.q ?? '')) refresh();
        else navigate(linkWith({ q }));
    }
    return h('form.ask', { role: 'search', onsubmit }, box, h('button.button.primary#ask', { type: 'submit' }, icon('search'), 'Ask'));
}

export function answerCard(page, answer, located) {
    const close = h('a.button.quiet.bare.small', { href: linkWith({ q: null }), 'aria-label': 'Close the answer' }, icon('close'));
    const framed = (...content) => card(`“${clipped(page.params.q, 120)}”`, { class: 'answer', actions: close }, content);
    if (answer.error) return framed(failure(answer.error, page.refresh));
    const warnings = answer.warnings.map(text => notice('warning', text));
    if (!answer.knowers.length) {
        const disclose = page.characters.length > 0 && button('Disclose it…', () => control('disclose', { ...page, text: page.params.q }, page.refresh), { sign: 'send' });
        return framed(warnings, empty({ sign: 'lock', title: 'Nobody knows this', text: 'No character has met anything like it. Try other words, or tell someone.', action: disclose }));
    }
    const told = answer.knowers.flatMap(({ quotes }) => quotes);
    const knower = one => knowerRow(page, one, located[one.since]);
    const other = name => h('li.other', avatar(name), h('strong', name), menu('Tell', tellings(page, name, told), { kind: 'small', sign: 'send', id: `about-${name}`, 'aria-label': `Tell ${name}` }));
    return framed(warnings, h('div.sides',
        h('div.stack', h('h3.label', `${count(answer.knowers.length, 'knows', 'know')}`), some(answer.knowers, knower)),
        h('div.stack', h('h3.label', `${count(answer.does_not_know.length, 'does', 'do')} not`),
            answer.does_not_know.length ? some(answer.does_not_know, other) : h('p.muted', 'It is no secret: everyone knows.'),
            h('small', 'This is a search for the nearest words, so read the quotes.'))));
}

const some = (items, row) => someOf(h('ul.people'), items, row, { first: 8, more: 50 });

function knowerRow(page, knower, place) {
    const { story } = page, { character, since, quotes } = knower;
    const when = since && [' · ', h('a', { href: eventLink(story.id, since, character) }, place?.where ?? 'Go to the moment')];
    const items = takings(page, knower);
    return h('li.knower', tint(character), avatar(character),
        h('div', h('p', h('strong', character), ' ', h('span.muted.how', howKnown(knower), when)), quotes.map(quote => quoted(story, character, quote))),
        items.length > 0 && menu(`Change what ${character} knows`, items, { sign: 'more', bare: true, kind: 'quiet small', id: `about-${character}` }));
}

function quoted(story, character, { text, event, entry, sheet, memory }) {
    const [href, source] = event ? [eventLink(story.id, event, character)]
        : memory ? [storyLink(story.id, 'mind', { character, tab: 'memories' }), 'a memory']
            : entry || sheet ? [storyLink(story.id, 'world', entry ? { tab: 'lore', q: text.slice(0, 120) } : { q: sheet }), entry ? 'lore' : `${sheet}’s sheet`]
                : [claimLink(text), 'a claim that you gave them'];
    return h('p.evidence', h('a', { href }, event ? `“${clipped(text, 240)}”` : clipped(text, 240)), source && h('small', ` from ${source}`));
}

const claimLink = text => linkWith({ q: null, find: text.split(' The cause: ')[0].slice(0, 200), page: null, as_of: null });
const item = (page, kind, label, sign, about) => ({ label, sign, run: () => control(kind, { ...page, ...about }, page.refresh) });

/** Only the controls that bear on how they know it: Forget cannot reach a claim that was given by name. */
function takings(page, { character, quotes }) {
    const passages = quotes.filter(({ event }) => event);
    const about = { character, events: [...new Set(passages.map(({ event }) => event))], text: passages.map(({ text }) => text).join('\n') };
    const lore = quotes.find(({ entry }) => entry), given = quotes.find(({ claim, event }) => claim && !event);
    return [
        passages.length > 0 && item(page, 'forget', 'Forget…', 'hidden', about),
        (lore || passages.length > 0) && item(page, 'never_learn', 'Never Learn…', 'lock', lore ? { character, entry: lore.entry, text: lore.text } : about),
        given && { label: 'Take it back in the grid', sign: 'undo', run: () => navigate(claimLink(given.text)) },
    ].filter(Boolean);
}

function tellings(page, character, quotes) {
    const best = quotes.find(({ claim, event }) => claim && !event) ?? quotes[0];
    const source = quotes.find(({ event, entry }) => event || entry);
    return [
        item(page, 'disclose', 'Disclose…', 'send', { character, text: best?.text, claim: best?.claim }),
        source && item(page, 'learn', 'Learn…', 'eye', { character, text: source.text, event: source.event, entry: source.entry }),
        source && item(page, 'never_learn', 'Never Learn…', 'lock', { character, text: source.text, event: source.event, entry: source.entry }),
    ];
}
