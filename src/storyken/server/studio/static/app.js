// Signs in, and shows the page that the address names.

import { get, signIn, unreachable, url, whenSignedOut } from './lib/api.js';
import { h, stylesheet } from './lib/dom.js';
import { setCast } from './lib/people.js';
import { currentRoute, onNavigation } from './lib/routes.js';
import { empty, failure, skeleton } from './lib/states.js';
import { frame, LIBRARY_PAGES, STORY_PAGES } from './frame.js';
import { signInPage } from './sign-in.js';

const { main, mark } = frame();
let leaving = new AbortController();
let shown = null;

async function storyOf(id) {
    const [story, { characters }] = await Promise.all([get(url`/v1/stories/${id}`), get(url`/v1/stories/${id}/characters`)]);
    setCast(characters);
    return { story, characters };
}

async function build(route, signal) {
    const known = (route.story ? STORY_PAGES : LIBRARY_PAGES).find(page => page.name === route.page);
    if (!known) return { view: empty({ title: 'There is no such page', action: h('a.button', { href: '#/' }, 'Go to your stories') }) };
    const folder = `studio/pages/${known.folder ?? known.name}`;
    // A browser never asks again for a module that failed, so the sheet first shows that the server is there.
    const code = stylesheet(`${folder}/page.css`).then(there => (there ? import(`../${folder}/page.js`) : Promise.reject(unreachable())));
    const [module, held] = await Promise.all([code, route.story ? storyOf(route.story) : {}]);
    return { known, story: held.story, view: await module.default({ ...route, ...held, signal, refresh: show }) };
}

/** A page that is only refreshed stays until its replacement is ready, and keeps its scroll and its focus. */
async function show() {
    leaving.abort();
    const { signal } = (leaving = new AbortController());
    const route = currentRoute();
    const moved = shown !== null && shown !== `${route.story}/${route.page}`;
    const slow = moved || shown === null ? setTimeout(() => signal.aborted || main.replaceChildren(skeleton()), 150) : null;
    main.setAttribute('aria-busy', 'true');
    const { known, story, view } = await build(route, signal).catch(error => ({ view: failure(error, show, { page: true }) }));
    clearTimeout(slow);
    if (signal.aborted) return;
    const focused = main.contains(document.activeElement) && document.activeElement;
    main.replaceChildren(view);
    main.removeAttribute('aria-busy');
    mark(route, story);
    document.title = [known?.label, story?.title, 'storyken'].filter(Boolean).join(' · ');
    shown = `${route.story}/${route.page}`;
    if (moved) scrollTo(0, 0);
    if (moved || focused) ((!moved && focused.id && document.getElementById(focused.id)) || main).focus({ preventScroll: true });
    view.dispatchEvent(new Event('shown'));
}

function signedOut(refused) {
    leaving.abort();
    main.removeAttribute('aria-busy');
    main.replaceChildren(signInPage(refused));
    mark({}, null);
}

whenSignedOut(() => signedOut(false));
onNavigation(show);
const state = signIn();
if (state === 'signed in') show();
else signedOut(state === 'refused');
