// Text exactly as a model gets it, to read and to copy.

import { h } from '../../lib/dom.js';
import { card, copyButton } from '../../lib/widgets.js';
import { role } from './wording.js';

export const block = (label, text) => h('div.exact', h('div.row.spread', h('h3.label', label), copyButton('Copy', text)), h('pre', text));

export function asText({ text, prompt }) {
    const whole = text ?? prompt.map(({ content }) => content).join('\n\n');
    const about = text ? 'One string, for a completion model. The new message goes after it.' : 'The messages that were sent, one after another.';
    return card('The context as text', { text: about, actions: copyButton('Copy the text', whole) }, h('div.exact', h('pre', whole || 'No prompt was kept.')));
}

export const asMessages = ({ prompt }) => card('The context as messages', { text: 'As a chat model gets it.', actions: copyButton('Copy as JSON', JSON.stringify(prompt, null, 2)) },
    prompt.length ? prompt.map(message => block(role(message.role), message.content)) : h('p.muted', 'No prompt was kept.'));
