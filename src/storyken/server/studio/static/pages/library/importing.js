// An import: one question if the files could be a book, then its progress, then what came of it.

import { get, post, queryString } from '../../lib/api.js';
import { dialog, formDialog } from '../../lib/dialogs.js';
import { fill, h } from '../../lib/dom.js';
import { storyLink } from '../../lib/routes.js';
import { notice } from '../../lib/states.js';
import { button, toast } from '../../lib/widgets.js';
import { count, listed } from '../../lib/words.js';

const PROSE = /\.(txt|text|md|markdown|mdown|docx|epub)$/i;
const ROLE_PLAY = /\.(jsonl?|charx)$/i;
const MOST_BYTES = 256 * 2 ** 20;
const few = (names, most) => (names.length > most ? `${names.slice(0, most).join(', ')} and ${count(names.length - most, 'other')}` : listed(names));

function askAboutChapters(files) {
    return formDialog({
        title: `Import ${count(files.length, 'file')}`, text: few(files.map(({ name }) => name), 4), action: 'Import', key: 'library/book',
        values: { as: 'book', title: files[0].folder },
        fields: [
            { name: 'as', label: 'These are', type: 'choice', options: [
                { value: 'book', label: 'The chapters of one book', hint: 'They are read in the order of their names, with 2 before 10.' },
                { value: 'apart', label: 'Separate stories', hint: 'Each file becomes a story of its own.' },
            ] },
            { name: 'title', label: 'The book’s title', required: true, when: ({ as }) => as === 'book' },
        ],
        submit: ({ as, title }) => (as === 'book' ? { chapters: true, title } : {}),
    });
}

function progress(files, signal) {
    const bar = h('progress', { 'aria-label': 'Import' });
    const words = h('p', { role: 'status' }, `Reading ${few(files.map(({ name }) => name), 3)}…`);
    async function look() {
        const { imports } = await get('/v1/imports', null, signal).catch(() => ({ imports: [] }));
        const { done, total } = imports.find(({ name }) => name === files[0].name) ?? {};
        if (total) {
            Object.assign(bar, { max: total, value: done });
            words.textContent = `Saved. Making it searchable: ${Math.floor(100 * done / total)}%`;
        }
        if (!signal.aborted) setTimeout(look, 600);
    }
    setTimeout(look, 300);
    return [words, bar, h('small', 'You can close this. The import goes on.')];
}

/** Files that went into one story or world, as one entry. */
function gathered(results, files) {
    const made = Map.groupBy(results.map((result, at) => ({ ...result, from: results.length === files.length ? [files[at]] : files })), ({ story, world }) => story ?? `world ${world}`);
    return [...made.values()].map(parts => ({
        ...parts[0],
        events: parts.reduce((sum, { events }) => sum + events, 0),
        ...Object.fromEntries(['warnings', 'ignored', 'cast'].map(name => [name, [...new Set(parts.flatMap(part => part[name]))]])),
        from: parts.flatMap(({ from }) => from.map(({ name }) => name)),
    }));
}

const linkTo = ({ story, world, manuscript }) => (story ? storyLink(story, manuscript ? 'manuscript' : 'story') : `#/worlds${queryString({ world })}`);

function entry(made) {
    const { story, manuscript, events, cast, warnings, ignored } = made;
    const size = [manuscript ? `A book of ${count(manuscript.chapters, 'chapter')}` : story ? 'A story' : 'A world', story && count(events, 'event') + ' added', cast.length > 0 && `with ${few(cast, 5)}`];
    return h('li.stack',
        h('div', h('a.made', { href: linkTo(made) }, made.title), h('p', size.filter(Boolean).join(', ')), h('small', `From ${few(made.from, 4)}`)),
        warnings.length > 0 && notice('warning', warnings.map(warning => h('p', warning))),
        ignored.length > 0 && h('details.fold', h('summary', 'Ignored: settings that storyken has no use for'), h('ul', ignored.map(line => h('li', line)))));
}

async function send(files, options) {
    if (files.reduce((sum, { file }) => sum + file.size, 0) > MOST_BYTES) throw new Error('These files are over 256 MB together. Import fewer at a time.');
    const body = new FormData();
    for (const { name, file } of files) body.append('files', file, name);
    return gathered((await post('/v1/imports', body, { query: options })).results, files);
}

const outcome = (made, close) => [
    notice('good', `Imported ${made.length === 1 ? `“${made[0].title}”` : `${made.length} stories and worlds`}.`),
    h('ul.rows', made.map(entry)),
    h('div.form-actions', button('Done', () => close(), { kind: made.length > 1 && 'primary' }), made.length === 1 && h('a.button.primary', { href: linkTo(made[0]) }, 'Open it')),
];

const refusal = (error, close) => [
    notice('error', error.message),
    h('p.muted', error.status === 0 ? 'The import may not have finished. Look in your stories once the server is back.' : 'Nothing was imported: the files go in together or not at all.'),
    h('div.form-actions', button('Done', () => close(), { kind: 'primary' })),
];

export async function importFiles(files, refresh) {
    if (!files.length) return toast('There are no files in that.', { error: true });
    const couldBeBook = files.filter(({ name }) => PROSE.test(name)).length > 1 && !files.some(({ name }) => ROLE_PLAY.test(name));
    const options = couldBeBook ? await askAboutChapters(files) : {};
    if (!options) return;
    const watching = new AbortController();
    const content = h('div.stack.library-import', progress(files, watching.signal));
    let close;
    dialog({ title: 'Import' }, closer => { close = closer; return content; }).then(() => { watching.abort(); (document.getElementById('import') ?? document.body).focus(); });
    const { made, error } = await send(files, options).then(result => ({ made: result }), problem => ({ error: problem }));
    watching.abort();
    if (made && document.querySelector('main > .library')) await refresh();
    if (content.isConnected) {
        fill(content, made ? outcome(made, close) : refusal(error, close));
        content.querySelector('.primary').focus();
    } else if (error) toast(`Nothing was imported. ${error.message}`, { error: true });
    else if (made.some(({ warnings }) => warnings.length)) dialog({ title: 'Import' }, closer => h('div.stack.library-import', outcome(made, closer)));
    else toast(`Imported ${few(made.map(({ title }) => title), 3)}.`);
}
