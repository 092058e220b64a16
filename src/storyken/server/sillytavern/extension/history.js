// Taking out of a request's history what its speaker did not perceive. The saved messages are never changed.

import { getRegexedString, regex_placement } from '/scripts/extensions/regex/engine.js';
import { context } from './tavern.js';
import { cardOf, isStory, isToolCall, soloCharacter } from './transcript.js';

/** Changes `history` in place, or throws and leaves it. Returns what is `shown`, and the texts that are `withheld`. */
export function filterHistory(history, { saved, transcript, briefing, speaker, type, inGroup }) {
    const positions = positionsOf(history, saved, type);
    const hidden = new Set(briefing.hide);
    const partial = new Map(briefing.partial.map(({ position, text }) => [position, text]));
    const solo = soloCharacter();
    const isOwn = position => Boolean(speaker.card) && cardOf(saved[position], solo) === speaker.card;

    const shown = history.flatMap((item, index) => {
        const position = positions[index];
        const depth = history.length - index - (type === 'continue' ? 2 : 1);
        if (type === 'continue' && index === history.length - 1) {
            // SillyTavern saves this text back with the continuation, so it must stay whole.
            const whole = !hidden.has(position) && !partial.has(position);
            if (whole || !inGroup || isOwn(position)) return item;
            throw new Error(`${speaker.name} did not perceive all of the last message, and so cannot continue it.`);
        }
        if (!isStory(transcript[position])) {
            if (!inGroup) return item;
            // A tool's result belongs to whoever speaks next.
            let next = position;
            while (next < saved.length && !isStory(transcript[next])) next++;
            return isToolCall(item) && (next === saved.length || isOwn(next)) ? item : [];
        }
        if (hidden.has(position)) return [];
        // Files, images and reasoning are in `extra`, and have been joined to the text as well.
        if (partial.has(position)) return reworded(item, partial.get(position), depth, { type: item.extra?.type });
        if (item.extra?.reasoning && !isOwn(position)) {
            return reworded(item, transcript[position].text, depth, { ...item.extra, reasoning: '', reasoning_signature: null });
        }
        return item;
    });

    history.length = 0;
    for (const item of shown) history.push(item);
    const withheld = [...hidden, ...partial.keys()].sort((a, b) => a - b).map(position => transcript[position]?.text ?? '');
    return { shown, withheld };
}

function reworded(item, text, depth, extra) {
    const placement = item.is_user ? regex_placement.USER_INPUT : regex_placement.AI_OUTPUT;
    const mes = getRegexedString(text, placement, { isPrompt: true, depth });
    return { ...item, mes, extra, swipes: undefined, swipe_info: undefined };
}

/** Items are copies whose text may be rewritten, so the choice of them is worked out again, and then verified. */
function positionsOf(history, saved, type) {
    const tools = context().isToolCallingSupported();
    const positions = [...saved.keys()].filter(at => !saved[at].is_system || (tools && isToolCall(saved[at])));
    if (type === 'swipe') positions.pop();
    const matches = (item, index) => {
        const message = saved[positions[index]];
        return item.index === index && item.name === message.name && item.send_date === message.send_date;
    };
    if (history.length !== positions.length || !history.every(matches)) {
        throw new Error('The history in this request does not match the saved chat. Another extension may have changed it.');
    }
    return positions;
}
