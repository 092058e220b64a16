// Writing or editing a memory of any kind: a plan, a mood and a feeling about someone are memories too.

import { patch, post, url } from '../../lib/api.js';
import { formDialog } from '../../lib/dialogs.js';
import { change, thenRefresh } from './changes.js';
import { evidenceControl } from './evidence.js';

export const KINDS = { episode: 'Memory', belief: 'Belief', fact: 'Fact', skill: 'Skill', intention: 'Plan', relationship: 'Feeling', mood: 'Mood', diary: 'Diary entry', forgot: 'Forgetting' };
export const INTENSITIES = ['Faint', 'Mild', 'Strong', 'Overwhelming'];
export const TRUST_STEPS = ['Trust fell a lot', 'Trust fell', 'Trust did not change', 'Trust rose', 'Trust rose a lot'];

const RECALLED = ['episode', 'belief', 'fact', 'skill'];
const IMPORTANCE = ['Trivial', 'Minor', 'Notable', 'Major, and never fades', 'Defining, and never fades'];
const EXAMPLES = { intention: 'I will…', relationship: 'What they think of this person, and why', mood: 'How they feel, and why' };
const STRENGTHS = [{ value: 'free', label: 'Fades as the story goes' }, ...['clear', 'fading', 'faded'].map(value => ({ value, label: `Always ${value}` }))];
const numbered = (labels, first) => labels.map((label, at) => ({ value: String(at + first), label }));

function fieldsOf(held, { id, kind, strength }) {
    const [recalled, toward, mood] = [RECALLED.includes(kind), kind === 'relationship', kind === 'mood'];
    const half = (name, label, more) => ({ name, label, half: true, ...more });
    const select = (name, label, options) => half(name, label, { type: 'select', options });
    const emotion = [half('emotion', 'Emotion', { placeholder: 'Such as hope or shame', required: mood }), select('intensity', 'How strongly', numbered(INTENSITIES, 0))];
    const extra = field => ({ ...field, folded: true });
    return [
        mood && emotion,
        toward && [half('about', 'About whom', { type: 'list', required: true }), select('trust', 'What it did to their trust', numbered(TRUST_STEPS, -2))],
        { name: 'body', label: `In ${held.person.name}’s own words`, type: 'textarea', rows: 3, required: true, placeholder: EXAMPLES[kind] },
        recalled && [half('title', 'Title'), select('importance', 'Importance', numbered(IMPORTANCE, 1))],
        kind !== 'forgot' && { name: 'evidence', label: 'What it rests on', control: evidenceControl(held) },
        recalled && [
            select('kind', 'Kind', RECALLED.map(value => ({ value, label: KINDS[value] }))),
            select('strength', 'Strength', id ? [{ value: '', label: `As it is (${strength})` }, ...STRENGTHS] : STRENGTHS),
            ...emotion,
            half('about', 'About whom', { type: 'list', hint: 'Names, with commas between' }),
            half('told_by', 'Told by', { hint: 'Empty if they saw it themselves' }),
            half('keys', 'Words that call it up', { type: 'list', hint: 'With commas between' }),
            half('gist', 'Gist', { hint: 'What is left once it has faded' }),
        ].map(extra),
    ];
}

const orNull = text => text.trim() || null;
const SENT = {
    importance: Number, intensity: Number, trust: Number, title: orNull, emotion: orNull, told_by: orNull,
    strength: value => (value === 'free' ? null : value),
    evidence: items => items.map(({ event, quote }) => ({ event, quote })),
};

/** With no `id`, `memory` is what a new one starts from. Of an old one, only what was changed is sent. */
export function editMemory(held, memory) {
    const { story, base, person, mind } = held;
    const { id, kind } = memory;
    const word = KINDS[kind].toLowerCase();
    const now = RECALLED.includes(kind) || !mind.latest ? [] : [mind.latest];
    const start = { importance: 3, intensity: 1, trust: 1, keys: [], about: [], evidence: now, ...(RECALLED.includes(kind) && { intensity: 0 }), ...memory };
    const values = {
        ...Object.fromEntries(Object.entries(start).map(([name, value]) => [name, typeof value === 'number' ? String(value) : value ?? ''])),
        strength: id ? '' : 'free',
        gist: [memory.title, memory.body].includes(memory.gist) ? '' : memory.gist,
    };
    function submit(typed) {
        const changed = Object.entries(typed).filter(([name, value]) => !id || JSON.stringify(value) !== JSON.stringify(values[name]));
        const sent = Object.fromEntries(changed.map(([name, value]) => [name, SENT[name] ? SENT[name](value) : value]));
        if (!typed.body.trim()) throw new Error('Write a few words first.');
        if (!changed.length) return undefined;
        return change(held, 'Saved.', () => (id ? patch(base + url`/memories/${id}`, sent) : post(`${base}/memories`, { character: person.id, kind, ...sent })));
    }
    const key = `${story.id}/mind/${person.id}/${id ?? `new ${kind} ${memory.about ?? ''}`}`;
    const fold = RECALLED.includes(kind) && { label: 'More details' };
    return thenRefresh(held, formDialog({ fold, title: id ? `Edit this ${word}` : `A new ${word} for ${person.name}`, key, fields: fieldsOf(held, memory), values, submit }));
}
