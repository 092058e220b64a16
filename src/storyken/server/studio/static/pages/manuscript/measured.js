// What takes a reading of the whole story is asked for once, and kept for this browser tab until the story changes.

import { get, url } from '../../lib/api.js';

const asked = new Map();

function stored(name, version) {
    const kept = JSON.parse(sessionStorage.getItem(name));
    return kept?.version === version ? kept.value : undefined;
}

function store(name, version, value) {
    try {
        sessionStorage.setItem(name, JSON.stringify({ version, value }));
    } catch {
        // Too large to outlast a reload.
    }
}

/** `what` is lint or voices. Gives { promise, value }, which has its value once that is known. */
export function measured(story, what, { again = false } = {}) {
    const [name, version] = [`${what} ${story.id}`, `${story.created} ${story.revision}`];
    if (!again && asked.get(name)?.version === version) return asked.get(name);
    const held = { version, value: again ? undefined : stored(name, version) };
    held.promise = held.value ? Promise.resolve(held.value) : get(url`/v1/stories/${story.id}/${what}`).then(value => {
        if (asked.get(name) === held) store(name, version, value);
        return (held.value = value);
    }, error => {
        if (asked.get(name) === held) asked.delete(name);
        throw error;
    });
    asked.set(name, held);
    return held;
}
