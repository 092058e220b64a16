// What a browser sees until it has followed the server's link.

import { h } from './lib/dom.js';
import { form } from './lib/forms.js';
import { notice } from './lib/states.js';

export function signInPage(refused) {
    const submit = ({ token }) => location.assign(`./?token=${encodeURIComponent(decodeURIComponent(token.trim().split('token=').at(-1)))}`);
    return h('div.page.narrow',
        h('div.card.stack',
            h('h1', 'Open the studio with its link'),
            refused && notice('error', 'That is not this server’s token.'),
            h('p.muted', h('code', 'storyken serve'), ' prints a link when it starts. Open it, or paste it here.'),
            form({ fields: [{ name: 'token', label: 'Link or token', type: 'password', required: true }], action: 'Sign in', submit })));
}
