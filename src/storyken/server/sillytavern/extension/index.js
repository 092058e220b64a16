// Connects the parts to SillyTavern. The manifest's low loading order puts our interceptor before all others.

import { auditLatest } from './audit.js';
import { openChat, optionsSaved } from './chat.js';
import { intercept } from './intercept.js';
import { mountOptions } from './options.js';
import { mountPanel } from './panel.js';
import { watchRequests } from './requests.js';
import { afterSync, syncSoon } from './sync.js';
import { on } from './tavern.js';

globalThis.storykenIntercept = intercept;

// These are only hints to compare the transcript again. Every reply is preceded by a sync of its own.
const HINTS = [
    'MESSAGE_SENT', 'MESSAGE_RECEIVED', 'MESSAGE_UPDATED', 'MESSAGE_DELETED', 'MESSAGE_SWIPED', 'MESSAGE_SWIPE_DELETED',
    'GENERATION_ENDED', 'GROUP_WRAPPER_FINISHED', 'GROUP_UPDATED', 'CHARACTER_EDITED', 'PERSONA_CHANGED', 'CHAT_RENAMED',
    'WORLDINFO_UPDATED', 'WORLDINFO_SETTINGS_UPDATED',
];

on('CHAT_CHANGED', () => {
    openChat();
    syncSoon(0);
    return optionsSaved();
});
for (const hint of HINTS) on(hint, () => syncSoon());
afterSync(auditLatest);
watchRequests();
mountPanel();
mountOptions();
