"""Which of the entries that a viewer knows are called to mind: by their keys, or by meaning."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from storyken.knowledge.viewpoint import Lore, Person
from storyken.recall import bits, synonyms
from storyken.recall.corpus import Texts, terms_of_name
from storyken.recall.index import Index
from storyken.recall.keys import Keys, KeyTable
from storyken.recall.query import Query
from storyken.recall.ranking import best
from storyken.recall.signals import term_weights
from storyken.story.columns import Ints
from storyken.story.world import Character, Entry

Names = Mapping[int, Sequence[str]]  # the ids of those whom each term names

_MOST_BY_MEANING = 8
RELEVANT = 0.13  # chance gives about 0.05; an entry missed costs more than one too many

BY_SYNONYM = "meaning of a word"


class Called(NamedTuple):
    entry: Entry
    why: str


def found_by_meaning(entry: Entry) -> bool:
    return not entry.pinned and not entry.keys


def numbered(entries: Iterable[Entry], index: Index) -> Ints:
    """The index's numbers for those of these entries that are found by meaning."""
    return np.array(index.texts.numbers(entry.wording for entry in entries if found_by_meaning(entry)), np.intp)


def by_name(characters: Iterable[Character]) -> Names:
    names = defaultdict[int, list[str]](list)
    for character in characters:
        # An alias may be a secret identity, so it never calls up its bearer's sheet.
        for term in terms_of_name(character.name) if character.sheet else ():
            names[term].append(character.id)
    return names


class Listing:
    """Entries laid out for search, once for all viewers. It holds no statistics: those are each catalogue's own."""

    def __init__(self, entries: Sequence[Entry], index: Index) -> None:
        self.entries, self.index, self.keys = entries, index, KeyTable(entries)
        self.pinned = sorted((at for at, e in enumerate(entries) if e.pinned), key=lambda at: -entries[at].order)
        self.open = np.flatnonzero([found_by_meaning(entry) for entry in entries])
        self.text = numbered(entries, index)  # for each of `open`
        index.load(self.text)  # in one read, and not one for each viewer


class Catalogue:
    """The part of a listing that one viewer knows, or all of it."""

    def __init__(self, listing: Listing, lore: Lore | None = None, names: Names | None = None) -> None:
        known = lore.entries.flags if lore else np.ones(len(listing.entries), bool)
        self.index, self._entries = listing.index, listing.entries
        self.pinned = [Called(listing.entries[at], "pinned") for at in listing.pinned if known[at]]
        theirs = np.flatnonzero(known[listing.open])
        self._open, self._texts = listing.open[theirs], Texts(self.index, listing.text[theirs])
        self._keys = Keys(listing.keys, known)
        self._people = lore.people if lore else {}
        self._named = names or {}

    def keyed(self, texts: list[str]) -> list[Called]:
        """Entries with a key in one of these texts."""
        return [Called(entry, f"key: {key}") for entry, key in self._keys.met(texts)]

    def meant(self, query: Query, loosely: bool = False) -> list[Called]:
        """The entries without keys that are closest to the query, if they are close at all.

        With `loosely`, which takes longer, those that have another word for one of the message's follow.
        """
        if not len(self._open):
            return []
        if self._texts.outgrown:
            self._texts = Texts(self.index, self._texts.text)
        texts = self._texts
        which, holders, times = self.index.postings.lookup(query.terms)
        holding = texts.holding(which, holders, len(query.terms))
        rarity = texts.rarity(holding)
        most = np.log(2 * texts.count + 2)
        # Among few entries no word looks rare, and in a long message one telling word must still count.
        weight = term_weights(query, np.maximum(rarity, 0.5), most)
        weight /= np.sqrt(weight @ weight) or 1
        scores = (0.6 * texts.totals(holders, weight[which] * texts.saturated(holders, times))).astype(np.float32)
        if query.meaning is not None:
            scores += self.index.likeness(bits.signs(query.meaning), texts.text)
        top = best(scores, _MOST_BY_MEANING)
        ordered = top[np.lexsort((top, -scores[top]))]
        least = RELEVANT if query.meaning is not None else 0
        found = {at: "meaning" for at in ordered.tolist() if scores[at] > least}
        if loosely:
            unmet = [at for at in range(query.own) if not holding[at] and int(query.terms[at]) not in self._named]
            found |= dict.fromkeys(synonyms.closest(texts, query, unmet), BY_SYNONYM)
        return [Called(self._entries[self._open[at]], why) for at, why in found.items()]

    def named(self, query: Query) -> list[Person]:
        """Those whom the query names, if the viewer knows any of their sheet."""
        ids = dict.fromkeys(person for term in query.mentions for person in self._named.get(term, ()))
        return [self._people[person] for person in ids if self._people[person].sheet]
