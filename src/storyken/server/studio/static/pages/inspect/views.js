// The four ways to look at one context, whether it is a turn's or a trial's.

import { h } from '../../lib/dom.js';
import { linkWith } from '../../lib/routes.js';
import { notice } from '../../lib/states.js';
import { tabs } from '../../lib/widgets.js';
import { listed } from '../../lib/words.js';
import { auditView } from './audit.js';
import { asMessages, asText } from './exact.js';
import { receipt } from './receipt.js';
import { part, step, time } from './wording.js';

const VIEWS = {
    why: ['In and out', receipt],
    text: ['Text', (_, turn) => asText(turn)],
    messages: ['Messages', (_, turn) => asMessages(turn)],
    check: ['Check', auditView],
};

/** `place` says where a draft would stand, as `auditView` takes it. */
export function views(page, turn, place) {
    const current = Object.hasOwn(VIEWS, page.params.view) ? page.params.view : 'why';
    const links = Object.entries(VIEWS).map(([view, [label]]) => ({ label, href: linkWith({ view }), current: view === current, number: view === 'check' && turn.findings?.length }));
    return [
        turn.warnings.map(text => notice('warning', text)),
        turn.cut?.length > 0 && notice('info', `This turn was too long to keep whole. Some is missing from ${listed(turn.cut.map(name => part(name).toLowerCase()))}.`),
        h('div.row.spread.views', tabs('Views of the context', links), h('small', Object.entries(turn.timings).map(([name, seconds]) => `${step(name)} ${time(seconds)}`).join(' · '))),
        VIEWS[current][1](page, turn, place),
    ];
}
