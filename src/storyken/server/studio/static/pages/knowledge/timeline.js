// A lane for each character: where they were, and a mark where they learned something.

import { fill, h, svg } from '../../lib/dom.js';
import { avatar, tint } from '../../lib/people.js';
import { eventLink, linkWith, navigate, storyLink } from '../../lib/routes.js';
import { empty, failure, notice } from '../../lib/states.js';
import { card } from '../../lib/widgets.js';
import { clipped, count } from '../../lib/words.js';
import { briefly, howKnown } from './telling.js';

const STATES = { there: 'There', hearing: 'Only hearing', asleep: 'Asleep', forgotten: 'Forgotten', partly: 'Comes and goes' };
const HEIGHT = 40, MIDDLE = HEIGHT / 2, MOST_NUMBERED = 12;

export function timelineCard(page, timeline, knowers, chooser) {
    const { story, params } = page;
    const whole = (params.from || params.to) && h('a.button.small#whole', { href: linkWith({ from: null, to: null }) }, 'Show the whole story');
    const framed = (...content) => card('Who was there', { class: 'timeline', actions: [whole, chooser] }, content);
    if (timeline.error) return framed(timeline.error.status === 404 ? notice('info', 'That part is no longer in the story.') : failure(timeline.error, page.refresh));
    const { start, stop, parts, lanes, located } = timeline;
    if (start === stop || !lanes.length) {
        const action = h('a.button', { href: storyLink(story.id, start === stop ? 'story' : 'world') }, start === stop ? 'Go to the story' : 'Add characters');
        return framed(empty({ sign: 'clock', title: start === stop ? 'Nothing has happened yet' : 'There are no characters yet', text: 'Each character gets a lane here, which shows what they were there for.', action }));
    }

    const share = events => `${(100 * events) / (stop - start)}%`;
    const secrets = [...new Set(lanes.flatMap(({ learned }) => learned).sort((a, b) => a.position - b.position).flatMap(({ texts }) => texts))];
    const numbered = secrets.length <= MOST_NUMBERED ? secrets : [];
    const hint = 'Point at a mark to read it, or use the arrow keys. It opens that moment of the story.';
    const caption = h('p.caption', { 'aria-hidden': true }, hint);

    function mark(character, position, event, words, shape, sign) {
        const say = () => fill(caption, h('strong', character), ` ${words}`);
        return svg('svg', { x: share(position - start + 0.5), y: MIDDLE, overflow: 'visible' },
            svg('a.mark', { href: eventLink(story.id, event, character), tabindex: -1, 'aria-label': `${character} ${words}${sign ? ` Number ${sign}` : ''}`, onfocus: say, onpointerenter: say }, shape));
    }

    function lane({ character, there, runs, learned }) {
        const marks = learned.map(({ position, event, where, texts, count: number }) => {
            const words = `learns, in ${where}: ${texts.join(' · ')}${number > texts.length ? ` and ${number - texts.length} more` : ''}`;
            const sign = numbered.length ? `${numbered.indexOf(texts[0]) + 1}${number > 1 ? '+' : ''}` : '';
            return [position, mark(character, position, event, words, [svg('circle', { r: sign ? 10 : 5.5 }), sign && svg('text', { y: 4 }, sign)], sign)];
        });
        const knower = knowers.find(one => one.character === character);
        const place = knower && (knower.since ? located[knower.since] : { position: -1 });
        const knows = place && place.position < stop && Math.max(start, place.position + 0.5);
        if (place && place.position >= start && place.position < stop) {
            const words = `knows the answer from ${place.where}. ${howKnown(knower)}.`;
            marks.push([place.position, mark(character, place.position, knower.since, words, svg('path.answer-mark', { d: 'M0 9l6.5 10h-13z' }))]);
        }
        return h('div.lane', tint(character), h('p.who', avatar(character), h('span', { title: character }, character)),
            svg('svg.track', { height: HEIGHT, role: 'group', 'aria-label': `${character}: there for ${there.toLocaleString('en')} of ${count(stop - start, 'event')}` },
                svg('line.away', { x2: '100%', y1: MIDDLE, y2: MIDDLE }),
                runs.map(run => bar(run, { x: share(run.start - start), width: share(run.stop - run.start), onclick: () => navigate(eventLink(story.id, run.event, character)) })),
                parts.slice(1).map(part => svg('line.edge', { x1: share(part.start - start), x2: share(part.start - start), y2: HEIGHT })),
                typeof knows === 'number' && svg('line.knowing', { x1: share(knows - start), x2: '100%', y1: HEIGHT - 2, y2: HEIGHT - 2 }),
                marks.sort(([a], [b]) => a - b).map(([, element]) => element)));
    }

    const chart = h('div.lanes', { onkeydown: step, onfocusin: ({ target }) => target.matches('.mark') && rove(chart, target) },
        h('div.lane', h('span'), headings(parts, share, stop - start)), lanes.map(lane));
    rove(chart, chart.querySelector('.mark'));
    return framed(story.shared_history && notice('info', 'This story has a shared history, so everyone knows every passage, wherever they were.'),
        chart, legend(lanes, knowers),
        numbered.length > 0 && h('ol.secrets', numbered.map((text, at) => h('li', h('span.number', at + 1), clipped(text, 110)))),
        chart.querySelector('.mark') && caption);
}

const bar = ({ state, given }, attributes) => svg('g.run', { class: state },
    svg('title', `${STATES[state]}, ${given ? 'as you stated' : 'as inferred'}`),
    svg('rect', { ...attributes, y: MIDDLE - (state === 'hearing' ? 3 : 7), height: state === 'hearing' ? 6 : 14, class: given && 'given' }));

/** Each zooms in on its part. Where there is no room for every title, the narrow ones have only a number or nothing. */
function headings(parts, share, size) {
    return h('div.parts', parts.map(({ title, start, stop, first, last }) => {
        const words = [h('span.long', title), h('span.short', briefly(title)), h('span.least', briefly(title).match(/^Ch\. (.*)/)?.[1])];
        const attributes = { style: { width: share(stop - start) }, title };
        return stop - start === size ? h('span', attributes, title) : h('a', { ...attributes, href: linkWith({ from: first, to: last }) }, h('span.unseen', `Zoom in on ${title}`), h('span', { 'aria-hidden': true }, words));
    }));
}

function legend(lanes, knowers) {
    const runs = lanes.flatMap(lane => lane.runs);
    const sample = (label, ...shape) => h('li', svg('svg', { width: 22, height: 16, viewBox: `0 ${MIDDLE - 8} 22 16`, 'aria-hidden': true }, shape), label);
    const kinds = [['there', false, 'There'], ['there', true, 'There, as you stated'], ...Object.entries(STATES).slice(1).map(([state, label]) => [state, null, label])];
    return h('ul.legend', { 'aria-label': 'Key' },
        kinds.filter(([state, given]) => runs.some(run => run.state === state && (given === null || run.given === given)))
            .map(([state, given, label]) => sample(label, bar({ state, given }, { width: 22 }))),
        sample('Away', svg('line.away', { x2: 22, y1: MIDDLE, y2: MIDDLE })),
        lanes.some(({ learned }) => learned.length) && sample('Learns something', svg('g.mark', svg('circle', { cx: 11, cy: MIDDLE, r: 6 }))),
        knowers.length > 0 && sample('Knows the answer', svg('path.answer-mark', { d: 'M6 15l6 10h-12z' }), svg('line.knowing', { x1: 6, x2: 22, y1: 24, y2: 24 })));
}

/** The marks are one stop for Tab. */
function rove(chart, current) {
    chart.querySelector('.mark[tabindex="0"]')?.setAttribute('tabindex', -1);
    current?.setAttribute('tabindex', 0);
}

function step(event) {
    if (!event.target.matches('.mark')) return;
    const lanes = [...event.currentTarget.querySelectorAll('.track')].map(track => [...track.querySelectorAll('.mark')]).filter(marks => marks.length);
    const row = lanes.findIndex(marks => marks.includes(event.target)), marks = lanes[row], at = marks.indexOf(event.target);
    const away = other => Math.abs(other.getBoundingClientRect().x - event.target.getBoundingClientRect().x);
    const nearest = others => others?.toSorted((a, b) => away(a) - away(b))[0];
    const moves = { ArrowLeft: () => marks[at - 1], ArrowRight: () => marks[at + 1], Home: () => marks[0], End: () => marks.at(-1), ArrowUp: () => nearest(lanes[row - 1]), ArrowDown: () => nearest(lanes[row + 1]) };
    if (!moves[event.key]) return;
    event.preventDefault();
    moves[event.key]()?.focus();
}
