// A mind at a glance: personality, what matters most, mood, plans and relationships.

import { get } from '../../lib/api.js';
import { h } from '../../lib/dom.js';
import { someOf } from '../../lib/lists.js';
import { avatar, tint } from '../../lib/people.js';
import { button, card } from '../../lib/widgets.js';
import { count } from '../../lib/words.js';
import { feeling, memoryMenu, memoryRow, quotes, setStatus, statusBadge } from './memory.js';
import { editMemory } from './memory-form.js';
import { personality } from './personality.js';

const FEW = 3, SEVERAL = 8;
const TRUST = [[0.7, 'Complete trust'], [0.35, 'Trust'], [0.08, 'Starting to trust'], [-0.08, 'Neutral'], [-0.4, 'Wary'], [-0.7, 'Distrust'], [-2, 'No trust at all']];

const adder = (held, label, kind, sign = 'plus') => button(label, () => editMemory(held, { kind }), { sign, kind: 'small', id: `add-${kind}` });

function mood(held) {
    const { mood: now } = held.mind;
    return card('Mood', { actions: adder(held, now ? 'New mood' : 'Set a mood', 'mood') }, now
        ? h('div.item', h('div.item-body', now.emotion && h('p.mood', feeling(now)), h('p.prose', now.body), quotes(held, now.evidence)), memoryMenu(held, now))
        : h('p.muted', 'Nothing in particular. A mood passes as the story goes on.'));
}

function plans(held, all) {
    const closed = all.items.filter(({ status }) => status === 'done' || status === 'dropped').slice(0, FEW);
    const shown = [...held.mind.plans.toReversed(), ...closed];
    function row(plan) {
        const done = plan.status === 'done';
        const flip = () => setStatus(held, plan, done ? 'active' : 'done', done ? 'The plan is open again.' : 'The plan is done.');
        const tick = button(`Done: ${plan.body}`, flip, { sign: 'check', bare: true, kind: 'tick', id: `tick-${plan.id}`, 'aria-pressed': done, title: done ? 'Take up again' : 'Mark as done' });
        return h('li.item', { class: plan.status !== 'active' && 'idle' }, tick,
            h('div.item-body', h('p.prose', plan.body, ' ', statusBadge(plan)), plan.status === 'active' && quotes(held, plan.evidence)), memoryMenu(held, plan));
    }
    return card('Plans', { actions: adder(held, 'Add a plan', 'intention') },
        shown.length ? someOf(h('ul.rows'), shown, row, { first: SEVERAL }) : h('p.muted', 'No plans. An open plan stays on their mind until it is done or dropped.'),
        all.total > shown.length && h('a', { href: held.link('memories', { kind: 'intention' }) }, `All ${count(all.total, 'plan')}`));
}

function relationships(held) {
    function row({ person, trust, feeling: latest }) {
        const words = TRUST.find(([least]) => trust >= least)[1];
        const meter = h('div.track.trust', {
            role: 'meter', 'aria-label': `Trust in ${person}`, 'aria-valuemin': -1, 'aria-valuemax': 1, 'aria-valuenow': trust, 'aria-valuetext': words,
            class: trust < 0 && 'lost', style: { '--at': trust },
        }, h('span.fill'));
        const more = [
            { label: 'Raise or lower trust…', sign: 'sliders', run: () => editMemory(held, { kind: 'relationship', about: [person] }) },
            { label: 'Show its history', sign: 'clock', run: () => { location.hash = held.link('memories', { kind: 'relationship', query: person }); } },
        ];
        return h('li.item', tint(person), avatar(person),
            h('div.item-body', h('div.toward', h('h3', person), h('small', words), meter), h('p.prose', latest.body), quotes(held, latest.evidence)), memoryMenu(held, latest, more));
    }
    const all = held.mind.relationships.toReversed();
    return card('Relationships', { actions: adder(held, 'Add a feeling', 'relationship') },
        all.length ? someOf(h('ul.rows'), all, row, { first: SEVERAL }) : h('p.muted', 'No feelings about anyone yet. Trust rises slowly and falls fast.'));
}

function foremost(held, found) {
    return card('What matters most', { actions: found.total ? h('a.button.small', { href: held.link('memories') }, 'All memories') : adder(held, 'Add a memory', 'episode') },
        found.total ? h('ul.rows', found.items.map(memory => memoryRow(held, memory))) : h('p.muted', `No memories yet. ${held.person.name} can still recall what they saw and heard.`));
}

export async function overview(held) {
    const some = query => get(`${held.path}/memories`, query, held.signal);
    const [traits, planned, important] = await Promise.all([personality(held), some({ kind: 'intention' }), some({ kind: 'episode', status: 'active', order: 'important', limit: FEW })]);
    return h('div.columns', h('div.column', traits, foremost(held, important)), h('div.column', mood(held), plans(held, planned), relationships(held)));
}
