// What takes a reading of the whole story is asked for once, and kept until the story changes.
// It quotes the story, so it is never put in the browser's storage, where a purge could not reach it.

import { get, url } from '../../lib/api.js';

const asked = new Map();

/** `what` is lint or voices. Gives { promise, value }, which has its value once that is known. */
export function measured(story, what, { again = false } = {}) {
    const [name, version] = [`${what} ${story.id}`, `${story.created} ${story.revision}`];
    if (!again && asked.get(name)?.version === version) return asked.get(name);
    const held = { version };
    held.promise = get(url`/v1/stories/${story.id}/${what}`).then(value => (held.value = value), error => {
        if (asked.get(name) === held) asked.delete(name);
        throw error;
    });
    asked.set(name, held);
    return held;
}
