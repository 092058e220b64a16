// Builds elements. A string is always text: nothing here, or anywhere in the studio, parses HTML.

const SVG = 'http://www.w3.org/2000/svg';
const PROPERTIES = new Set(['value', 'checked', 'selected', 'indeterminate']);

export const nodes = children => [children].flat(Infinity).filter(child => child !== null && child !== undefined && child !== false && child !== '');

function build(create, selector, given) {
    const [tag, ...marks] = selector.split(/(?=[.#])/);
    const element = create(tag);
    for (const mark of marks) mark[0] === '#' ? (element.id = mark.slice(1)) : element.classList.add(mark.slice(1));
    const attributes = given[0]?.constructor === Object ? given.shift() : {};
    element.append(...nodes(given));
    for (const [name, value] of Object.entries(attributes)) {
        if (value === null || value === undefined || (value === false && !name.startsWith('aria-'))) continue;
        if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
        else if (name === 'class') element.classList.add(...nodes(value).flatMap(names => names.split(' ')));
        else if (name === 'style') for (const [key, setting] of Object.entries(value)) element.style.setProperty(key, setting);
        else if (PROPERTIES.has(name)) element[name] = value;
        else element.setAttribute(name, value === true && !name.startsWith('aria-') ? '' : value);
    }
    return element;
}

/** h('a.button#next', { href, onclick, class: [on && 'active'], style: { '--hue': 20 } }, 'text', [more]) */
export const h = (selector, ...given) => build(tag => document.createElement(tag), selector, given);
export const svg = (selector, ...given) => build(tag => document.createElementNS(SVG, tag), selector, given);
export const fill = (element, ...children) => element.replaceChildren(...nodes(children));

let serial = 0;
export const newId = () => `e${++serial}`;

const sheets = new Map();
/** Gives true once the sheet applies, so that a page never shows unstyled. One that failed is asked for again next time. */
export function stylesheet(href) {
    if (!sheets.has(href)) sheets.set(href, new Promise(done => document.head.append(h('link', { rel: 'stylesheet', href, onload: () => done(true), onerror({ target }) {
        sheets.delete(href);
        target.remove();
        done(false);
    } }))));
    return sheets.get(href);
}
