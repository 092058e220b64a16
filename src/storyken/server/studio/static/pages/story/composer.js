// Where the next line is written: who speaks, and who replies.

import { post } from '../../lib/api.js';
import { fill, h } from '../../lib/dom.js';
import { draft, dropDraft, keepDraft, keeping } from '../../lib/drafts.js';
import { needsModel } from '../../lib/model.js';
import { nameOptions } from '../../lib/people.js';
import { isPassage } from '../../lib/prose.js';
import { notice } from '../../lib/states.js';
import { button, menu, optionsOf, picker } from '../../lib/widgets.js';
import { additions } from './adding.js';
import { regenerate, writeReply } from './replying.js';

const NARRATOR = '@narrator';
const NEWCOMER = '@new';
const SOON_MS = 400;
const newEventId = () => [...crypto.getRandomValues(new Uint8Array(8))].map(byte => byte.toString(16).padStart(2, '0')).join('');

export function composer(desk, mirrored) {
    const { story, feed } = desk;
    const [key, rolesKey] = [`${story.id}/message`, `${story.id}/roles`];
    const box = keeping(key, h('textarea#message', { rows: 1, 'aria-label': 'Your message', onkeydown: typed, oninput: paint }));
    const newcomer = keeping(`${story.id}/newcomer`, h('input', { type: 'text', 'aria-label': 'Their name', placeholder: 'Their name', size: 12 }));
    const [speaking, replying] = [picker('Speaker', [], '', chosen), picker('Reply from', [], '', chosen)];
    const [speaker, replier] = [speaking.lastChild, replying.lastChild];
    const problem = h('div.problem');
    const sender = button('Send', send, { kind: 'primary' });
    const stopper = button('Stop', () => desk.writing && desk.writing(), { sign: 'stop' });
    const again = button('Regenerate the last reply', () => regenerate(desk, feed.rows().at(-1).event), { sign: 'redo', bare: true, kind: 'quiet again' });
    let cast, attempt;

    function offer(wanted) {
        cast = desk.now.cast;
        const people = nameOptions(desk.people());
        const last = feed.rows().findLast(({ event }) => event.kind === 'line' && event.speaker !== story.player)?.event.speaker;
        const pick = (select, options, ...values) => {
            fill(select, optionsOf(options));
            select.value = values.find(value => options.some(option => (option.value ?? option) === value));
        };
        pick(speaker, [...people, { value: NARRATOR, label: 'Narration' }, { value: NEWCOMER, label: 'Someone new…' }], wanted?.speaker, story.player, NARRATOR);
        pick(replier, [{ value: '', label: 'Nobody' }, ...people, { value: NARRATOR, label: 'The narrator' }],
            ...(desk.has('reply') ? [wanted?.replier, mirrored ? '' : last, people.find(({ name }) => name !== story.player)?.value, NARRATOR] : ['']));
    }

    function chosen() {
        keepDraft(rolesKey, { speaker: speaker.value, replier: desk.has('reply') ? replier.value : undefined });
        paint();
    }

    function paint() {
        if (cast.join('\n') !== desk.now.cast.join('\n')) offer({ speaker: speaker.value, replier: replier.value });
        const refocus = (desk.writing ? [sender, again] : [stopper]).includes(document.activeElement);
        const last = feed.rows().at(-1);
        again.hidden = Boolean(desk.writing || mirrored) || !desk.has('reply') || last?.position !== desk.now.events - 1 || !isPassage(last.event) || last.event.speaker === story.player;
        newcomer.hidden = speaker.value !== NEWCOMER;
        box.placeholder = speaker.value === NARRATOR ? 'Tell what happens…' : `What ${speaker.value === NEWCOMER ? 'do they' : `does ${speaker.selectedOptions[0]?.text}`} say or do?`;
        sender.textContent = !replier.value ? 'Add' : box.value.trim() ? 'Send' : 'Continue';
        [sender.hidden, stopper.hidden] = [Boolean(desk.writing), !desk.writing];
        if (refocus) (desk.writing ? stopper : box).focus({ preventScroll: true });
    }

    function typed(event) {
        const touch = matchMedia('(pointer: coarse)').matches;
        if (event.key === 'Escape' && desk.writing) desk.writing();
        if (event.key !== 'Enter' || event.shiftKey || event.isComposing || touch) return;
        event.preventDefault();
        if (!desk.writing) sender.click();
    }

    /** The text stays in the box until the story has it. Sent again, it has the same id, and so is added once. */
    async function send() {
        const text = box.value.trim();
        const who = speaker.value === NARRATOR ? null : speaker.value === NEWCOMER ? newcomer.value.trim() : speaker.value;
        fill(problem);
        if (text && who === '') return newcomer.focus();
        if (!text && !replier.value) return box.focus();
        if (attempt?.text !== text || attempt.who !== who) attempt = { text, who, id: newEventId() };
        const { id } = attempt;
        function stored() {
            if (attempt?.id !== id) return;
            attempt = null;
            if (box.value.trimStart().startsWith(text)) box.value = box.value.trimStart().slice(text.length).trimStart();
            box.value ? keepDraft(key, box.value) : dropDraft(key);
        }
        const shown = () => { stored(); return feed.reload({ end: true }); };
        const said = text && who && replier.value;
        const look = () => feed.reload({ end: true }).then(() => feed.elementOf(id) && stored(), () => {});
        // A model may take long over its first word, and the message is in the story well before that.
        const soon = said && setTimeout(() => attempt && look(), SOON_MS);
        try {
            if (said) await writeReply(desk, { character: replier.value, message: text, speaker: who, message_id: id }, shown);
            else {
                if (text) await desk.change('', () => post(`${desk.base}/events`, { events: [{ id, text, speaker: who ?? undefined }] }).then(added => (stored(), added)), { end: true });
                else await feed.reload({ end: true });
                if (replier.value) await writeReply(desk, { character: replier.value });
            }
        } catch (error) {
            if (!('status' in error) && error.name !== 'AbortError') console.error(error);
            fill(problem, notice('error', error.message, button('Close', () => fill(problem), { sign: 'close', bare: true, kind: 'quiet small' })));
        }
        clearTimeout(soon);
        if (said && attempt) await look();
        if (speaker.value === NEWCOMER && text && !attempt) {
            dropDraft(`${story.id}/newcomer`);
            newcomer.value = '';
            offer({ speaker: who, replier: replier.value });
        }
        paint();
    }

    offer(draft(rolesKey));
    paint();
    desk.watchers.push(paint);
    return h('section.composer', { 'aria-label': 'Write' }, feed.latest, problem,
        mirrored && h('small.mirrored', mirrored),
        h('div.sheet', box,
            h('div.controls',
                menu('Add a scene, time, an entrance or an exit', () => additions(desk), { sign: 'plus', bare: true }),
                h('div.row.roles', speaking, newcomer, desk.has('reply') ? replying : needsModel('Writing replies')),
                again, sender, stopper)));
}
