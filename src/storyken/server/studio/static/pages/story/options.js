// The story's own options, and what is done with it as a whole.

import { download, patch, remove } from '../../lib/api.js';
import { confirmed, formDialog } from '../../lib/dialogs.js';
import { dropDraftsOf } from '../../lib/drafts.js';
import { h } from '../../lib/dom.js';
import { needsModel } from '../../lib/model.js';
import { navigate } from '../../lib/routes.js';
import { toast } from '../../lib/widgets.js';
import { fork } from './history.js';
import { place } from './presence.js';

const EFFORTS = [
    { value: 'off', label: 'Off', hint: 'Characters learn only when you ask. No requests.' },
    { value: 'minimal', label: 'Minimal', hint: 'Characters form memories. One request for each character, every 18 to 28 passages that they perceive.' },
    { value: 'balanced', label: 'Balanced', hint: 'Also keeps summaries, and repairs a bad answer once. About 30 to 60 requests in all for 200 messages among three characters.' },
    { value: 'thorough', label: 'Thorough', hint: 'Also has the model sift what is recalled. Up to one more request for each reply, which waits for it.' },
];

async function options(desk) {
    const { story } = desk;
    const modelled = desk.has('organizer');
    const values = { title: story.title, player: story.player ?? '', mode: story.mode, effort: story.effort };
    const modes = [
        { value: 'standard', label: 'Standard', hint: 'Rules keep thoughts, whispers and missed scenes from each character. No requests.' },
        { value: 'perspectives', label: 'Perspectives', disabled: !modelled, hint: 'The model also takes out what each could not perceive, such as a hidden object. One request for each new passage, and replies wait for it.' },
    ];
    const saved = await formDialog({
        title: 'Story options', wide: true, key: `${story.id}/options`, values,
        fields: [
            { name: 'title', label: 'Title', required: true, half: true },
            { name: 'player', label: 'You play', type: 'select', half: true, options: [{ value: '', label: 'Nobody' }, ...desk.now.cast] },
            { name: 'mode', label: 'Mode: how each character’s view is made', type: 'choice', half: true, options: modes, hint: modelled ? 'Earlier passages keep the views that they have.' : needsModel('Perspectives') },
            { name: 'effort', label: 'Effort: how much the model does unasked', type: 'choice', half: true, options: EFFORTS, hint: modelled ? 'A long story is learned in full, unless this is off.' : 'This takes effect once a model is set up.' },
        ],
        submit: chosen => patch(desk.base, Object.fromEntries(Object.entries(chosen).filter(([name, value]) => value !== values[name]).map(([name, value]) => [name, value || null]))),
    });
    if (!saved) return;
    await desk.refresh();
    toast('The options are saved.');
}

async function erase({ story, base }) {
    const text = `“${story.title}” will be erased with its history and checkpoints. Its forks are kept. This cannot be undone, so export it first if you may want it.`;
    if (!(await confirmed({ title: 'Delete this story?', action: 'Delete the story', text }, () => remove(base)))) return;
    dropDraftsOf(story.id);
    navigate('#/');
}

const analyze = desk => formDialog({
    title: 'Analyze presence', action: 'Analyze', fields: [], submit: () => desk.has('organizer') ? place(desk, {}) : Promise.reject(new Error('No model is set up.')),
    text: ['The model reads the latest 40 passages, and places people where the rules were unsure. It takes a few requests, leaves what you stated alone, and can be undone.',
        !desk.has('organizer') && [h('br'), needsModel('This')]],
});

export const storyItems = desk => [
    { label: 'Title, player, mode and effort…', sign: 'sliders', run: () => options(desk) },
    { label: 'Analyze presence…', sign: 'spark', run: () => analyze(desk) },
    { label: 'Fork…', sign: 'fork', run: () => fork(desk) },
    desk.now.events > 0 && { label: 'Go to the beginning', sign: 'book', run: () => desk.feed.load({ start: 0 }, { settle: () => scrollTo(0, 0) }) },
    { label: 'Export', sign: 'download', run: () => download(`${desk.base}/export`, `${desk.story.title}.json`) },
    { label: 'Delete the story…', sign: 'trash', danger: true, run: () => erase(desk) },
];
