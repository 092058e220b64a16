// Text exactly as a model gets it, to read and to copy.

import { h } from '../../lib/dom.js';
import { button, card, toast } from '../../lib/widgets.js';
import { role } from './wording.js';

export const copy = (label, text) => button(label, async () => {
    // Browsers offer the clipboard only on this machine or over https.
    if (!navigator.clipboard) return toast('This browser allows no copying from this address. Select the text instead.', { error: true });
    await navigator.clipboard.writeText(text);
    return toast('Copied.');
}, { kind: 'small' });

export const block = (label, text) => h('div.exact', h('div.row.spread', h('h3.label', label), copy('Copy', text)), h('pre', text));

export function asText({ text, prompt }) {
    const whole = text ?? prompt.map(({ content }) => content).join('\n\n');
    const about = text ? 'One string, for a completion model. The new message goes after it.' : 'The messages that were sent, one after another.';
    return card('The context as text', { text: about, actions: copy('Copy the text', whole) }, h('div.exact', h('pre', whole || 'No prompt was kept.')));
}

export const asMessages = ({ prompt }) => card('The context as messages', { text: 'As a chat model gets it.', actions: copy('Copy as JSON', JSON.stringify(prompt, null, 2)) },
    prompt.length ? prompt.map(message => block(role(message.role), message.content)) : h('p.muted', 'No prompt was kept.'));
