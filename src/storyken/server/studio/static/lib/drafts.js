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

/** Keys start with their story's or world's id, so that its drafts can go when it does. */
export function dropDraftsOf(id) {
    for (const key of Object.keys(localStorage)) if (key.startsWith(name(`${id}/`))) localStorage.removeItem(key);
}
