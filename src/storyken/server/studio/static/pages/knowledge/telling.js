// How someone came to know a thing, in words.

const WAYS = { said: 'Said it', thought: 'Thought it', saw: 'Saw it', heard: 'Heard it', told: 'Was told', disclosed: 'Was told off the page', learned: 'Learned it', background: 'Knew from the start' };
const FROM = { heard: 'Heard it from', told: 'Told by', disclosed: 'Told off the page by' };

export const howKnown = ({ how, told_by: teller }) => (teller && FROM[how] ? `${FROM[how]} ${teller}` : WAYS[how]);

/** "Chapter 2: The oil store" is "Ch. 2" where there is little room. */
export const briefly = title => title.replace(/^chapter (\w+(?:-\w+)?).*$/is, 'Ch. $1');
