// A passage's words, with its private parts and what the viewer missed marked in words as well as in colour.

import { h } from '../../lib/dom.js';
import { icon } from '../../lib/icons.js';
import { styled } from '../../lib/prose.js';
import { capital, clipped, listed } from '../../lib/words.js';

export const quoted = event => (event.text ? `“${clipped(event.text, 90)}”` : 'This event');

function privately({ kind, by, to }) {
    if (kind === 'whisper') return to.length ? `whisper to ${listed(to)}` : 'whisper';
    return kind === 'thought' ? (by ? `${by}’s thought` : 'thought') : 'out of character';
}

/** Where all of it was missed, the row says so once. */
export function words({ spans, reach }, viewer) {
    const partly = ['whole', 'part', 'heard'].includes(reach);
    return spans.map(span => {
        const missed = partly && span.missed;
        if (!missed && !span.kind) return styled(span.text);
        const [before, text, after] = [span.text.match(/^\s*/)[0], span.text.trim(), span.text.slice(span.text.trimEnd().length)];
        const what = { whisper: 'this whisper', thought: 'this thought', ooc: 'this remark' }[span.kind] ?? 'this';
        const tag = missed ? [icon('hidden'), `${viewer} missed ${what}`] : capital(privately(span));
        return [before, h('span.part', { class: missed ? 'missed' : 'private' }, styled(text)), ' ', h('span.tag', { class: missed && 'missed' }, tag), after];
    });
}
