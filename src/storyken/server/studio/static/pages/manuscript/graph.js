// The graph of passages, claims and relations, a part at a time, with the same in words below it.

import { get, url } from '../../lib/api.js';
import { claimDialog } from '../../lib/claims.js';
import { dialog } from '../../lib/dialogs.js';
import { fill, h } from '../../lib/dom.js';
import { said } from '../../lib/prose.js';
import { linkWith, navigate, remember, storyLink } from '../../lib/routes.js';
import { empty } from '../../lib/states.js';
import { button, card, scroller } from '../../lib/widgets.js';
import { drawing } from './drawing.js';
import { textLink } from './places.js';
import { addRelation, sentences } from './relations.js';

const AT_ONCE = 25;

/** Some of the claims, and of the passages that no claim reaches, with all that they are joined to. */
function part({ nodes, edges }, query, number) {
    const isClaim = id => id.startsWith('claim:');
    const reached = new Set(edges.filter(edge => isClaim(edge.source) || isClaim(edge.target)).flatMap(edge => [edge.source, edge.target]));
    const loose = new Set(edges.filter(edge => !isClaim(edge.source) && !isClaim(edge.target)).map(edge => edge.source));
    const sought = query.trim().toLowerCase();
    const all = nodes.filter(node => (sought ? said(node, Infinity).toLowerCase().includes(sought) : isClaim(node.id) || loose.has(node.id) || !reached.has(node.id)));
    const parts = Math.ceil(all.length / AT_ONCE);
    const at = Math.max(0, Math.min(number, parts - 1));
    const chosen = new Set(all.slice(at * AT_ONCE, (at + 1) * AT_ONCE).map(node => node.id));
    const joining = edges.filter(edge => chosen.has(edge.source) || chosen.has(edge.target));
    const shown = new Set([...chosen, ...joining.flatMap(edge => [edge.source, edge.target])]);
    return { nodes: nodes.filter(node => shown.has(node.id)), edges: joining, parts, at };
}

function inspect(page, graph, nodes, node) {
    const { story, characters, refresh } = page;
    const own = graph.edges.filter(edge => edge.source === node.id || edge.target === node.id);
    return dialog({ title: { event: 'Passage', claim: 'Claim', cause: 'Cause', character: 'Character' }[node.kind] }, close => [
        h('blockquote.quote.prose', said(node, 900)),
        own.length ? sentences(page, own, nodes, close) : h('p.muted', 'It has no relations yet.'),
        h('div.form-actions', node.event && h('a.button', { href: textLink(story, node.event) }, 'Read it in the text'),
            ['claim', 'cause'].includes(node.kind) && button('Edit', () => { close(); return claimDialog({ story, characters, id: node.key }, refresh); }),
            node.kind === 'claim' && h('a.button', { href: storyLink(story.id, 'knowledge', { q: node.text }) }, 'Who knows?'),
            node.kind !== 'cause' && button('Add a relation', () => { close(); return addRelation(page, nodes, node); }, { kind: 'primary' })),
    ]);
}

export async function graphTab(page) {
    const { story, characters, params, signal, refresh } = page;
    const graph = await get(url`/v1/stories/${story.id}/ledger/graph`, { author_only: params.author ? true : null }, signal);
    const nodes = new Map(graph.nodes.map(node => [node.id, node]));
    const [picture, words] = [h('div.stack'), h('div.stack')];
    const search = h('input#graph-search', { type: 'search', value: params.q, placeholder: 'Find in the graph', 'aria-label': 'Find in the graph', oninput: () => turn(0) });
    const layer = h('label.option.layer', h('input#author-layer', { type: 'checkbox', checked: Boolean(params.author), onchange: ({ target }) => navigate(linkWith({ author: target.checked ? 1 : null })) }), 'Author-only layer');

    function turn(number, pressed) {
        remember({ q: search.value, part: number ? number + 1 : null });
        draw(number);
        if (pressed) (picture.querySelector(`#${pressed}:enabled`) ?? search).focus();
    }

    function draw(number) {
        const shown = part(graph, search.value, number);
        const pager = (label, id, to) => button(label, () => turn(to, id), { id, kind: 'small', disabled: to < 0 || to >= shown.parts });
        const nothing = graph.nodes.length ? empty({ sign: 'search', title: 'Nothing matches', text: !params.author && 'The author-only layer is off, and is not searched.' })
            : empty({ sign: 'fork', title: 'Nothing to draw yet', text: 'A claim is something that is so in your story. Add some, and join them to passages and to each other. Those that only you know show with the author-only layer.' });
        fill(picture, shown.parts > 1 && h('div.row.spread', pager('Earlier', 'graph-earlier', shown.at - 1), h('small', `Part ${shown.at + 1} of ${shown.parts}`), pager('Later', 'graph-later', shown.at + 1)),
            shown.nodes.length ? [scroller('The graph', drawing(shown.nodes, shown.edges, node => inspect(page, graph, nodes, node))),
                h('small', 'The story runs from top to bottom. Click a box to open it, or move with the arrow keys and press Enter.')] : nothing);
        fill(words, shown.edges.length > 0 && card('The same in words', {}, sentences(page, shown.edges, nodes)));
    }

    draw(Math.floor(params.part) - 1 || 0);
    return h('div.stack',
        h('div.row.spread', h('div.row', search, layer), h('div.row',
            button('Add a claim', () => claimDialog({ story, characters }, refresh), { kind: !graph.nodes.length && 'primary', sign: 'plus', id: 'add-claim' }),
            button('Add a relation', () => addRelation(page, nodes), { kind: graph.nodes.length > 0 && 'primary', sign: 'plus', id: 'add-relation' }))),
        h('div.card', picture), words);
}
