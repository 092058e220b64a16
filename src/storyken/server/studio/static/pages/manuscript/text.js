// A chapter of the text, with findings in its margin. The text never waits for them.

import { get, url } from '../../lib/api.js';
import { fill, h } from '../../lib/dom.js';
import { icon } from '../../lib/icons.js';
import { someOf } from '../../lib/lists.js';
import { editDialog } from '../../lib/passages.js';
import { tint } from '../../lib/people.js';
import { isPassage, said } from '../../lib/prose.js';
import { eventLink, navigate, storyLink } from '../../lib/routes.js';
import { failure, notice } from '../../lib/states.js';
import { changeStory } from '../../lib/undo.js';
import { badge, button, menu, picker } from '../../lib/widgets.js';
import { count } from '../../lib/words.js';
import { findingNote, kindBadge, marked } from './findings.js';
import { measured } from './measured.js';
import { pageAt, rewriteLink, textLink } from './places.js';

const LISTED = 30;
const ELSEWHERE = 3;

// A refresh after an edit keeps the scroll. Only a new address moves it.
let arrived = true;
addEventListener('hashchange', () => { arrived = true; });

async function edit({ story, refresh }, passage) {
    const event = await get(url`/v1/stories/${story.id}/events/${passage.id}`);
    if (await editDialog(story, event, { title: 'Edit the passage' }, run => changeStory(story, 'The passage is saved.', run, refresh))) await refresh();
}

function passageRow(page, passage, heading) {
    const { story, params } = page;
    const words = h('span', marked(passage.text || '* * *', []));
    const margin = h('div.margin');
    const actions = () => [
        { label: 'Edit', sign: 'pen', run: () => edit(page, passage) },
        { label: 'Rewrite', sign: 'spark', run: () => navigate(rewriteLink(story, passage.id)) },
        { label: 'Open in Story', sign: 'book', run: () => navigate(eventLink(story.id, passage.id)) },
    ];
    const body = isPassage(passage)
        ? h('p.prose', passage.speaker && [h('b.speaker', tint(passage.speaker), passage.speaker), ' '], words)
        : h(heading ? 'h2' : 'p.break', words);
    const element = h('div.passage', { id: `passage-${passage.id}`, tabindex: -1, class: params.at === passage.id && !heading && 'sought' },
        margin, body, h('div.tools', isPassage(passage) && menu(`Actions for “${said(passage, 40)}”`, actions, { sign: 'more', bare: true, kind: 'quiet small', id: `actions-${passage.id}` })));

    function annotate(findings = []) {
        if (!findings.length && !margin.hasChildNodes()) return;
        fill(words, marked(passage.text || '* * *', findings));
        fill(margin, findings.map((finding, at) => findingNote(story, finding,
            isPassage(passage) && button('Edit', () => edit(page, passage), { kind: 'small', sign: 'pen', id: `edit-${at}-${passage.id}` }),
            isPassage(passage) && h('a.button.small', { href: rewriteLink(story, passage.id) }, icon('spark'), 'Rewrite'))));
    }
    return { element, margin, annotate, id: passage.id };
}

const findingLink = (story, finding) => h('a.finding-link', { href: textLink(story, finding.event) },
    kindBadge(finding), finding.chapter !== null && h('small', `Chapter ${finding.chapter}`), h('span', finding.why));

/** Every finding of the story, as a way to it. One that shows in no passage is given in full. */
function index(story, findings) {
    const item = finding => h('li', finding.event
        ? findingLink(story, finding)
        : findingNote(story, finding, h('a.button.small', { href: storyLink(story.id, 'manuscript', { tab: 'states' }) }, 'States'), h('a.button.small', { href: storyLink(story.id, 'knowledge') }, 'Knowledge')));
    return h('details.index', h('summary', 'List every finding'), someOf(h('ul.rows'), findings, item, { first: LISTED, more: LISTED }));
}

export async function textTab(page) {
    const { story, params, signal } = page;
    const { contents, number, passages } = await pageAt(story, params.at, signal);
    const here = contents[number];
    const rows = passages.map(passage => passageRow(page, passage, passage.id === here.event && passage.kind === 'scene'));
    const verdict = h('div.row', { role: 'status' });
    const [onward, details] = [h('div.row'), h('div.stack.details')];
    const chapters = picker('Chapter', contents.map(start => ({ value: start.event, label: start.title })), here.event, event => navigate(textLink(story, event)));

    function found({ findings, passages: read, warnings }) {
        const placed = findings.filter(finding => finding.event);
        const byEvent = Map.groupBy(placed, finding => finding.event);
        for (const row of rows) row.annotate(byEvent.get(row.id));
        if (placed.length && !rows.some(row => byEvent.has(row.id))) {
            rows[0]?.margin.append(h('div.finding.elsewhere', h('p.label', 'Nothing here. Elsewhere:'), placed.slice(0, ELSEWHERE).map(finding => findingLink(story, finding))));
        }
        const errors = findings.filter(finding => finding.severity === 'error').length;
        fill(verdict, errors > 0 && badge(count(errors, 'error'), 'error'), findings.length > errors && badge(count(findings.length - errors, 'warning'), 'warning'),
            !findings.length && badge('No slips found', 'good'), h('span.muted', `in ${count(read, 'passage')}`));
        fill(onward, button('Check again', () => check(true), { sign: 'redo', bare: true, kind: 'quiet', id: 'check-again' }), byEvent.size > 0 && nextFinding([...byEvent.keys()], placed));
        fill(details, warnings.map(text => notice('warning', text)), (findings.length > 1 || findings.length > placed.length) && index(story, findings));
    }

    function nextFinding(events, placed) {
        const from = Math.max(0, rows.findIndex(row => row.id === params.at));
        const ahead = rows.slice(from).find(row => row.id !== params.at && events.includes(row.id))?.id;
        const after = events.includes(params.at) ? events[events.indexOf(params.at) + 1] : ahead ?? placed.find(finding => finding.chapter > here.chapter)?.event;
        const next = after ?? events[0];
        return button('Next finding', () => (next === params.at ? reveal() : navigate(textLink(story, next))), { kind: 'primary', id: 'next-finding' });
    }

    async function check(again = false) {
        const lint = measured(story, 'lint', { again });
        if (lint.value) return found(lint.value);
        fill(verdict, h('span.muted.checking', 'Checking the whole story…'));
        try {
            found(await lint.promise);
            if (again && document.activeElement === document.body) document.getElementById('check-again')?.focus();
        } catch (error) {
            fill(verdict, h('span.muted', 'Not checked'));
            fill(details, failure(error, () => check()));
        }
    }

    function reveal() {
        const row = rows.find(({ id }) => id === params.at);
        if (!row || params.at === here.event) return params.at && scrollTo(0, 0);
        row.element.scrollIntoView({ block: 'center' });
        if (!document.activeElement.id.match(/^(next-finding|actions-)/)) row.element.focus({ preventScroll: true });
    }

    const turn = (start, text) => (start ? h('a.button', { href: textLink(story, start.event), title: start.title }, text) : h('span'));
    check();
    return h('div.stack', { onshown() { if (arrived) reveal(); arrived = false; } },
        h('div.row.spread.toolbar', chapters, h('div.row', verdict, onward)), details,
        h('article.card.sheet', { 'aria-label': here.title }, rows.map(row => row.element)),
        contents.length > 1 && h('nav.row.spread', { 'aria-label': 'Chapters' }, turn(contents[number - 1], 'Previous'), h('small', `${number + 1} of ${contents.length}`), turn(contents[number + 1], 'Next')));
}
