// What can be done with one event.

import { patch, post, remove, url } from '../../lib/api.js';
import { controlsMenuItems } from '../../lib/controls.js';
import { confirmed, formDialog } from '../../lib/dialogs.js';
import { dropDraftsOf } from '../../lib/drafts.js';
import { navigate, storyLink } from '../../lib/routes.js';
import { toast } from '../../lib/widgets.js';
import { count } from '../../lib/words.js';
import { fork } from './history.js';
import { regenerate } from './replying.js';
import { isPassage, quoted } from './text.js';
import { viewsDialog } from './views.js';

const SYNCED = 'This message belongs to your chat client, and the next sync will put it back. Change it there.';

export function actions({ event, position, synced }, desk) {
    const { story } = desk;
    const path = desk.base + url`/events/${event.id}`;
    const later = desk.now.events - position - 1;
    const caution = synced ? ` ${SYNCED}` : '';
    const split = event.perception === 'given' && event.parts.length > 0;

    const edit = () => formDialog({
        title: event.kind === 'line' ? `Edit ${event.speaker}’s line` : 'Edit', wide: true, text: synced && SYNCED,
        key: `${story.id}/${event.id}/edit`, values: { text: event.text },
        fields: [{ name: 'text', label: 'Text', type: 'textarea', rows: isPassage(event) ? 8 : 3, hint: split && 'Its thoughts and whispers were stated exactly. After an edit they are inferred from the words, so check them.' }],
        submit: ({ text }) => text === event.text || desk.change('The edit is saved.', () => patch(path, { text, ...(split && { parts: null }) })),
    });
    const rewind = () => confirmed({ title: 'Rewind to here?', action: 'Rewind', text: `${count(later, 'later event')} will be taken back, with all that was learned from ${later === 1 ? 'it' : 'them'}. You can undo this.${caution}` },
        () => desk.change(`Took back ${count(later, 'event')}.`, () => post(`${desk.base}/rewind`, { to: event.id }), { end: true }));
    const retract = () => confirmed({ title: 'Delete this?', action: 'Delete', text: `${quoted(event)} will leave the story and everyone’s memory. You can undo this.${caution}` },
        () => desk.change('Deleted.', () => remove(path)));
    const purge = () => confirmed({ title: 'Purge this for good?', action: 'Purge', text: `${quoted(event)} will be erased from this story, its forks, its checkpoints and the disk, along with the story’s traces. This cannot be undone.${caution}` }, async () => {
        const { stories } = await post(`${path}/purge`);
        dropDraftsOf(`${story.id}/${event.id}`);
        await desk.feed.reload();
        toast(`Erased from ${count(stories.length, 'story', 'stories')}.`);
    });

    return [
        (event.text || event.kind === 'scene') && { label: 'Edit…', sign: 'pen', run: edit },
        isPassage(event) && { label: 'Regenerate', sign: 'redo', run: () => regenerate(desk, event) },
        isPassage(event) && { label: 'Views…', sign: 'person', run: () => viewsDialog(desk, event) },
        isPassage(event) && { label: 'Inspect', sign: 'search', run: () => navigate(storyLink(story.id, 'inspect', { event: event.id })) },
        controlsMenuItems({ story, characters: desk.people(), event, character: desk.viewer?.startsWith('@') ? null : desk.now.viewer }, () => desk.feed.reload()),
        { label: 'Fork from here…', sign: 'fork', run: () => fork(desk, { at: event.id }) },
        later > 0 && { label: 'Rewind to here…', sign: 'undo', run: rewind },
        { label: 'Delete…', sign: 'trash', danger: true, run: retract },
        { label: 'Purge…', sign: 'alert', danger: true, run: purge },
    ];
}
