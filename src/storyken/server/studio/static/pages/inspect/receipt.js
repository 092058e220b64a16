// What went into a context and why, and what was kept out.

import { post, url } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { icon } from '../../lib/icons.js';
import { someOf } from '../../lib/lists.js';
import { eventLink, storyLink } from '../../lib/routes.js';
import { empty, loaded } from '../../lib/states.js';
import { card } from '../../lib/widgets.js';
import { capital, clipped, count, number } from '../../lib/words.js';
import { reason, SECTIONS, untagged } from './wording.js';

const OF_EVENTS = new Set(['moment', 'line', 'narration', 'scene', 'time', 'enter', 'leave', 'note', 'disclose', 'bridge']);
const SAME_EACH_TURN = new Set(['rules', 'you', 'always', 'people']);
const MOST_SOURCES = 1000;
const sum = lines => lines.reduce((total, line) => total + (line.tokens ?? 0), 0);

const some = (items, first, draw) => someOf(h('ul.lines'), items, draw, { first });

function included({ story }, turn) {
    const sections = [...Map.groupBy(turn.retrieved, line => line.section)].map(([name, lines]) => {
        const [label, hue] = SECTIONS[name] ?? [capital(name), 0];
        return { label, lines, open: !SAME_EACH_TURN.has(name), tokens: sum(lines), tint: { class: 'tinted', style: { '--hue': hue } } };
    });
    const [used, budget] = [turn.context_tokens ?? sum(turn.retrieved), turn.budget ?? turn.request?.budget];
    const line = one => h('li',
        h('p.words', untagged(one.text)),
        h('div.why', OF_EVENTS.has(one.kind) && one.id ? h('a', { href: eventLink(story.id, one.id) }, reason(one)) : reason(one)),
        h('small.tokens', one.tokens && [number(one.tokens), h('span.unseen', ' tokens')]));
    const text = used > 0 && `About ${number(used)}${budget ? ` of the budget’s ${number(budget)}` : ''} tokens`;
    return card('What went in', { text },
        used > 0 && h('div.meter', { 'aria-hidden': true }, sections.map(({ label, tokens, tint }) => h('span', { ...tint, title: label, style: { ...tint.style, width: `${(100 * tokens) / Math.max(used, budget ?? 0)}%` } }))),
        sections.map(({ label, lines, open, tokens, tint }) => h('details', { ...tint, open },
            h('summary', icon('right'), h('span.swatch'), h('h3', label), tokens > 0 && h('small', count(tokens, 'token'))), some(lines, 40, line))),
        !sections.length && h('p.muted', 'Nothing was recalled for this turn.'));
}

function causeOf({ kind, why }) {
    if (kind === 'stretch') return 'absent';
    if (kind === 'message') return 'chat';
    if (kind === 'part') return 'part';
    return why === 'not known to them' ? 'unknown' : why === 'no room in the budget' ? 'room' : 'other';
}

const CAUSES = {
    absent: ['leave', 'They missed it'], part: ['hidden', 'A whisper or a thought was cut'], unknown: ['lock', 'Not known to them'],
    chat: ['hidden', 'Hidden in the chat'], room: ['sliders', 'No room in the budget'], other: ['info', 'For other reasons'],
};

function keptLine({ story }, turn, { kind, id, why, tokens, source }) {
    if (kind === 'message') return h('li', h('p', `Message ${Number(id) + 1}: ${why}.`));
    const viewer = story.cast.includes(turn.character) ? turn.character : null;
    const passages = kind === 'stretch' && Number(why.match(/\d+/)?.[0]);
    const links = {
        event: () => [eventLink(story.id, id, viewer), passages ? `${count(passages, 'passage')}${passages > 1 ? ' from here' : ''}` : 'See it in the story'],
        entry: () => [storyLink(story.id, 'world', { tab: 'lore', q: source.title ?? source.text.slice(0, 120) }), 'See the entry'],
        claim: () => [storyLink(story.id, 'knowledge', { q: source.text }), 'See who knows it'],
        memory: () => [storyLink(story.id, 'mind', { character: viewer }), 'See their mind'],
    };
    const [href, label] = links[source?.kind]?.() ?? [];
    const words = source ? [source.title && h('b', source.title, source.text && ': '), clipped(source.text, 200) || (!source.title && `${capital(kind)} marker`)] : id ? 'Something that is no longer in the story.' : `${capital(kind)}.`;
    return h('li', h('p.words', { class: !source && 'muted' }, words),
        h('small', href && h('a', { href }, label), causeOf({ kind, why }) === 'other' && ` ${capital(why)}.`, tokens && `${href ? ' · ' : ''}${count(tokens, 'token')}`));
}

function keptOut(page, turn) {
    if (!turn.kept_out.length) return card('What was kept out', {}, empty({ sign: 'check', title: 'Nothing', text: 'This turn lists nothing as missed, unknown or left out.' }));
    const lines = turn.kept_out.slice(0, MOST_SOURCES);
    const asked = { lines: lines.map(({ kind, id }) => ({ kind, id })), character: turn.character_id ?? turn.character };
    return card('What was kept out', { text: 'Quoted as the story has it now.', class: 'kept' },
        loaded(() => post(url`/v1/stories/${page.story.id}/sources`, asked, { signal: page.signal }), ({ sources }) => {
            const causes = Map.groupBy(lines.map((line, at) => ({ ...line, source: sources[at] })), causeOf);
            return Object.entries(CAUSES).filter(([cause]) => causes.has(cause)).map(([cause, [sign, label]]) =>
                h('div.cause', h('h3', icon(sign), label), some(causes.get(cause), 4, line => keptLine(page, turn, line))));
        }));
}

export const receipt = (page, turn) => h('div.receipt', included(page, turn), keptOut(page, turn));
