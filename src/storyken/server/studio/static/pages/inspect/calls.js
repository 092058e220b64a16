// The story's requests to chat models, and what they cost.

import { get, url } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { icon } from '../../lib/icons.js';
import { setUpModel } from '../../lib/model.js';
import { linkWith } from '../../lib/routes.js';
import { empty, notice } from '../../lib/states.js';
import { badge, card, scroller } from '../../lib/widgets.js';
import { ago, count, dollars, number } from '../../lib/words.js';
import { block } from './exact.js';
import { purpose, time } from './wording.js';

const FEW = 20;
const MOST = 200; // no more than these keep their prompts

function totals({ total, purposes }) {
    const row = spent => h('tr', h('th', { scope: 'row' }, purpose(spent.purpose)),
        [spent.calls, spent.failed, spent.input_tokens, spent.output_tokens].map(value => h('td', number(value))),
        h('td', time(spent.seconds)), h('td', dollars(spent.unpriced === spent.calls ? null : spent.cost)));
    const text = total.unpriced > 0 && `The cost leaves out ${count(total.unpriced, 'request')} with no known price, such as those to a local model.`;
    return card('By purpose', { text }, scroller('Totals by purpose', h('table',
        h('thead', h('tr', ['Purpose', 'Requests', 'Failed', 'Tokens in', 'Tokens out', 'Time', 'Cost'].map(label => h('th', { scope: 'col' }, label)))),
        h('tbody', purposes.map(row)), h('tfoot', row(total)))));
}

function call(one) {
    const tokens = one.input_tokens !== null && `${number(one.input_tokens)} in, ${number(one.output_tokens ?? 0)} out`;
    const inside = () => h('div.stack',
        one.error && notice('error', one.error),
        one.kept + one.dropped > 0 && h('p', `Of what it wrote, ${number(one.kept)} kept and ${number(one.dropped)} dropped.`),
        one.drops.length > 0 && h('ul', one.drops.map(why => h('li', why))),
        one.prompt ? block('Prompt', one.prompt) : h('p.muted', 'Its prompt is no longer kept.'),
        one.answer && block('Answer', one.answer));
    const details = h('details.call', { ontoggle: () => details.children.length === 1 && details.append(inside()) },
        h('summary', icon('right'), h('b', purpose(one.purpose), one.character && ` · ${one.character}`), one.error && badge('Failed', 'error'),
            h('small', [ago(one.made), one.model, tokens, time(one.seconds), dollars(one.cost)].filter(Boolean).join(' · '))));
    return h('li', details);
}

export async function callsTab({ story, params, signal }) {
    const path = url`/v1/stories/${story.id}`;
    const limit = Math.min(MOST, Math.max(FEW, Math.trunc(params.calls) || 0));
    const [cost, { calls }, { model }] = await Promise.all([get(`${path}/cost`, null, signal), get(`${path}/calls`, { limit }, signal), get(`${path}/work`, null, signal)]);
    if (!cost.total.calls) {
        const action = !model && setUpModel();
        return h('div.card', empty({ sign: 'plug', title: 'No model calls yet', text: 'Each request that this story makes is listed here, with its prompt, tokens and cost.', action }));
    }
    const more = cost.total.calls > limit && limit < MOST && h('a.button.small#more-calls', { href: linkWith({ calls: limit + 2 * FEW }) }, 'Show older requests');
    return [totals(cost), card('Latest requests', {}, h('ul.rows', calls.toReversed().map(call)), more && h('div', more))];
}
