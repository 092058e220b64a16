// The story's turns as they happened, and one of them in full.

import { get, post, url } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { searchBox } from '../../lib/lists.js';
import { avatar, castOptions, tint } from '../../lib/people.js';
import { currentRoute, eventLink, remember, storyLink } from '../../lib/routes.js';
import { empty, loaded, notice } from '../../lib/states.js';
import { badge, button, picker } from '../../lib/widgets.js';
import { ago, clipped, count, dollars, number } from '../../lib/words.js';
import { trial } from './trial.js';
import { views } from './views.js';
import { source, time } from './wording.js';

const PAGE = 20;
const whose = turn => (turn.character ?? 'Nobody').replace(/^@?(narrator|reader|author)$/, 'The $1');

function summary(story, turn) {
    return h('li', h('a.turn', { href: storyLink(story.id, 'inspect', { trace: turn.id }) }, avatar(whose(turn)), h('div',
        h('div.row', h('b', whose(turn)), badge(source(turn.interface)), turn.error && badge('Failed', 'error'), h('small', `${ago(turn.made)} · ${time(turn.seconds)}`)),
        turn.message && h('p.muted', `Asked: ${clipped(turn.message, 140)}`),
        (turn.reply || turn.error) && h('p.words', clipped(turn.reply ?? turn.error, 200)))));
}

export function turnsTab({ story, characters, params, signal }) {
    const change = changed => { remember({ before: null, ...changed }); return list.reload(); };
    async function load() {
        const { q, character, before } = currentRoute().params;
        const page = await get(url`/v1/stories/${story.id}/traces`, { limit: PAGE, search: q?.trim(), character, before }, signal);
        return { ...page, before, narrowed: q || character || before };
    }
    const none = {
        sign: 'clock', title: 'No turns yet', text: 'Each reply, game turn or briefing for a chat app is kept here, as it happened.',
        action: h('a.button', { href: storyLink(story.id, 'inspect') }, 'Try a message'),
    };
    const list = loaded(load, ({ traces, next, before, narrowed }) => [
        (before || next) && h('div.row', button('Newest', () => change({}), { id: 'newest', kind: 'small', disabled: !before }), button('Older', () => change({ before: next }), { id: 'older', kind: 'small', disabled: !next })),
        h('div.card', traces.length ? h('ul.rows', traces.map(turn => summary(story, turn))) : empty(narrowed ? { sign: 'search', title: 'No turn fits that' } : none)),
    ]);
    const search = searchBox('Search the turns', list, q => change({ q }), { value: params.q, maxlength: 100 });
    const people = [{ value: '', label: 'Anyone' }, ...castOptions(characters)];
    return [h('div.row.toolbar', search, picker('Whose', people, params.character ?? '', character => change({ character }))), list];
}

const heading = (name, about, ...links) => h('div.row.spread', h('div.row', avatar(name), h('div', h('h2', name), h('small', about))), h('div.row', links));
const said = (label, text, name) => text && h('div', name ? tint(name) : {}, h('h3.label', label), h('blockquote.quote', clipped(text, 2000)));

function traced(page, turn, standing) {
    const { story } = page;
    const { request, input_tokens: input, output_tokens: output } = turn;
    const message = request.message ?? request.text;
    const written = turn.reply && standing ? turn.events.at(-1) : null;
    const character = turn.character_id;
    const about = [source(turn.interface), ago(turn.made), turn.model, input !== null && `${number(input)} in, ${count(output ?? 0, 'token')} out`, input !== null && dollars(turn.cost)];
    const actions = [
        ...turn.actions.map(name => badge(name, 'accent')), ...turn.rejected_actions.map(name => badge(`${name}: not allowed`, 'warning')),
        ...turn.results.map(({ name, status, reason }) => h('small', `The game says that ${name} is ${status}${reason ? `: ${reason}` : ''}.`)),
    ];
    return [
        h('div.card',
            heading(whose(turn), about.filter(Boolean).join(' · '),
                written && h('a.button.small', { href: eventLink(story.id, written) }, 'See it in the story'),
                turn.character && h('a.button.small', { href: storyLink(story.id, 'inspect', { character: character ?? turn.character, message }) }, 'Try it now')),
            turn.error && notice('error', turn.error),
            (message || turn.reply) && h('div.columns', said('Asked', message), said('Replied', turn.reply, turn.character)),
            actions.length > 0 && h('div.row', h('h3.label', 'Actions'), actions)),
        views(page, turn, { key: turn.id, text: turn.reply ?? '', character, replacing: written }),
    ];
}

async function untraced(page, event) {
    const { story } = page;
    const written = ['line', 'narration'].includes(event.kind);
    const place = written ? { replacing: event.id } : { as_of: event.id };
    const turn = await trial(page, { character: event.speaker ?? '@narrator', ...place });
    return [
        notice('info', 'No turn is on record for this passage. This is the context as it would be now, not as it was.'),
        h('div.card',
            heading(whose(turn), written ? 'If this were written again' : 'At this point',
                h('a.button.small', { href: eventLink(story.id, event.id) }, 'See it in the story'),
                h('a.button.small', { href: storyLink(story.id, 'inspect', { character: event.speaker, as_of: event.id }) }, 'Try a message from here')),
            said('The passage', event.text, event.speaker)),
        views(page, turn, { key: event.id, text: written ? event.text : '', character: event.speaker, ...place }),
    ];
}

export async function oneTurn(page) {
    const { story, params, signal } = page;
    const path = url`/v1/stories/${story.id}`;
    const id = params.trace ?? (await get(`${path}/traces`, { event: params.event, limit: 1 }, signal)).traces[0]?.id;
    if (!id) return untraced(page, await get(`${path}/events${url`/${params.event}`}`, null, signal));
    const turn = await get(`${path}/traces${url`/${id}`}`, null, signal);
    // A reply that has since been rewound is checked at the end of the story.
    const { sources } = await post(`${path}/sources`, { lines: turn.events.slice(-1).map(event => ({ kind: 'line', id: event })) }, { signal });
    return traced(page, turn, Boolean(sources[0]));
}
