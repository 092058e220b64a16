// Keeps out of a group member's request the other features that could tell them what they missed.

import { extensionNames } from '/scripts/extensions.js';
import { context, currentGroup, settings } from './tavern.js';

// What the user wrote for this speaker or for all, and what Vector Storage takes from history that is already filtered.
const SAFE_INJECTION = /^(storyken$|2_floating_prompt$|3_vectors$|4_vectors_data_bank$|DEPTH_PROMPT|PERSONA_DESCRIPTION$|QUIET_PROMPT$|__STORY_STRING__$|customDepthWI|customWIOutlet_)/;
const SAFE_INTERCEPTORS = ['storykenIntercept', 'vectors_rearrangeChat', 'SD_ProcessTriggers'];
const SUMMARY = ['1_memory', 'The summary'];
const LAST_MESSAGE_MACROS = {
    lastMessage: () => true,
    lastUserMessage: item => item.is_user,
    lastCharMessage: item => !item.is_user && !item.is_system,
};
const COPIES_SOUGHT = 200;
const SHORTEST_COPY = 20;

const isAllowed = source => settings().allowed.includes(source);

export class Shield {
    raised = false;
    keptOut = new Map(); // from a source, which the user may allow, to its label
    #undo = [];
    #request;

    /** `request` returns the one whose prompt is being built, if any is. */
    constructor(request) {
        this.#request = request;
    }

    raise() {
        this.#separateCards();
        this.#filterMacros();
        this.#skipInterceptors();
        this.raised = true;
    }

    lower() {
        for (const undo of this.#undo.splice(0).reverse()) undo();
    }

    /** Each reads as empty. Its owner can still set it, and the latest value is there afterwards. */
    withholdInjections() {
        const prompts = context().extensionPrompts;
        for (const key of new Set([...Object.keys(prompts), SUMMARY[0]])) {
            if (SAFE_INJECTION.test(key) || isAllowed(key) || Object.getOwnPropertyDescriptor(prompts, key)?.get) continue;
            let real = prompts[key];
            const get = () => {
                if (real?.value && real.position >= 0) this.keptOut.set(key, key === SUMMARY[0] ? SUMMARY[1] : `The injection "${key}"`);
                return { ...real, value: '' };
            };
            Object.defineProperty(prompts, key, { get, set: value => (real = value), enumerable: true, configurable: true });
            this.#undo.push(() => {
                if (Object.getOwnPropertyDescriptor(prompts, key)?.get !== get) return;
                delete prompts[key];
                if (real) prompts[key] = real;
            });
        }
    }

    /** Vector Storage leaves what it found for one speaker in place for the next quiet prompt. */
    clearRetrieved() {
        const retrieved = context().extensionPrompts['3_vectors'];
        if (retrieved) retrieved.value = '';
    }

    #swap(owner, key, value) {
        const real = owner[key];
        owner[key] = value;
        this.#undo.push(() => {
            if (owner[key] === value) owner[key] = real;
        });
    }

    #separateCards() {
        const group = currentGroup();
        const mode = group.generation_mode;
        if (!mode || isAllowed('cards')) return;
        this.keptOut.set('cards', 'The other members\' cards');
        this.#swap(group, 'generation_mode', 0);
        // If the group is saved meanwhile, it is saved as the user set it.
        const toJSON = () => ({ ...group, generation_mode: group.generation_mode || mode });
        Object.defineProperty(group, 'toJSON', { value: toJSON, configurable: true });
        this.#undo.push(() => delete group.toJSON);
    }

    #filterMacros() {
        const { registry } = context().macros;
        const filter = (macro, answer) => {
            const real = macro?.handler;
            if (real) this.#swap(macro, 'handler', call => (this.#request() ? answer(this.#request(), () => real(call)) : real(call)));
        };
        for (const [name, fits] of Object.entries(LAST_MESSAGE_MACROS)) {
            filter(registry.getMacro(name), ({ shown }) => shown.findLast(fits)?.mes ?? '');
        }
        const others = registry.getAllMacros().filter(macro => macro.source?.isThirdParty);
        for (const macro of new Set([registry.getMacro('summary'), ...others].filter(Boolean))) {
            const name = `{{${macro.aliasOf ?? macro.name}}}`;
            const [source, label] = name === '{{summary}}' ? SUMMARY : [name, `The macro ${name}`];
            if (isAllowed(source)) continue;
            filter(macro, () => {
                this.keptOut.set(source, label);
                return '';
            });
        }
    }

    /** An interceptor can read the whole saved chat, and put any of it back. */
    #skipInterceptors() {
        for (const name of extensionNames) {
            const { generate_interceptor: key, display_name: title } = context().getExtensionManifest(name) ?? {};
            if (typeof globalThis[key] !== 'function' || SAFE_INTERCEPTORS.includes(key) || isAllowed(name)) continue;
            this.#swap(globalThis, key, () => void this.keptOut.set(name, `The extension "${title ?? name}"`));
        }
    }
}

/** The last resort: cuts from a finished prompt any word-for-word copy of what was withheld. Says if there was one. */
export function scrub(data, { shown, withheld, memory }) {
    const summary = isAllowed(SUMMARY[0]) ? '' : String($('#memory_contents').val() ?? '');
    const sought = [...withheld.slice(-COPIES_SOUGHT), summary].map(text => text.trim()).filter(text => text.length >= SHORTEST_COPY);
    const isKnown = text => memory.includes(text) || shown.some(item => item.mes.includes(text));
    let found = false;
    const clean = (owner, key) => {
        const value = owner[key];
        if (Array.isArray(value)) {
            for (const part of value) for (const field of ['content', 'text']) clean(part ?? {}, field);
        } else if (typeof value === 'string') {
            for (const text of sought.filter(text => value.includes(text) && !isKnown(text))) {
                owner[key] = owner[key].replaceAll(text, '');
                found = true;
            }
        }
    };
    for (const field of ['prompt', 'input', 'negative_prompt']) clean(data, field);
    return found;
}

/** What is in use and cannot be kept out. */
export function cautions() {
    const { powerUserSettings, chatMetadata } = context();
    return [
        !powerUserSettings.experimental_macro_engine
            && 'With the old macro engine, macros such as {{lastMessage}} are not filtered. Turn on the new one in User Settings.',
        Object.keys(chatMetadata.timedWorldInfo?.sticky ?? {}).length
            && 'A sticky World Info entry is active. It reaches every member, even one who missed what set it off.',
    ].filter(Boolean);
}
