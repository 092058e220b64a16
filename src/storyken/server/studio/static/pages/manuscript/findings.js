// A finding, and its words marked in the prose.

import { h } from '../../lib/dom.js';
import { styled } from '../../lib/prose.js';
import { storyLink } from '../../lib/routes.js';
import { loaded } from '../../lib/states.js';
import { badge } from '../../lib/widgets.js';
import { excerpts, textLink } from './places.js';

const TYPES = { contradiction: 'Contradiction', leak: 'Knows too much', anachronism: 'Before its time', ledger: 'Ledger', voice: 'Voice', invented_past: 'Invented past', unsupported: 'Unsupported' };
const SOURCES = { event: 'The text', claim: 'Your ledger', state: 'A state', entry: 'The lore', sheet: 'A character sheet', memory: 'A memory', setting: 'The setting' };

export const kindBadge = finding => badge(TYPES[finding.type] ?? 'Finding', finding.severity);

/** The text, with each finding's quote marked. Where two overlap, the second starts where the first ends. */
export function marked(text, findings) {
    const spans = findings.map(finding => ({ ...finding, start: finding.quote ? text.indexOf(finding.quote) : -1 })).filter(({ start }) => start >= 0);
    let at = 0;
    const pieces = spans.sort((a, b) => a.start - b.start).map(({ start, quote, severity }) => {
        const [before, from, to] = [styled(text, at, start), Math.max(at, start), Math.max(at, start + quote.length)];
        at = to;
        return [before, to > from && h('mark', { class: severity }, styled(text, from, to))];
    });
    return [pieces, styled(text, at, text.length)];
}

function proofs(story, evidence, places) {
    return evidence.map(proof => {
        const place = proof.kind === 'event' && places.get(proof.id);
        const source = place ? [place.chapter !== null && `Chapter ${place.chapter}`, place.speaker].filter(Boolean).join(', ') || SOURCES.event : SOURCES[proof.kind];
        const link = place ? h('a', { href: textLink(story, proof.id) }, 'Read it there')
            : proof.kind === 'claim' && h('a', { href: storyLink(story.id, 'manuscript', { tab: 'graph', q: proof.text }) }, 'See the claim');
        return h('figure', h('blockquote.quote', proof.text), h('figcaption', h('small', source, proof.file && ` (${proof.file}:${proof.line})`, link && [' · ', link])));
    });
}

function evidenceOf(story, { evidence }) {
    const load = () => excerpts(story, evidence.filter(proof => proof.kind === 'event').map(proof => proof.id));
    const element = h('details', { ontoggle: () => element.children.length === 1 && element.append(loaded(load, places => proofs(story, evidence, places))) }, h('summary', 'Evidence'));
    return element;
}

export function findingNote(story, finding, ...actions) {
    return h('div.finding', { class: finding.severity },
        h('div.row.spread', kindBadge(finding), h('small', finding.severity === 'error' ? 'Error' : 'Worth a look')),
        h('p', finding.why), finding.evidence?.length > 0 && evidenceOf(story, finding), actions.some(Boolean) && h('div.row', actions));
}
