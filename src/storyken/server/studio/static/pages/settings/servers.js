// The servers and providers that can be picked, and the fields that describe one model.

import { h } from '../../lib/dom.js';

// One with a `prefix` has its own address, which storyken knows.
const SERVERS = [
    { value: 'ollama', label: 'Ollama', url: 'http://localhost:11434/v1' },
    { value: 'lm-studio', label: 'LM Studio', url: 'http://localhost:1234/v1' },
    { value: 'llama-cpp', label: 'llama.cpp', url: 'http://localhost:8080/v1' },
    { value: 'koboldcpp', label: 'KoboldCpp', url: 'http://localhost:5001/v1' },
    { value: 'tabby', label: 'TabbyAPI', url: 'http://localhost:5000/v1' },
    { value: 'openrouter', label: 'OpenRouter', url: 'https://openrouter.ai/api/v1' },
    { value: 'openai', label: 'OpenAI', prefix: 'openai:' },
    { value: 'anthropic', label: 'Anthropic', prefix: 'anthropic:' },
    { value: 'gemini', label: 'Gemini', prefix: 'gemini:' },
    { value: 'other', label: 'Another OpenAI-compatible server', url: '' },
];
const FOR_A_ROLE = [{ value: '', label: 'The main model' }, { value: 'beside', label: 'Another model at the same server' }];

const server = value => SERVERS.find(one => one.value === value);
const providerOf = name => SERVERS.find(({ prefix }) => prefix && name?.startsWith(prefix));

/** A saved model, as the form's values. */
export function valuesOf(slot, saved, main) {
    const provider = !saved?.url && providerOf(saved?.name);
    const beside = slot !== 'model' && saved && !saved.url && !saved.has_key && providerOf(saved.name) === providerOf(main?.name);
    const chosen = !saved ? slot === 'model' && SERVERS[0] : provider || SERVERS.find(({ url }) => url === saved.url) || server('other');
    return {
        [`${slot}.server`]: beside ? 'beside' : chosen.value ?? '',
        [`${slot}.url`]: saved?.url ?? chosen.url,
        [`${slot}.name`]: provider ? saved.name.slice(provider.prefix.length) : saved?.name,
    };
}

/** The form's values, as the API takes a model. With no key, the server keeps the saved one for the same address. */
export function choiceOf(slot, values, main) {
    const [picked, url, name, key, forget] = ['server', 'url', 'name', 'key', 'forget'].map(part => values[`${slot}.${part}`]);
    if (!picked || (slot === 'model' && !name.trim())) return null;
    if (!name.trim()) throw new Error('Under Advanced, a job has a server and no model name.');
    const prefix = (picked === 'beside' ? providerOf(main?.name) : server(picked))?.prefix ?? '';
    const named = name.trim().startsWith(prefix) ? name.trim() : prefix + name.trim();
    if (picked === 'beside') return { name: named, key: '' };
    return { name: named, url: prefix ? null : url, key: key || (forget ? '' : undefined) };
}

export function fieldsOf(slot, saved, { label, hint, whose, required = false }) {
    const folded = slot !== 'model';
    const at = values => server(values[`${slot}.server`]);
    const inputs = {};
    const held = (part, type) => (_, value, shared) => {
        const element = (inputs[part] = h('input', { ...shared, type, value, autocomplete: type === 'password' ? 'new-password' : 'off', spellcheck: 'false', autocapitalize: 'off' }));
        return { element, read: () => element.value };
    };
    function picker(_, value, shared) {
        function oninput() {
            inputs.url.value = server(element.value)?.url ?? '';
            inputs.key.value = ''; // it was typed for the other server
        }
        const options = [...(folded ? FOR_A_ROLE : []), ...SERVERS].map(one => h('option', { value: one.value }, one.label));
        const element = h('select', { ...shared, value, oninput }, options);
        return { element, read: () => element.value };
    }
    const named = word => (whose ? `${whose} ${word.toLowerCase()}` : word);
    return [
        { name: `${slot}.server`, label, hint, control: picker, half: !folded },
        { name: `${slot}.url`, label: named('Address'), control: held('url', 'text'), half: true, required, placeholder: 'http://localhost:8080/v1', when: values => at(values)?.url !== undefined },
        { name: `${slot}.name`, label: named('Model name'), control: held('name', 'text'), half: true, required, hint: 'Just as the server or provider lists it.', when: values => Boolean(values[`${slot}.server`]) },
        {
            name: `${slot}.key`, label: named('Key'), type: 'password', control: held('key', 'password'), half: true, when: values => Boolean(at(values)),
            placeholder: saved?.has_key ? 'Saved' : null,
            hint: saved?.has_key ? 'Leave it empty to keep it. A new address needs the key again.' : 'A server on your own machine seldom needs one.',
        },
        saved?.has_key && { name: `${slot}.forget`, label: `Forget the saved ${named('Key').toLowerCase()}`, type: 'checkbox', when: values => at(values)?.url !== undefined },
    ].filter(Boolean).map(field => ({ ...field, folded }));
}
