// Where things are in the text: links to it, its words, and a control that chooses a passage.

import { get, post, url } from '../../lib/api.js';
import { fill, h } from '../../lib/dom.js';
import { said } from '../../lib/prose.js';
import { storyLink } from '../../lib/routes.js';
import { optionsOf, report } from '../../lib/widgets.js';

const AT_ONCE = 1000;

export const textLink = (story, at) => storyLink(story.id, 'manuscript', { at });
export const rewriteLink = (story, event) => storyLink(story.id, 'manuscript', { tab: 'rewrite', event });

/** An event that has left the story gives the first page. */
export const pageAt = (story, event, signal) => get(url`/v1/stories/${story.id}/page`, { event }, signal).catch(error => {
    if (event && error.status === 404) return pageAt(story, null, signal);
    throw error;
});

/** A map from the id of each of these events that is still in the story to its words and place. */
export async function excerpts(story, ids, signal) {
    const [wanted, found] = [[...new Set(ids.filter(Boolean))], new Map()];
    for (let at = 0; at < wanted.length; at += AT_ONCE) {
        const answer = await post(url`/v1/stories/${story.id}/excerpts`, { events: wanted.slice(at, at + AT_ONCE) }, { signal });
        for (const each of answer.excerpts) found.set(each.id, each);
    }
    return found;
}

/** A field of a form: a chapter, and then a passage in it. `none` words the choice of no passage. */
export const passageField = (story, { none, only = () => true, ...field }) => ({
    ...field,
    control(_, value) {
        let chosen = value ?? null;
        let latest = 0;
        const chapters = h('select', { 'aria-label': `${field.label}: chapter`, oninput: event => event.stopPropagation(), onchange: () => show(chapters.value || null, true) });
        const passages = h('select', { 'aria-label': `${field.label}: passage`, oninput: () => { chosen = passages.value || null; } });

        async function show(event, turned) {
            const turn = ++latest;
            const page = await pageAt(story, event).catch(report);
            if (!page || turn !== latest) return;
            const offered = page.passages.filter(each => each.id === chosen || only(each));
            if (turned || (!none && !chosen)) chosen = none && !event ? null : offered[0]?.id ?? null;
            fill(chapters, optionsOf([none && { value: '', label: none }, ...page.contents.map(start => ({ value: start.event, label: start.title }))].filter(Boolean)));
            const unlisted = chosen && !offered.some(each => each.id === chosen) ? [{ value: chosen, label: 'Where it is now' }] : [];
            fill(passages, optionsOf([...unlisted, ...offered.map(each => ({ value: each.id, label: said(each) }))]));
            chapters.value = none && !chosen ? '' : page.contents[page.number]?.event;
            passages.value = chosen;
            passages.hidden = !chosen;
            if (turned) passages.dispatchEvent(new Event('input', { bubbles: true }));
        }
        show(chosen, false);
        return { element: h('div.passage-field', chapters, passages), group: true, read: () => chosen };
    },
});
