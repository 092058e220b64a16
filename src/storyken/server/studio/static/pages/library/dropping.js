// Files and folders that are dropped anywhere on the page.

import { h } from '../../lib/dom.js';
import { icon } from '../../lib/icons.js';
import { report, toast } from '../../lib/widgets.js';

const MOST_FILES = 1000;
const called = (target, method) => new Promise((resolve, reject) => target[method](resolve, reject));

async function gather(entry, into) {
    if (entry.name.startsWith('.')) return;
    if (into.length > MOST_FILES) return; // the server refuses so many, and says why
    if (entry.isFile) return void into.push({ name: entry.fullPath.slice(1), file: await called(entry, 'file') });
    const reader = entry.createReader();
    for (let batch; (batch = await called(reader, 'readEntries')).length;) for (const inner of batch) await gather(inner, into);
}

async function filesOf(transfer) {
    const entries = [...transfer.items].map(item => item.webkitGetAsEntry()).filter(Boolean);
    if (!entries.some(entry => entry.isDirectory)) return [...transfer.files].map(file => ({ name: file.name, file }));
    const files = [];
    for (const entry of entries) await gather(entry, files);
    if (entries.length > 1) return files;
    const folder = entries[0].name;
    return files.map(({ name, file }) => ({ name: name.slice(folder.length + 1), file, folder }));
}

/** Gives the veil that shows while files are held over the page. `bring` gets a list of { name, file, folder }. */
export function takeDrops(bring, kinds, signal) {
    const veil = h('div.veil', { hidden: true }, h('div', icon('upload'), h('p.empty-title', 'Drop to import'), h('p.muted', kinds)));
    const busy = () => document.querySelector('dialog[open]');
    let depth = 0;
    const on = (name, step, work) => addEventListener(name, event => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault(); // or the browser would leave the studio for the file
        depth = Math.max(0, depth + step);
        veil.hidden = !depth || Boolean(busy());
        work?.(event.dataTransfer);
    }, { signal });
    on('dragenter', 1);
    on('dragover', 0);
    on('dragleave', -1);
    on('drop', -Infinity, transfer => (busy() ? toast('Close this dialog first, then drop the files again.') : filesOf(transfer).then(bring).catch(report)));
    return veil;
}
