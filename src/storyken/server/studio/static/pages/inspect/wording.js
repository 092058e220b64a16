// The API's terms, in plain words. One that is not listed is shown as it comes.

import { capital } from '../../lib/words.js';

export const SECTIONS = {
    rules: ['Ground rules', 280], you: ['Who they are', 245], always: ['Pinned', 200], story: ['The story so far', 175], people: ['People here', 150],
    knowledge: ['What they know', 105], memories: ['Recalled', 65], mind: ['On their mind', 25], recent: ['Recent turns', 320],
};

const REASONS = {
    'their spine or state': 'their spine', present: 'is here', named: 'named in the message', meaning: 'close in meaning', 'meaning of a word': 'a word of like meaning',
    'the line before': 'answers a line that fits', 'not yet done': 'a plan not yet done', arrival: 'they arrive', missed: 'marks what they missed',
};
const BY_KIND = { rules: 'always', gap: 'missed', when: 'says when it is', bridge: 'arrival', summary: 'the story so far', thread: 'an open thread', guide: 'who does not know what' };
const lookUp = (table, key) => (Object.hasOwn(table, key) ? table[key] : undefined);

export function reason({ why, kind }) {
    const given = why ?? lookUp(BY_KIND, kind) ?? 'always';
    if (given.startsWith('key: ')) return `Called up by “${given.slice(5).replace(/(; cut to fit)?$/, '”$1')}`;
    return capital(given.replace(/[^,; ][^,;]*/g, one => lookUp(REASONS, one) ?? one));
}

/** A line without the tags that mark it for the model. The exact text has them. */
export const untagged = text => text.replace(/<\/?(gap|when|note|marker|known|bridge|guide)>/g, '').trim();

const named = table => key => lookUp(table, key) ?? capital(key.replaceAll('_', ' '));

export const source = named({ game: 'Game', reply: 'Reply', sync: 'Chat sync', proxy: 'Proxy', context: 'Context only' });
export const role = named({ system: 'System', user: 'User', assistant: 'Assistant' });
export const step = named({ recall: 'Recall', model: 'Model', check: 'Check', store: 'Storing', total: 'In all' });
export const fault = named({ leak: 'Gives away a secret', contradiction: 'Contradiction', invented_past: 'Invented past', unsupported: 'Nothing bears it out', anachronism: 'Out of its time' });
export const check = named({ leaks: 'secrets', ledger: 'the ledger', anachronisms: 'anachronisms', invented_past: 'an invented past', memories: 'their memories', unsupported: 'unsupported statements' });
export const part = named({ request: 'the request', retrieved: 'what went in', kept_out: 'what was kept out', prompt: 'the prompt', reply: 'the reply', findings: 'the findings' });
export const purpose = named({
    all: 'In all', reply: 'Replies', learn: 'Learning', summarize: 'Chapter summaries', recap: 'The story so far', perceive: 'Writing views', refine: 'Refining recall',
    create: 'Creating characters', place: 'Placing people', diary: 'Diaries', propose: 'Proposing facts', decide: 'Choosing who answers', rewrite: 'Rewrites', forget: 'Forgetting',
});

export const time = seconds => (seconds < 1 ? `${Math.max(1, Math.round(seconds * 1000))} ms` : `${seconds.toFixed(1)} s`);
