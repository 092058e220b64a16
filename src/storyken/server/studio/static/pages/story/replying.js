// A reply, shown as the model writes it.

import { events } from '../../lib/api.js';
import { fill, h } from '../../lib/dom.js';
import { needsModelDialog } from '../../lib/model.js';
import { avatar, tint } from '../../lib/people.js';
import { styled } from '../../lib/prose.js';
import { toast } from '../../lib/widgets.js';

export const regenerate = (desk, event) => (desk.has('reply') ? writeReply(desk, { character: event.kind === 'line' ? event.speaker : '@narrator', replacing: event.id }) : needsModelDialog('Regenerating', 'You can still write every line yourself.'));

/** `desk.writing` stops it. `begun` is called once the message is in the story. Leaving the page lets it finish. */
export async function writeReply(desk, request, begun) {
    if (desk.writing) return toast('A reply is still being written.');
    const { feed } = desk;
    const name = request.character === '@narrator' ? null : request.character;
    const words = h('p.prose.words');
    const old = feed.elementOf(request.replacing);
    const pending = h(old ? 'li.event.pending' : 'div.event.pending', { class: name ? 'is-line' : 'is-narration' }, h('div.told', name ? tint(name) : {},
        h('div.face', name && avatar(name)),
        h('div.body', h('p.byline', h('span.speaker', name ?? 'The narrator'), h('small', { role: 'status' }, 'is writing…')), words)));
    const stopping = new AbortController();
    const announce = writing => {
        desk.writing = writing;
        desk.watchers.forEach(watch => watch());
    };

    async function stream() {
        let text = '';
        for await (const { name: kind, data } of events(`${desk.base}/reply`, { ...request, stream: true }, stopping.signal)) {
            if (!text) await begun?.();
            if (kind === 'reply') return data;
            fill(words, styled((text += data.text)));
        }
        throw Object.assign(new Error('The reply broke off, and was not kept.'), { status: 0 });
    }

    announce(() => stopping.abort());
    old ? old.after(pending) : feed.tail.append(pending);
    if (old) old.hidden = true;
    else feed.toEnd();
    // It goes in the same frame that the stored line comes, so that nothing jumps.
    const clear = () => {
        pending.remove();
        if (old) old.hidden = false;
    };
    let reply;
    const watch = () => reply && clear();
    desk.watchers.push(watch);
    try {
        if (old) return await desk.change('Written again.', async () => (reply = await stream()));
        reply = await stream();
        await feed.reload({ following: true });
        if (reply.warnings.length) toast(reply.warnings.join(' '));
    } catch (error) {
        if (error.name !== 'AbortError') throw error;
        if (stopping.signal.aborted) toast('Stopped. Nothing of the reply was kept.');
    } finally {
        clear();
        desk.watchers.splice(desk.watchers.indexOf(watch), 1);
        announce(false);
    }
}
