// What can be done with one event.

import { post, remove, url } from '../../lib/api.js';
import { controlsMenuItems } from '../../lib/controls.js';
import { confirmed } from '../../lib/dialogs.js';
import { dropDraftsAbout } from '../../lib/drafts.js';
import { editDialog } from '../../lib/passages.js';
import { isPassage } from '../../lib/prose.js';
import { navigate, storyLink } from '../../lib/routes.js';
import { toast } from '../../lib/widgets.js';
import { count } from '../../lib/words.js';
import { fork } from './history.js';
import { regenerate } from './replying.js';
import { quoted } from './text.js';
import { viewsDialog } from './views.js';

const SYNCED = 'This message belongs to your chat client, and the next sync will put it back. Change it there.';

export function actions({ event, position, synced }, desk) {
    const { story } = desk;
    const path = desk.base + url`/events/${event.id}`;
    const later = desk.now.events - position - 1;
    const caution = synced ? ` ${SYNCED}` : '';

    const edit = () => editDialog(story, event, { title: event.kind === 'line' ? `Edit ${event.speaker}’s line` : 'Edit', text: synced && SYNCED }, run => desk.change('The edit is saved.', run));
    const rewind = () => confirmed({ title: 'Rewind to here?', action: 'Rewind', text: `${count(later, 'later event')} will be taken back, with all that was learned from ${later === 1 ? 'it' : 'them'}. You can undo this.${caution}` },
        () => desk.change(`Took back ${count(later, 'event')}.`, () => post(`${desk.base}/rewind`, { to: event.id }), { end: true }));
    const retract = () => confirmed({ title: 'Delete this?', action: 'Delete', text: `${quoted(event)} will leave the story and everyone’s memory. You can undo this.${caution}` },
        () => desk.change('Deleted.', () => remove(path)));
    const purge = () => confirmed({ title: 'Purge this for good?', action: 'Purge', text: `${quoted(event)} will be erased from this story, its forks, its checkpoints and the disk, along with the story’s traces. This cannot be undone.${caution}` }, async () => {
        const { stories } = await post(`${path}/purge`);
        for (const { id } of stories) dropDraftsAbout(id, event);
        await desk.feed.reload();
        toast(`Erased from ${count(stories.length, 'story', 'stories')}.`);
    });

    return [
        (event.text || event.kind === 'scene') && { label: 'Edit…', sign: 'pen', run: edit },
        isPassage(event) && { label: 'Regenerate', sign: 'redo', run: () => regenerate(desk, event) },
        isPassage(event) && { label: 'Views…', sign: 'person', run: () => viewsDialog(desk, event) },
        isPassage(event) && { label: 'Inspect', sign: 'search', run: () => navigate(storyLink(story.id, 'inspect', { event: event.id })) },
        controlsMenuItems({ story, characters: desk.people(), event, character: desk.viewer?.startsWith('@') ? null : desk.chosen() }, desk.redraw),
        { label: 'Fork from here…', sign: 'fork', run: () => fork(desk, { at: event.id }) },
        later > 0 && { label: 'Rewind to here…', sign: 'undo', run: rewind },
        { label: 'Delete…', sign: 'trash', danger: true, run: retract },
        { label: 'Purge…', sign: 'alert', danger: true, run: purge },
    ];
}
