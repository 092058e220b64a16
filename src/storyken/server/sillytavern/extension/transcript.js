// The saved chat, its cards and its lorebooks, in the shapes that the sync route takes.

import { selected_world_info, world_info } from '/scripts/world-info.js';
import { chatOptions } from './chat.js';
import { chatCharacters, context, currentCharacter, currentGroup } from './tavern.js';

const NAME_CHARACTERS = 200;
const STORY_TYPES = ['narrator', 'assistant_message'];

export const isToolCall = message => Array.isArray(message.extra?.tool_invocations);
export const isStory = message => message.kind !== 'comment';

function isNotice(message) {
    const { type, isSmallSys } = message.extra ?? {};
    return isToolCall(message) || isSmallSys || (type ? !STORY_TYPES.includes(type) : message.name === 'SillyTavern System');
}

/** The file of the card that wrote a saved message, if one did. A solo chat does not record it. */
export function cardOf(message, solo) {
    if (message.is_user || message.extra?.type === 'narrator') return undefined;
    return message.original_avatar ?? (solo && !message.force_avatar ? solo.avatar : undefined);
}

export const soloCharacter = () => (context().groupId ? undefined : currentCharacter());

/** One for each saved message, so that positions are the same on both sides. */
export function messages() {
    const { chat, name1 } = context();
    const { narrator } = chatOptions();
    const solo = soloCharacter();
    const everyone = castCharacters().map(card => card.avatar);
    return chat.map(saved => {
        const message = { text: String(saved.mes ?? '') };
        const card = cardOf(saved, solo);
        if (isNotice(saved)) return { text: '', kind: 'comment' };
        if (saved.extra?.type === 'narrator' || (card && card === narrator)) message.kind = 'narration';
        else Object.assign(message, { speaker: saved.name, card: card?.includes('/') ? undefined : card }); // a stock picture
        if (saved.is_system) message.hidden = true;
        // From the Presence extension, which lists cards and takes the player for granted.
        if (Array.isArray(saved.present) && saved.present.length) {
            const listed = saved.present.includes('presence_universal_tracker') ? everyone : saved.present;
            message.present = [...listed.filter(file => file !== narrator), name1];
        }
        return message;
    });
}

/** Everyone with a card who is a person in the story, which a narrator is not. */
export const castCharacters = () => chatCharacters().filter(card => card.avatar !== chatOptions().narrator);

export const isMuted = card => Boolean(currentGroup()?.disabled_members?.includes(card.avatar));

export function heading() {
    const { name1, chatId } = context();
    const { branchOf, continues } = chatOptions();
    const owner = (currentGroup() ?? currentCharacter()).name;
    return {
        title: (chatId.includes(owner) ? chatId : `${owner} - ${chatId}`).slice(0, NAME_CHARACTERS),
        player: name1,
        members: castCharacters().filter(card => !isMuted(card)).map(card => card.avatar),
        branch_of: branchOf,
        continues,
    };
}

export async function cardsAndLore() {
    const { chatMetadata, powerUserSettings, loadWorldInfo } = context();
    const cast = castCharacters();
    const owners = new Map();
    for (const { avatar, data } of cast) {
        const extra = world_info.charLore?.find(link => link.name === avatar.replace(/\.[^.]+$/, ''))?.extraBooks ?? [];
        for (const name of [data?.extensions?.world, ...extra]) owners.set(name, [...(owners.get(name) ?? []), avatar]);
    }
    const shared = [...selected_world_info, chatMetadata.world_info, powerUserSettings.persona_description_lorebook];
    for (const name of shared) owners.set(name, null);

    // SillyTavern uses a card's embedded book only once it is imported and linked, and then it is among the others.
    const cards = cast.map(({ avatar, name, data }) => ({
        file: avatar,
        card: { spec: 'chara_card_v2', spec_version: '2.0', data: { ...data, name, character_book: undefined } },
    }));
    const lorebooks = await Promise.all(
        [...owners].filter(([name]) => name).map(async ([name, owners]) => ({ name, owners, book: await loadWorldInfo(name) })),
    );
    return { cards, lorebooks: lorebooks.filter(({ book }) => book?.entries) };
}
