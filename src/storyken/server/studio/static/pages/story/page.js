// The Story page: read it, as anyone has it, and play on.

import { get, url } from '../../lib/api.js';
import { fill, h } from '../../lib/dom.js';
import { nameOptions } from '../../lib/people.js';
import { remember } from '../../lib/routes.js';
import { notice } from '../../lib/states.js';
import { undoable } from '../../lib/undo.js';
import { button, toast } from '../../lib/widgets.js';
import { composer } from './composer.js';
import { createFeed } from './feed.js';
import { toolbar } from './toolbar.js';
import { unfinishedNotice } from './views.js';

const SOURCES = {
    chat: 'This story follows a chat. Edit its messages in your chat client, since each sync puts them back. Presence that you correct here is kept.',
    game: 'A game writes this story, and this page follows along as it is played.',
};
const POLL_MS = { mirrored: 2000, own: 5000 };

export default async function page({ story, params, signal, refresh }) {
    const base = url`/v1/stories/${story.id}`;
    const notices = h('div.stack.notices');
    // What the parts of the page share. `now` is the latest window's word on the whole story.
    const desk = {
        story, base, signal, refresh, viewer: params.as ?? null, now: null, writing: false,
        watchers: [],
        has: role => desk.now.models.includes(role),
        redraw: () => (signal.aborted ? refresh() : feed.reload()), // an Undo may come from another page
        chosen: () => (nameOptions(desk.people()).some(({ value }) => value === desk.viewer) ? desk.viewer : desk.now.viewer),
        people: () => desk.now.cast.map((name, at) => ({ name, id: desk.now.cast_ids[at] })),

        async viewAs(viewer) {
            const earlier = desk.viewer;
            desk.viewer = viewer || null;
            try {
                await feed.reload();
            } catch (error) {
                desk.viewer = earlier;
                throw error;
            } finally {
                if (!signal.aborted) remember({ as: desk.viewer });
                desk.watchers.forEach(watch => watch());
            }
        },

        /** Makes a change, shows it, and offers to take it back for as long as it is the latest. */
        async change(said, run, where) {
            const { result, undo } = await undoable(story, run, desk.redraw);
            await feed.reload(where);
            const words = [typeof said === 'function' ? said(result) : said, ...(result?.warnings ?? [])].filter(Boolean).join(' ');
            if (words) toast(words, { undo });
            return result ?? true;
        },
    };
    const glance = () => get(`${base}/window`, { limit: 0 });
    const feed = (desk.feed = createFeed(desk));

    let lost = await open(desk, params.at);
    let flagged;
    function flag() {
        const { unfinished, first_unfinished: first } = desk.now;
        // The latest few are nearly always being written, and their own flags say so.
        const many = unfinished > feed.rows().slice(-3).filter(row => row.unfinished.length).length;
        if (flagged === (flagged = `${lost} ${many} ${unfinished} ${first}`)) return;
        const dismiss = button('Close', () => { lost = null; flag(); }, { sign: 'close', bare: true, kind: 'quiet small' });
        fill(notices, lost && notice('warning', lost, dismiss), many && unfinishedNotice(desk));
    }
    desk.watchers.push(flag);
    flag();

    const [top, bottom] = [toolbar(desk, notices), composer(desk, SOURCES[desk.now.source])];
    const element = h('div.story-page', top, feed.element, bottom);
    element.addEventListener('shown', () => {
        feed.start(top, bottom, lost ? null : params.at);
        follow(desk, glance);
    });
    return element;
}

/** A link may name someone or something that has since gone. Gives what to say of that. */
async function open(desk, at) {
    const missing = error => {
        if (![404, 422].includes(error.status)) throw error;
        return true;
    };
    if (!(await desk.feed.load({ around: at }).then(() => false, missing))) return null;
    if (at && !(await desk.feed.load({}).then(() => false, missing))) return 'That passage is no longer in the story, so this is the end of it.';
    const asked = desk.viewer;
    desk.viewer = null;
    await desk.feed.load({});
    return `${desk.now.cast.includes(asked) ? `More than one character is called ${asked}` : `${asked} is not in this story`}, so you are seeing everything.`;
}

/** Asks only whether anything has changed, and only while the tab can be seen. */
function follow(desk, glance) {
    const resting = () => document.hidden || desk.writing || desk.feed.busy() || document.querySelector('.story-page .popover');
    async function poll() {
        try {
            // A view that fails changes nothing else, so those that are awaited are looked at again.
            const awaited = desk.has('organizer') && desk.feed.rows().some(row => row.unfinished.some(view => view.state !== 'failed' && view.by === 'model'));
            if (!resting() && (awaited || (await glance()).version !== desk.now.version) && !resting()) await desk.feed.reload({ following: true });
        } catch (error) {
            if (!('status' in error) && error.name !== 'AbortError') console.error(error);
        }
        later();
    }
    const later = () => setTimeout(() => desk.signal.aborted || poll(), POLL_MS[desk.now.source || desk.now.unfinished ? 'mirrored' : 'own']);
    later();
}
