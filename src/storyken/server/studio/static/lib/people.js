// Each character keeps one colour on every page.

import { h } from './dom.js';

const HUES = [245, 150, 55, 310, 195, 355, 105, 275, 25, 175, 80, 225]; // red comes late, since it also means an error
let hues = new Map();

export function setCast(characters) {
    hues = new Map(characters.flatMap((character, at) => [character.name, character.id].map(key => [key, HUES[at % HUES.length]])));
}

/** Attributes for an element within which --person, --person-fill and --person-soft are this person's colours. */
export function tint(name) {
    const hue = hues.get(name) ?? HUES[[...name].reduce((sum, letter) => sum + letter.codePointAt(0), 0) % HUES.length];
    return { class: 'tinted', style: { '--hue': hue } };
}

export const avatar = name => h('span.avatar', { ...tint(name), 'aria-hidden': true }, [...name.replace(/^the /i, '')][0]?.toUpperCase());

export const personChip = (name, ...more) => h('span.chip.person', tint(name), name, more);

/** Options for a select, by id. A game may have many who are all called Guard, so those show their id too. */
export function castOptions(characters) {
    const namesakes = Map.groupBy(characters, ({ name }) => name);
    return characters.map(({ id, name }) => ({ value: id, label: namesakes.get(name).length > 1 ? `${name} (${id})` : name, name }));
}

/** The same, by name wherever that is enough, so that it reads well in an address or a message. */
export const nameOptions = characters => castOptions(characters).map(option => (option.label === option.name ? { ...option, value: option.name } : option));
