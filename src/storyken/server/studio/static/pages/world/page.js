import { h } from '../../lib/dom.js';
import { pageHeader } from '../../lib/widgets.js';

export default async function page({ story, characters, params, signal, refresh }) {
    return h('div.page', pageHeader('World'));
}
