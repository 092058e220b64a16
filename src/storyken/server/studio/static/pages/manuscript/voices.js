// Each character's voice against the others', and over the course of the story.

import { h, svg } from '../../lib/dom.js';
import { avatar, tint } from '../../lib/people.js';
import { linkWith, navigate } from '../../lib/routes.js';
import { empty, loaded, notice } from '../../lib/states.js';
import { badge, card, picker, scroller } from '../../lib/widgets.js';
import { count } from '../../lib/words.js';
import { measured } from './measured.js';
import { excerpts, textLink } from './places.js';

const LISTED = 12;
const ENOUGH = 6; // passages, below which drift is not tested
const inWords = value => `${value.toFixed(1)} words`;
const share = value => `${Math.round(value * 100)}%`;
const MEASURES = [
    { name: 'sentence_length', label: 'Sentence length', shown: inWords, ends: ['Clipped', 'Long'] },
    { name: 'spread', label: 'Variety of length', shown: value => `± ${inWords(value)}`, ends: ['Even', 'Varied'] },
    { name: 'fragments', label: 'Fragments', shown: share, ends: ['Never', 'Always'], most: 1 },
    { name: 'questions', label: 'Questions', shown: share, ends: ['Tells', 'Asks'], most: 1 },
    { name: 'contractions', label: 'Contractions', shown: share, ends: ['“do not”', '“don’t”'], most: 1 },
];
const valueOf = (measure, { fingerprint }) => (fingerprint[measure.name] === null ? 'No chance yet' : measure.shown(fingerprint[measure.name]));
const topOf = (measure, all) => measure.most ?? Math.max(1, ...all.map(({ fingerprint }) => fingerprint[measure.name])) * 1.15;

function strip(measure, voice, cast) {
    const top = topOf(measure, [voice, ...cast]);
    const dot = each => each.fingerprint[measure.name] !== null && h('span.dot', {
        class: each === voice && 'own', title: `${each.character}: ${valueOf(measure, each)}`, style: { left: `${(100 * each.fingerprint[measure.name]) / top}%` },
    });
    return h('div.measure', h('dt', measure.label), h('dd.value', valueOf(measure, voice)),
        h('dd.scale', { 'aria-hidden': true }, h('small', measure.ends[0]), h('div.strip', cast.filter(each => each !== voice).map(dot), dot(voice)), h('small', measure.ends[1])));
}

function trend(measure, { periods, drift, fingerprint }, nameOf) {
    const top = topOf(measure, [...periods, { fingerprint }]);
    const y = value => 54 - (48 * value) / top;
    const points = periods.map((period, at) => ({ period, x: 6 + (188 * at) / (periods.length - 1), value: period.fingerprint[measure.name] })).filter(({ value }) => value !== null);
    const drifts = period => drift.some(each => each.alarm && each.measures.includes(measure.name) && (period.state ? each.state === period.state : each.events.includes(period.first)));
    return points.length > 1 && h('figure', h('figcaption', h('small', measure.label)), svg('svg.trend', { viewBox: '0 0 200 60', 'aria-hidden': true },
        svg('path.usual', { d: `M0 ${y(fingerprint[measure.name])}H200` }), svg('polyline', { points: points.map(({ x, value }) => `${x},${y(value)}`).join(' ') }),
        points.map(({ period, x, value }) => svg('circle', { cx: x, cy: y(value), r: drifts(period) ? 4.5 : 2.2, class: drifts(period) && 'drifts' }, svg('title', `${nameOf(period)}: ${measure.shown(value)}`)))));
}

function course(story, voice, places) {
    const chapter = event => places.get(event)?.chapter ?? null;
    function nameOf(period) {
        const [from, to] = [chapter(period.first), chapter(period.last)];
        const where = from === null ? null : from === to ? `Chapter ${from}` : `Chapters ${from}–${to}`;
        return [period.title, where].filter(Boolean).join(', ') || `Stretch ${voice.periods.indexOf(period) + 1}`;
    }
    const table = scroller('The voice, stretch by stretch', h('table', h('thead', h('tr', ['Stretch', 'Passages', ...MEASURES.map(({ label }) => label)].map(text => h('th', { scope: 'col' }, text)))),
        h('tbody', voice.periods.map(period => h('tr', h('th', { scope: 'row' }, h('a', { href: textLink(story, period.first) }, nameOf(period))),
            h('td', period.fingerprint.passages), MEASURES.map(measure => h('td', period.fingerprint[measure.name] === null ? '–' : valueOf(measure, period))))))));
    const steady = voice.fingerprint.passages < 2 * ENOUGH ? notice('info', `${voice.character} has said too little for a drift to show. It takes two stretches of ${ENOUGH} passages.`)
        : notice('good', `No drift: ${voice.character} keeps one voice, within the usual ups and downs.`);
    return [
        voice.drift.length ? voice.drift.map(drift => h('div.finding', { class: drift.alarm && 'warning' },
            h('div.row', drift.alarm ? badge('Drifts', 'warning') : badge('Meant, by its voice rules', 'accent')), h('p', drift.why), h('blockquote.quote', drift.quote),
            h('small', h('a', { href: textLink(story, drift.event) }, chapter(drift.event) === null ? 'Read it in the text' : `Read it in chapter ${chapter(drift.event)}`)))) : steady,
        voice.periods.length > 2 && [h('div.trends', MEASURES.map(measure => trend(measure, voice, nameOf))), h('small', 'From their first words to their last. The dashed line is their usual.')],
        voice.periods.length > 4 ? h('details', h('summary', 'The figures, stretch by stretch'), table) : voice.periods.length > 1 && table,
    ];
}

export function voicesTab({ story, params, signal }) {
    async function load() {
        const { voices } = await measured(story, 'voices').promise;
        const voice = voices.find(each => each.character === params.character) ?? voices[0];
        const events = voice ? [...voice.periods.flatMap(period => [period.first, period.last]), ...voice.drift.map(drift => drift.event)] : [];
        return { voices, voice, places: await excerpts(story, events, signal) };
    }
    const speaker = (each, current) => h('a.nav-link', { href: linkWith({ character: each.character }), id: `voice-${each.character}`, 'aria-current': current ? 'true' : null }, avatar(each.character),
        h('span', each.character, h('small', count(each.fingerprint.words, 'word'))), each.drift.some(drift => drift.alarm) && badge('Drifts', 'warning'));

    function render({ voices, voice, places }) {
        if (!voice) return h('div.card', empty({ sign: 'person', title: 'Nobody has spoken yet', text: 'A voice is measured from what a character says aloud.' }));
        const [cast, { passages, words, pet_words: pets }] = [voices.slice(0, LISTED), voice.fingerprint];
        return h('div.voices',
            h('nav', { 'aria-label': 'Speakers', class: voices.length > LISTED && 'many' }, cast.map(each => speaker(each, each === voice)),
                picker('Speaker', voices.map(each => each.character), voice.character, character => navigate(linkWith({ character })))),
            h('div.stack', tint(voice.character),
                card(`How ${voice.character} speaks`, { text: `From ${count(words, 'word')} in ${count(passages, 'passage')}. The grey dots are the other speakers.` },
                    h('dl.measures', MEASURES.map(measure => strip(measure, voice, cast)),
                        h('div.measure', h('dt', 'Pet words'), h('dd.row.pets', pets.length ? pets.map(word => h('span.chip.person', word)) : h('span.muted', 'None stands out'))))),
                card('Over the story', {}, course(story, voice, places))));
    }
    // Once measured, it is shown with the page, so that the focus stays on the speaker who was chosen.
    return measured(story, 'voices').value ? load().then(render) : loaded(load, render);
}
