// What stays around every page: the name, the navigation and the theme.

import { h } from './lib/dom.js';
import { icon } from './lib/icons.js';
import { storyLink } from './lib/routes.js';

export const STORY_PAGES = [
    { name: 'story', label: 'Story', icon: 'book' },
    { name: 'knowledge', label: 'Knowledge', icon: 'eye' },
    { name: 'mind', label: 'Mind', icon: 'spark' },
    { name: 'manuscript', label: 'Manuscript', icon: 'pen' },
    { name: 'world', label: 'World', icon: 'globe' },
    { name: 'inspect', label: 'Inspect', icon: 'search' },
];
export const LIBRARY_PAGES = [
    { name: 'stories', label: 'Stories', icon: 'shelf', folder: 'library' },
    { name: 'worlds', label: 'Worlds', icon: 'globe', folder: 'world' },
    { name: 'settings', label: 'Models', icon: 'plug' },
];

const isDark = () => ({ dark: true, light: false })[document.documentElement.dataset.theme] ?? matchMedia('(prefers-color-scheme: dark)').matches;

function themeSwitch() {
    const control = h('button.nav-link.theme', { type: 'button', onclick: flip });
    const paint = () => control.replaceChildren(icon(isDark() ? 'sun' : 'moon'), h('span', isDark() ? 'Light theme' : 'Dark theme'));
    function flip() {
        localStorage.setItem('theme', (document.documentElement.dataset.theme = isDark() ? 'light' : 'dark'));
        paint();
    }
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', paint);
    paint();
    return control;
}

const link = (page, href, current) => h('a.nav-link', { href, 'aria-current': current ? 'page' : null }, icon(page.icon), h('span', page.label));

export function frame() {
    const main = h('main#main', { tabindex: -1 });
    const title = h('p.story-title');
    const ofStory = h('nav.story-nav', { 'aria-label': 'This story' });
    const ofLibrary = h('nav.library-nav', { 'aria-label': 'Library' });
    const skip = h('button.skip', { type: 'button', onclick: () => main.focus() }, 'Skip to the page');
    const brand = h('a.brand', { href: '#/', 'aria-label': 'storyken' }, h('img', { src: 'studio/icon.svg', alt: '', width: 26, height: 26 }), h('span', 'storyken'));
    document.body.append(h('header.sidebar', skip, brand, title, ofStory, ofLibrary, themeSwitch()), main);

    function mark(route, story) {
        title.textContent = title.title = story?.title ?? '';
        title.hidden = ofStory.hidden = !story;
        document.body.classList.toggle('in-story', Boolean(story));
        ofStory.replaceChildren(...(story ? STORY_PAGES.map(page => link(page, storyLink(story.id, page.name), page.name === route.page)) : []));
        ofLibrary.replaceChildren(...LIBRARY_PAGES.map(page => link(page, `#/${page.name}`, !route.story && page.name === route.page)));
    }
    mark({}, null);
    return { main, mark };
}
