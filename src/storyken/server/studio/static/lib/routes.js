// Addresses: #/stories, #/worlds?world=ID, #/stories/ID/PAGE?name=value. All that a page shows follows from its address.

import { queryString } from './api.js';

export function currentRoute() {
    const [path, query] = location.hash.slice(1).split(/\?(.*)/s);
    const [first = 'stories', story, page = 'story'] = path.split('/').filter(Boolean).map(decoded);
    const params = Object.fromEntries(new URLSearchParams(query));
    return first === 'stories' && story ? { story, page, params } : { story: null, page: first, params };
}

function decoded(part) {
    try {
        return decodeURIComponent(part);
    } catch {
        return part;
    }
}

export const storyLink = (story, page = 'story', params) => `#/stories/${encodeURIComponent(story)}/${page}${queryString(params)}`;

/** The Story page, scrolled to an event, and perhaps as one character has it. */
export const eventLink = (story, event, as) => storyLink(story, 'story', { at: event, as });

/** This page, with some parameters changed. Null takes one away. */
export const linkWith = params => `${location.hash.split('?')[0] || '#/'}${queryString({ ...currentRoute().params, ...params })}`;

export const navigate = link => { location.hash = link; };

/** Notes in the address a change that the page has shown by itself. */
export const remember = params => history.replaceState(null, '', linkWith(params));

export const onNavigation = handler => addEventListener('hashchange', handler);
