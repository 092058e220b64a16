// A story's words on the page.

import { h } from './dom.js';
import { clipped } from './words.js';

export const isPassage = ({ kind }) => kind === 'line' || kind === 'narration';

/** A passage in one line, with its speaker. */
export const said = ({ speaker, text }, most = 90) => clipped(speaker ? `${speaker}: ${text}` : text || 'A break in the story', most);

/** The text, or a stretch of it. Role-players set actions between asterisks, and those are in italics. */
export function styled(text, from = 0, to = text.length) {
    const within = (start, stop) => text.slice(Math.max(from, start), Math.max(from, Math.min(to, stop)));
    let at = 0;
    const pieces = [...text.matchAll(/(?<!\*)\*(?=[^\s*])[^*\n]+\*(?!\*)/g)].map(({ index, 0: found }) => {
        const [before, inside] = [within(at, index), within(index + 1, index + found.length - 1)];
        at = index + found.length;
        return [before, inside && h('em', inside)];
    });
    return [pieces, within(at, text.length)];
}
