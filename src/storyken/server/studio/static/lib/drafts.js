// Typed text is kept in the browser until it has been saved, so that no error, reload or slip loses it.

const name = key => `draft ${key}`;

export function draft(key) {
    try {
        return JSON.parse(localStorage.getItem(name(key))) ?? undefined;
    } catch {
        return undefined;
    }
}

export const dropDraft = key => localStorage.removeItem(name(key));

export function keepDraft(key, value) {
    try {
        localStorage.setItem(name(key), JSON.stringify(value));
    } catch {
        // The browser's storage is full. The text is still on the page.
    }
}

/** For a lone field, such as the message box. Call `dropDraft(key)` once its text is stored. */
export function keeping(key, field) {
    field.value = draft(key) ?? field.value;
    field.addEventListener('input', () => (field.value ? keepDraft(key, field.value) : dropDraft(key)));
    return field;
}

const SHORTEST_TELLING = 12; // fewer letters than this may be anyone's words

/** Keys start with their story's or world's id, so that its drafts can go when it does. */
export function dropDraftsOf(id, fits = () => true) {
    for (const [key, value] of Object.entries(localStorage)) if (key.startsWith(name(`${id}/`)) && fits(key, value)) localStorage.removeItem(key);
}

/** After a purge: those that are about the event, or that quote a sentence of it, as a rewrite's prompt may. */
export function dropDraftsAbout(story, { id, text }) {
    const sentences = [text, ...text.split(/[.!?…。\n"“”*]+/)].map(part => JSON.stringify(part.trim()).slice(1, -1)).filter(part => part.length >= SHORTEST_TELLING);
    dropDraftsOf(story, (key, value) => `${key}/`.includes(`/${id}/`) || sentences.some(part => key.includes(part) || value.includes(part)));
}
