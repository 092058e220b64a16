// The drawer under Extensions: options for this chat, and for the connection.

import { chatOptions, currentChat, saveChatOptions, update, watch } from './chat.js';
import { continueFrom, isNew } from './corrections.js';
import { attempt, button, checkbox, element } from './elements.js';
import { call, connection } from './server.js';
import { syncSoon } from './sync.js';
import { chatCharacters, saveSettings, settings } from './tavern.js';

const forChat = element('div', 'storyken-fields');
let drawn;

export function mountOptions() {
    const address = setting('url', { type: 'url' }, value => value.trim());
    connection().then(({ url }) => (address.placeholder = url));
    document.querySelector('#extensions_settings2').append(element('div', { id: 'storyken-options', className: 'inline-drawer' },
        element('div', 'inline-drawer-toggle inline-drawer-header',
            element('b', '', 'storyken'), element('div', 'inline-drawer-icon fa-solid fa-circle-chevron-down down')),
        element('div', 'inline-drawer-content', forChat, element('div', 'storyken-fields',
            element('h4', '', 'All chats'),
            field('Most tokens of memory', setting('budget', { type: 'number', min: 200, step: 100 }, value => Number(value) || 1500)),
            field('Server address', address),
            field('Token', setting('token', { type: 'password', autocomplete: 'off', placeholder: 'As installed' }, value => value.trim()))))));
    watch(draw);
}

const field = (label, input) => element('label', '', element('span', '', label), input);

function setting(name, properties, parse) {
    const onchange = ({ target }) => {
        saveSettings({ [name]: parse(target.value) });
        syncSoon(0);
    };
    return element('input', { className: 'text_pole', name: `storyken-${name}`, value: settings()[name], onchange, ...properties });
}

function choice(name, choices, chosen, action) {
    const options = choices.map(([value, label]) => element('option', { value, selected: value === chosen }, label));
    return element('select', { className: 'text_pole', name: `storyken-${name}`, onchange: attempt(({ value }) => action(value)) }, options);
}

function draw() {
    const chat = currentChat();
    const cards = chat ? chatCharacters().map(card => [card.avatar, card.name]) : [];
    // Drawing again would close a list that the user has open.
    const state = JSON.stringify([chat?.story, chat?.file, Boolean(chat?.synced), cards, isNew(), settings().allowed]);
    if (state === drawn) return;
    drawn = state;
    forChat.replaceChildren(...[chat && chatFields(chat, cards), allowed()].flat().filter(Boolean));
}

function chatFields(chat, cards) {
    const { off, narrator, mutingExits } = chatOptions();
    const save = changes => {
        saveChatOptions(changes);
        update(chat);
        syncSoon(0);
    };
    return [
        element('h4', '', 'This chat'),
        checkbox('Use storyken', !off, value => save({ off: !value })),
        chat.groupId && checkbox('Muting a member makes them leave', mutingExits, value => save({ mutingExits: value, muted: [] })),
        field('Narrator', choice('narrator', [['', 'None'], ...cards], narrator, value => save({ narrator: value || undefined }))),
        chat.synced && isNew() && field('Continue from', earlierStories(chat)),
    ];
}

function earlierStories(chat) {
    const select = choice('continues', [['', 'Nothing: start clean']], '', story => continueFrom(chat, story));
    call('GET', 'stories').then(({ stories }) => {
        for (const { id, title } of stories.filter(story => story.id !== chat.story)) {
            select.append(element('option', { value: id, selected: id === chatOptions().continues }, title || id));
        }
    }, () => {}); // the panel says when the server is down
    return select;
}

function allowed() {
    const { allowed } = settings();
    const keepOut = () => {
        saveSettings({ allowed: [] });
        update(currentChat());
    };
    return allowed.length ? [element('small', '', `Let into group requests: ${allowed.join(', ')}`), button('Keep them out again', keepOut)] : [];
}
