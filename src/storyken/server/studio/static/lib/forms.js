// Forms that keep what was typed until it has been saved, and show an error in place.

import { draft, dropDraft, keepDraft } from './drafts.js';
import { fill, h, newId, nodes } from './dom.js';
import { notice } from './states.js';
import { button, optionsOf } from './widgets.js';

const typed = (element, read = text => text) => ({ element, read: () => read(element.value) });
const ticked = element => [...element.querySelectorAll(':checked')].map(box => box.value);

function boxes(type, { options }, chosen) {
    const name = newId();
    return h('div.options', { class: type }, options.map(option => {
        const value = option.value ?? option;
        return h('label.option', h('input', { type, name, value, checked: chosen.includes(value), disabled: option.disabled }),
            h('span', option.label ?? option, option.hint && h('small', option.hint)));
    }));
}

// Each gives { element, read }. With `group`, the element holds several controls and is labelled as a whole.
const CONTROLS = {
    text: (_, value, shared) => typed(h('input', { ...shared, type: 'text', value })),
    password: (_, value, shared) => typed(h('input', { ...shared, type: 'password', autocomplete: 'off' })),
    textarea: ({ rows = 4 }, value, shared) => typed(h('textarea', { ...shared, rows, value })),
    list: (_, value, shared) => typed(h('input', { ...shared, type: 'text', value: value?.join(', ') }), text => nodes(text.split(',').map(item => item.trim()))),
    number: ({ min, max, step }, value, shared) => typed(h('input', { ...shared, type: 'number', min, max, step, value }), text => (text === '' ? null : Number(text))),
    select: ({ options }, value, shared) => typed(h('select', { ...shared, value }, optionsOf(options))),
    checkbox(_, value, shared) {
        const element = h('input', { ...shared, type: 'checkbox', checked: Boolean(value) });
        return { element, read: () => element.checked };
    },
    choice(field, value) {
        const element = boxes('radio', field, [value]);
        return { element, group: true, read: () => ticked(element)[0] };
    },
    several(field, value) {
        const element = boxes('checkbox', field, value ?? []);
        return { element, group: true, read: () => ticked(element) };
    },
};

function laidOut(field, value) {
    const id = newId();
    const hint = field.hint && h('small', { id: `${id}-hint` }, field.hint);
    const shared = { id, required: field.required, placeholder: field.placeholder, 'aria-describedby': hint?.id };
    const control = (field.control ?? CONTROLS[field.type ?? 'text'])(field, value, shared);
    const marks = { class: [field.half && 'half', field.type === 'checkbox' && 'tick'] };
    const row = control.group
        ? h('fieldset.field', marks, h('legend', field.label), control.element, hint)
        : h('div.field', marks, h('label', { for: id }, field.label), control.element, hint);
    return { field, row, read: control.read };
}

/** Fields marked `folded` go last, under the form's `fold`, which is { label, open }. */
function folded(rows, fold) {
    const where = inside => rows.filter(({ field }) => Boolean(field.folded) === inside).map(({ row }) => row);
    return [where(false), fold && h('details.fold', { open: fold.open }, h('summary', fold.label), h('div.form', where(true)))];
}

/**
 * A field is { name, label, type, hint, required, placeholder, half, options, when(values) }. Its type is one of
 * CONTROLS, or it has a `control` of its own. `key` names the draft: start it with the story's or world's id and a
 * slash. Only fields that were changed are in a draft, and never a password. `submit(values)` may throw.
 * Once it has not, the draft is dropped and `done(result)` is called, so redraw there.
 */
export function form({ fold, key, fields, values = {}, action = 'Save', danger = false, submit, done, cancel, extra }) {
    const element = h('form.form', { onsubmit: send, oninput: changed, onkeydown: shortcut });
    const problem = h('div.problem');
    const sender = h('button.button', { type: 'submit', class: danger ? 'solid danger' : 'primary' }, action);
    let rows, original;
    const read = () => Object.fromEntries(rows.map(({ field, read: value }) => [field.name, value()]));

    function draw() {
        const kept = key && draft(key);
        const build = start => { rows = nodes(fields).map(field => laidOut(field, start[field.name])); };
        build(values);
        original = read();
        if (kept) build({ ...values, ...kept });
        const discard = button('Discard it', () => { dropDraft(key); draw(); element.querySelector('input, textarea, select')?.focus(); }, { kind: 'small' });
        fill(element, kept && notice('info', 'This is what you typed earlier. It is not saved yet.', discard), folded(rows, fold), problem,
            h('div.form-actions', extra, cancel && button('Cancel', cancel), sender));
        reveal();
    }

    function reveal() {
        const now = read();
        for (const { field, row } of rows) {
            row.hidden = field.when?.(now) === false;
            if (field.required) row.querySelector('input, textarea, select').required = !row.hidden;
        }
    }

    function changed() {
        reveal();
        if (!key) return;
        const now = read();
        const edits = rows.map(({ field }) => field).filter(({ name, type }) => type !== 'password' && JSON.stringify(now[name]) !== JSON.stringify(original[name]));
        if (edits.length) keepDraft(key, Object.fromEntries(edits.map(({ name }) => [name, now[name]])));
        else dropDraft(key);
    }

    function shortcut(event) {
        if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) element.requestSubmit();
    }

    async function send(event) {
        event.preventDefault();
        if (sender.hasAttribute('aria-busy')) return;
        sender.setAttribute('aria-busy', 'true');
        fill(problem);
        try {
            const result = await submit(read());
            if (key) dropDraft(key);
            await done?.(result);
        } catch (error) {
            if (!('status' in error) && error.constructor !== Error) console.error(error);
            fill(problem, notice('error', error.message));
            problem.scrollIntoView({ block: 'nearest' });
        } finally {
            sender.removeAttribute('aria-busy');
        }
    }

    draw();
    return Object.assign(element, { read });
}
