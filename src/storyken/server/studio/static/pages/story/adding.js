// Events other than lines and narration, added at the end of the story.

import { post } from '../../lib/api.js';
import { formDialog } from '../../lib/dialogs.js';
import { peopleField } from '../../lib/whom.js';

export function additions(desk) {
    const { story } = desk;
    const people = (name, label) => peopleField({ name, label, story, characters: desk.people(), groups: false });
    const kinds = [
        ['scene', 'A new scene', 'flag', 'A scene starts with only those whom you choose, or who then speak or act.', () => [
            { name: 'text', label: 'Heading' },
            { name: 'place', label: 'Place', half: true },
            { name: 'date', label: 'When', half: true, placeholder: 'Tuesday night' },
            people('present', 'Who is there'),
        ]],
        ['time', 'Time passes', 'clock', 'Whoever is away is told how long it has been when they return.', () => [
            { name: 'text', label: 'How long', placeholder: 'Two days later', required: true },
        ]],
        ['enter', 'An entrance', 'enter', 'They perceive what happens from here on.', () => [
            people('who', 'Who enters'),
            { name: 'text', label: 'Arrival note', type: 'textarea', rows: 2, hint: 'Optional. Only they and the narrator get it.' },
        ]],
        ['leave', 'An exit', 'leave', 'They miss what happens until they return.', () => [people('who', 'Who leaves')]],
        ['note', 'Direction', 'pen', 'The narrator gets this, and no character does.', () => [
            { name: 'text', label: 'Direction', type: 'textarea', rows: 3, required: true },
        ]],
    ];
    function add(kind, title, values) {
        if (values.who?.length === 0) throw new Error('Choose at least one character.');
        const given = Object.fromEntries(Object.entries(values).filter(([, value]) => value.length));
        return desk.change(`Added: ${title.toLowerCase()}.`, () => post(`${desk.base}/events`, { events: [{ kind, ...given }] }), { end: true });
    }
    return kinds.map(([kind, title, sign, text, fields]) => ({
        label: `${title}…`, sign,
        run: () => formDialog({ title, text, action: 'Add', key: `${story.id}/add/${kind}`, fields: fields(), submit: values => add(kind, title, values) }),
    }));
}
