// One event, as a row: a passage, a heading, an entrance or exit, or something that the author did.

import { h } from '../../lib/dom.js';
import { icon } from '../../lib/icons.js';
import { avatar, tint } from '../../lib/people.js';
import { isPassage } from '../../lib/prose.js';
import { groupAsWritten } from '../../lib/whom.js';
import { menu } from '../../lib/widgets.js';
import { count, listed } from '../../lib/words.js';
import { actions } from './actions.js';
import { arrivalChips, exitChips } from './chips.js';
import { presence } from './presence.js';
import { words } from './text.js';
import { viewFlag, writtenView } from './views.js';

const MISSED = {
    away: name => `${name} was not there`,
    asleep: name => `${name} was asleep`,
    barred: name => `Kept from ${name}, or forgotten`,
    private: name => `Nothing of this reached ${name}`,
    unwritten: name => `${name} has no view of this yet`,
};

/** A marker that moves nobody in their sight is nothing to miss, and nor are the author's rules. */
function whyMissed({ event, reach }, name) {
    if (reach === 'offstage') return event.kind === 'disclose' && `${name} does not have this`;
    return !(reach === 'private' && event.who) && MISSED[reach]?.(name);
}

function aside({ event, entry }, story) {
    const who = listed((event.who ?? ['everyone']).map(one => (one[0] === '#' ? `the ${groupAsWritten(story, one).slice(1)}` : one)));
    const what = entry ? `“${entry}”` : count(event.events?.length ?? 0, 'earlier event');
    return {
        note: ['pen', 'Direction, which no character gets'],
        disclose: ['send', `Disclosed to ${who}${event.speaker ? ` by ${event.speaker}` : ''}`],
        learn: ['eye', `Now known to ${who}: ${what}`],
        never_learn: ['lock', `Kept from ${who}: ${what}`],
        forget: ['hidden', `Forgotten by ${who}: ${what}`],
        join: ['person', `Now in the ${event.group}: ${who}`],
        quit: ['person', `No longer in the ${event.group}: ${who}`],
        sleep: ['moon', `Time to sleep on it: ${who}`],
    }[event.kind];
}

function body(row, desk, missed) {
    const { event } = row;
    const { viewer } = desk.now;
    if (isPassage(event)) {
        const note = missed || (row.reach === 'heard' && h('span.missed-note', icon('hidden'), `${viewer} only heard this`));
        const by = event.speaker && h('span.speaker', event.speaker);
        return [(by || note) && h('p.byline', by, note), h('p.prose.words', words(row, viewer)), writtenView(row, desk), viewFlag(row, desk)];
    }
    if (event.kind === 'scene') {
        const details = [event.place, event.date, event.flashback && 'A flashback'].filter(Boolean);
        return [h('h2', event.text ? words(row, viewer) : (details.shift() ?? 'A new scene')), (details.length > 0 || missed) && h('p.byline.muted', details.join(' · '), missed)];
    }
    if (event.kind === 'time') return h('p.byline', h('span.passing', icon('clock'), h('span', words(row, viewer))), missed);
    if (event.kind === 'enter' || event.kind === 'leave') {
        const chips = [...arrivalChips(row, desk), ...exitChips(row)];
        const idle = `${event.kind === 'enter' ? 'An entrance' : 'An exit'} for ${listed(event.who) || 'someone'}, which changes nothing`;
        return h('div.byline', chips.length ? chips : h('span.chip', idle), missed);
    }
    const [sign, said] = aside(row, desk.story);
    return [h('p.byline.muted', icon(sign), h('span', said), missed), event.text && h('p.prose', event.text)];
}

export function eventRow(row, desk) {
    const { event } = row;
    const why = whyMissed(row, desk.now.viewer);
    const marker = event.kind === 'enter' || event.kind === 'leave';
    const placed = isPassage(event) || event.kind === 'scene' || event.kind === 'time';
    const speaks = event.kind === 'line';
    const moves = chips => !marker && chips.length > 0 && h('div.moves', chips);
    const arrivals = moves(arrivalChips(row, desk));
    return h('li.event', { 'data-event': event.id, tabindex: -1, class: [`is-${marker ? 'marker' : placed ? event.kind : 'aside'}`, why && 'missed'] },
        event.kind !== 'scene' && arrivals,
        h('div.told', speaks ? tint(event.speaker) : {},
            h('div.face', speaks && avatar(event.speaker)),
            h('div.body', body(row, desk, why && h('span.missed-note', icon('hidden'), why))),
            h('div.beside', placed && presence(row, desk),
                menu('Actions', () => actions(row, desk), { sign: 'more', bare: true, kind: 'quiet small more', id: `actions-${event.id}` }))),
        event.kind === 'scene' && arrivals,
        moves(exitChips(row)));
}
