// A field of a form for a list of sentences, one to a line.

import { h } from '../../lib/dom.js';

export const oneLine = text => text.replace(/\s*\n\s*/g, ' ').trim();

export const linesField = field => ({
    ...field,
    control(_, value, shared) {
        const lines = (value ?? []).map(oneLine);
        const element = h('textarea.lines', { ...shared, placeholder: 'One to a line', rows: Math.min(8, Math.max(2, lines.length + 1)), value: lines.join('\n') });
        return { element, read: () => element.value.split('\n').map(oneLine).filter(Boolean) };
    },
});
