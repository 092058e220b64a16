// Undo for a change to a story. It takes back that change and no other, so it is refused once the story has moved on.

import { get, post, url } from './api.js';
import { toast } from './widgets.js';

const pathOf = story => url`/v1/stories/${story.id}`;
const revisionOf = async story => (await get(`${pathOf(story)}/window`, { limit: 0 })).revision;

async function stillAt(story, revision) {
    if (await revisionOf(story) !== revision) throw Object.assign(new Error('The story has changed since, so this cannot be undone from here. Checkpoints, on the Story page, can go further back.'), { status: 409 });
}

/** Gives what `run` did, and an `undo` that ends with `done`. There is none if anyone else wrote meanwhile. */
export async function undoable(story, run, done) {
    const before = await revisionOf(story);
    const result = await run();
    const after = await revisionOf(story).catch(() => null); // the change is made, whether or not this is answered
    async function undo() {
        await stillAt(story, after);
        await post(`${pathOf(story)}/undo`);
        await done();
    }
    return { result, undo: after === before + 1 ? undo : undefined };
}

/** Makes a change, says so with any warnings, and offers Undo. */
export async function changeStory(story, said, run, done) {
    const { result, undo } = await undoable(story, run, done);
    toast([said, ...(result?.warnings ?? [])].join(' '), { undo });
    return result;
}

/** The way back from a move between revisions, such as a restore. */
export const wayBack = (story, { previous, revision }, done) => async () => {
    await stillAt(story, revision);
    await post(`${pathOf(story)}/restore`, { revision: previous });
    await done();
};
