// The graph in SVG. It is one stop for Tab, and the arrow keys move within it.

import { h, svg } from '../../lib/dom.js';
import { icon } from '../../lib/icons.js';
import { tint } from '../../lib/people.js';
import { layout } from './layout.js';
import { verb } from './relations.js';

const KINDS = { event: 'Passage', claim: 'Claim', cause: 'Cause', character: 'Character' };
const TONES = { contradicts: 'clash', tells: 'plain' };
const toneOf = edge => (edge.author_only ? 'secret' : TONES[edge.kind] ?? 'link');

const arrow = tone => svg('marker', { id: `arrow-${tone}`, class: tone, viewBox: '0 0 8 8', refX: 8, refY: 4, markerWidth: 8, markerHeight: 8, markerUnits: 'userSpaceOnUse', orient: 'auto' }, svg('path', { d: 'M0 0 8 4 0 8z' }));

function nearest(boxes, from, key) {
    const column = right => boxes.filter(box => box.right === right);
    const own = column(from.right);
    const across = right => column(right).toSorted((a, b) => Math.abs(a.y - from.y) - Math.abs(b.y - from.y))[0];
    return { ArrowDown: own[own.indexOf(from) + 1], ArrowUp: own[own.indexOf(from) - 1], ArrowLeft: across(false), ArrowRight: across(true), Home: own[0], End: own.at(-1) }[key];
}

export function drawing(nodes, edges, open) {
    const { boxes, lines, width, height } = layout(nodes, edges);

    function light(box) {
        for (const line of lines) {
            line.element.classList.toggle('lit', line.from === box || line.to === box);
            line.element.classList.toggle('dim', Boolean(box) && line.from !== box && line.to !== box);
        }
    }
    function step(event, box) {
        if (!/^(Arrow|Home|End)/.test(event.key) || event.altKey) return;
        event.preventDefault();
        nearest(boxes, box, event.key)?.element.focus();
    }
    function focused(box) {
        for (const each of boxes) each.element.tabIndex = each === box ? 0 : -1;
        light(box);
    }

    for (const line of lines) {
        const { edge, path, label } = line;
        line.element = svg('g.edge', { class: toneOf(edge), 'aria-hidden': true }, svg('path', { d: path, 'marker-end': `url(#arrow-${toneOf(edge)})` }),
            svg('text', { x: label.x, y: label.y, 'text-anchor': label.anchor }, verb(edge)));
    }
    for (const box of boxes) {
        const { node } = box;
        const caption = [node.author_only ? `Author-only ${KINDS[node.kind].toLowerCase()}` : KINDS[node.kind], node.kind === 'event' && node.chapter !== null && `chapter ${node.chapter}`].filter(Boolean).join(', ');
        box.element = h('button.node', {
            type: 'button', id: `node-${node.id}`, class: [node.kind, node.author_only && 'secret'], tabindex: box.order ? -1 : 0, onclick: () => open(node), onkeydown: event => step(event, box),
            onfocus: () => focused(box), onblur: () => light(), onpointerenter: () => light(box), onpointerleave: () => light(),
        }, h('small', node.author_only && icon('lock'), caption), h('span.words', node.speaker && [h('b.speaker', tint(node.speaker), node.speaker), ' '], node.text || 'A break in the story'));
    }
    return svg('svg.graph', { viewBox: `0 0 ${width} ${height}`, role: 'group', 'aria-label': 'Passages, claims and their relations', style: { 'max-width': `${width}px`, 'min-width': `${Math.round(width * 0.88)}px` } },
        svg('defs', ['plain', 'link', 'clash', 'secret'].map(arrow)), lines.map(line => line.element),
        boxes.map(box => svg('foreignObject', { x: box.x, y: box.y, width: box.width, height: box.height }, box.element)));
}
