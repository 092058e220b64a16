// The author's controls: Disclose, Learn, Never Learn and Forget. Each is an event at the end of the story.

import { post, remove, url } from './api.js';
import { release } from './claims.js';
import { formDialog } from './dialogs.js';
import { h } from './dom.js';
import { nameOptions } from './people.js';
import { peopleField } from './whom.js';
import { toast } from './widgets.js';
import { clipped, listed } from './words.js';

const CONTROLS = {
    disclose: { label: 'Disclose', sign: 'send', said: 'Disclosed to', text: 'They are told this now, off the page. No dialogue is invented.' },
    learn: { label: 'Learn', sign: 'eye', said: 'Now known to', text: 'From now on they know this, wherever they were. Of a passage they get what a bystander would, so no whisper or thought of another.' },
    never_learn: { label: 'Never Learn', sign: 'lock', said: 'Kept from', text: 'From now on this is kept from them, even if they were there or it was disclosed. A later Learn lifts that.' },
    forget: { label: 'Forget', sign: 'hidden', said: 'Forgotten by', text: 'This leaves their memory from now on, and a gap stands in its place. Everyone else keeps it.' },
};
const KNOWABLE = new Set(['line', 'narration', 'scene', 'time', 'enter', 'leave', 'disclose']);

/** Adds a control's event and offers Undo. A claim that is disclosed is also given to them, from that event on. */
async function add(story, event, claim, said, done) {
    const { events: [{ id }], warnings } = await post(url`/v1/stories/${story.id}/events`, { events: [event] });
    const retract = () => remove(url`/v1/stories/${story.id}/events/${id}`);
    const unrelease = claim && await release(story, claim, event.who, id).catch(async error => { await retract(); throw error; });
    async function undo() {
        if (unrelease) await unrelease();
        await retract();
        await done?.();
    }
    toast(said, { undo });
    if (warnings.length) toast(warnings.join(' '), { error: true });
}

/** Opens the dialog of one control. `about` is what `controlsMenuItems` takes. */
export async function control(kind, { story, characters, event, events = event && [event.id ?? event], entry, claim, text, character }, done) {
    const { label, said, text: explained } = CONTROLS[kind];
    const tells = kind === 'disclose';
    const words = text ?? entry?.text ?? event?.text ?? '';
    const subject = entry ? { entry: entry.id ?? entry } : tells ? {} : { events };
    const shown = () => ({ element: h('blockquote.quote', clipped(words, 280)), group: true, read: () => null });
    const tellers = [{ value: '', label: 'Nobody in particular' }, ...nameOptions(characters)];
    const added = await formDialog({
        title: label, text: explained, action: label,
        key: tells && !entry ? `${story.id}/disclose/${event?.id ?? event ?? clipped(words, 40)}` : undefined,
        values: { text: words, who: [character ?? []].flat().map(one => one.name ?? one), speaker: '' },
        fields: [
            tells && !entry ? { name: 'text', label: 'What they are told', type: 'textarea', rows: 3, required: true, hint: claim && 'In these words, it also gives them the claim in the ledger.' } : words && { name: 'shown', label: entry?.title ?? 'What', control: shown },
            peopleField({ name: 'who', label: 'Who', story, characters }),
            tells && { name: 'speaker', label: 'Told by', type: 'select', options: tellers },
        ],
        submit({ who, text: told, speaker }) {
            if (!who.length) throw new Error('Choose at least one character or group.');
            const sent = { kind, who, ...subject, text: told, speaker: speaker || undefined };
            return add(story, sent, told?.trim() === words.trim() && claim, `${said} ${listed(who.map(name => name.replace(/^#/, '')))}.`, done);
        },
    });
    if (added) await done?.();
}

/**
 * `menu` items for the controls that fit. `event` and `entry` are as the API gives them, or ids, and `events` is
 * several ids. `text` is what to disclose, `claim` the id of a claim that it tells, and `character` who starts out
 * chosen. `done()` follows a change or its Undo.
 */
export function controlsMenuItems(about, done) {
    const { event, events, entry } = about;
    const knowable = event ? !event.kind || KNOWABLE.has(event.kind) : events?.length > 0;
    const fits = { disclose: true, learn: knowable || entry, never_learn: knowable || entry, forget: !entry && (knowable || event?.kind === 'learn') };
    return Object.entries(CONTROLS).filter(([kind]) => fits[kind]).map(([kind, { label, sign }]) => ({ label: `${label}…`, sign, run: () => control(kind, about, done) }));
}
