// Small ways into SillyTavern, and the extension's own settings there.

export const context = () => SillyTavern.getContext();

/** `how` may also be `makeFirst` or `makeLast`. */
export function on(event, listener, how = 'on') {
    const { eventSource, eventTypes } = context();
    eventSource[how](eventTypes[event], listener);
}

export function currentGroup() {
    const { groups, groupId } = context();
    return groupId ? groups.find(group => group.id == groupId) : undefined;
}

/** In a group, the member who is about to speak. */
export function currentCharacter() {
    const { characters, characterId } = context();
    return characters[characterId];
}

/** The cards of everyone in the chat, muted or not. */
export function chatCharacters() {
    const { characters } = context();
    const members = currentGroup()?.members.map(file => characters.find(card => card.avatar === file));
    return [...new Set(members ?? [currentCharacter()])].filter(Boolean);
}

export function settings() {
    const defaults = { url: '', token: '', budget: 1500, allowed: [], outgrown: [] };
    const kept = (context().extensionSettings.storyken ??= {});
    for (const [key, value] of Object.entries(defaults)) kept[key] ??= value;
    return kept;
}

export function saveSettings(changes) {
    Object.assign(settings(), changes);
    context().saveSettingsDebounced();
}

export function toast(level, text) {
    toastr[level](text, 'storyken', { escapeHtml: true, preventDuplicates: true, timeOut: 8000 });
}
