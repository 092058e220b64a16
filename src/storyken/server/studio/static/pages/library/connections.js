// Where other programs reach this server.

import { h } from '../../lib/dom.js';
import { card, copyButton } from '../../lib/widgets.js';

const copyable = (label, text) => h('div.copyable', h('code', text), copyButton('Copy', text, { kind: 'quiet small', 'aria-label': `Copy ${label}` }));

export function connections() {
    const base = new URL('.', location).href;
    const elsewhere = base === 'http://127.0.0.1:7411/' ? '' : ` --url ${base.slice(0, -1)}`;
    const way = (title, text, label, value) => h('li', h('h3', title), h('p.muted', text), copyable(label, value));
    return card('Use it from other apps', {
        text: ['Their API key is the token in the link that ', h('code', 'storyken serve'), ' printed.'],
        actions: h('a', { href: 'docs', target: '_blank' }, 'API reference'),
    }, h('ul.connections',
        way('SillyTavern', 'Run this with your SillyTavern folder, then reload its page.', 'the SillyTavern command', `storyken connect sillytavern ~/SillyTavern${elsewhere}`),
        way('Any chat app', 'Its OpenAI address. Change “my-story” for each chat.', 'the proxy’s address', `${base}proxy/my-story/v1`),
        way('Games', 'The address for a game or a mod. Each save appears here as a story.', 'the address for games', `${base}game`),
        way('AI assistants', 'Add this as an MCP server, to let one read and write your stories.', 'the MCP address', `${base}mcp`)));
}
