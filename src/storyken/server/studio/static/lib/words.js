// Numbers and times, in words.

export const number = value => value.toLocaleString('en');

export const count = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;

export const listed = names => new Intl.ListFormat('en-GB').format(names);

export const clipped = (text, most) => (text.length > most ? `${text.slice(0, most - 1).trimEnd()}…` : text);

export const capital = text => text.charAt(0).toUpperCase() + text.slice(1);

const UNITS = [['year', 31_536_000], ['month', 2_592_000], ['week', 604_800], ['day', 86_400], ['hour', 3600], ['minute', 60], ['second', 1]];
const unitOf = seconds => UNITS.find(([, size]) => seconds >= size) ?? UNITS.at(-1);

export function duration(seconds) {
    const [unit, size] = unitOf(seconds);
    return count(Math.round(seconds / size), unit);
}

export function ago(timestamp) {
    const seconds = (Date.now() - new Date(timestamp)) / 1000;
    return seconds < 60 ? 'just now' : `${duration(seconds)} ago`;
}

export const dollars = cost => (cost === null || cost === undefined ? 'unpriced' : `$${cost.toFixed(cost && cost < 0.1 ? 4 : 2)}`);
