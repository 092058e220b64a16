"""Which of the entries that a viewer knows are called to mind: by their keys, or by meaning."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from storyken.knowledge.viewpoint import Lore, Person
from storyken.recall import bits
from storyken.recall.corpus import Texts, name_terms
from storyken.recall.index import Index
from storyken.recall.keys import Keys
from storyken.recall.query import Query
from storyken.recall.ranking import best
from storyken.recall.signals import term_weights
from storyken.story.columns import Ints
from storyken.story.world import Entry

_MOST_BY_MEANING = 8
_RELEVANT = 0.13  # chance gives about 0.05; an entry missed costs more than one too many


class Called(NamedTuple):
    entry: Entry
    why: str


def found_by_meaning(entry: Entry) -> bool:
    return not entry.pinned and not entry.keys


def numbered(entries: Iterable[Entry], index: Index) -> Ints:
    """The index's numbers for those of these entries that are found by meaning."""
    return np.array(index.texts.numbers(entry.wording for entry in entries if found_by_meaning(entry)), np.intp)


class Catalogue:
    """A viewer's lore, laid out for search."""

    def __init__(self, lore: Lore, index: Index) -> None:
        self.lore, self.index = lore, index
        pinned = sorted((entry for entry in lore.entries if entry.pinned), key=lambda entry: -entry.order)
        self.pinned = [Called(entry, "pinned") for entry in pinned]
        self._open = [entry for entry in lore.entries if found_by_meaning(entry)]
        self._texts = Texts(index, numbered(self._open, index))
        self._keys = Keys([entry for entry in lore.entries if entry.keys and not entry.pinned])
        self._people: defaultdict[int, list[Person]] = defaultdict(list)
        for person in lore.people.values():
            # An alias may be a secret identity, so it never calls up its bearer's sheet.
            for term in name_terms(person, aliases=False) if person.sheet else ():
                self._people[term].append(person)

    def keyed(self, texts: list[str]) -> list[Called]:
        """Entries with a key in one of these texts."""
        return [Called(entry, f"key: {key}") for entry, key in self._keys.met(texts)]

    def meant(self, query: Query) -> list[Called]:
        """The entries without keys that are closest to the query, if they are close at all."""
        if not self._open:
            return []
        if self._texts.outgrown:
            self._texts = Texts(self.index, self._texts.text)
        texts = self._texts
        which, holders, times = self.index.postings.lookup(query.terms)
        rarity = texts.rarity(texts.holding(which, holders, len(query.terms)))
        most = np.log(2 * texts.count + 2)
        # Among few entries no word looks rare, and in a long message one telling word must still count.
        weight = term_weights(query, np.maximum(rarity, 0.5), most)
        weight /= np.sqrt(weight @ weight) or 1
        scores = (0.6 * texts.totals(holders, weight[which] * texts.saturated(holders, times))).astype(np.float32)
        if query.meaning is not None:
            scores += self.index.likeness(bits.signs(query.meaning), texts.text)
        top = best(scores, _MOST_BY_MEANING)
        ordered = top[np.lexsort((top, -scores[top]))]
        least = _RELEVANT if query.meaning is not None else 0
        return [Called(self._open[position], "meaning") for position in ordered if scores[position] > least]

    def named(self, query: Query) -> list[Person]:
        people = {person.id: person for term in query.mentions for person in self._people.get(term, ())}
        return list(people.values())
