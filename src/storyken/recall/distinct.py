"""Keeps near-duplicates out of a list of hits."""

from storyken.recall import words
from storyken.recall.corpus import Corpus

_NEGATIONS = frozenset(words.read("not no never nobody nothing не нет 不 没")[0])
_FILLERS = frozenset(words.read("again oh well yes really still now said say told tell indeed once more um")[0])


class Distinct:
    """Finds the passage already taken that another only says again.

    One real new word, or the same words in another order, makes it another fact: that may be the changed number,
    the "not", or who owes whom.
    """

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._taken: list[tuple[frozenset[int], list[int], int]] = []

    def repeats(self, passage: int) -> int | None:
        """The place among those taken of the one that this repeats. If there is none, this is taken."""
        corpus = self._corpus
        terms = corpus.index.term_list(corpus.text.item(passage))
        if not _FILLERS.isdisjoint(terms) and len(meant := [term for term in terms if term not in _FILLERS]) > 1:
            terms = meant
        held = frozenset(terms)
        for place, (other_held, other_terms, other) in enumerate(self._taken):
            # A memory and the moment that it is of are both worth having.
            if not held <= other_held or (passage < corpus.first) != (other < corpus.first):
                continue
            # "I did it" is another fact in another mouth.
            if corpus.voice[passage] != corpus.voice[other] and corpus.traits[passage] & words.PERSONAL:
                continue
            rest = iter(other_terms)
            nearly = len(held) >= max(2, 0.7 * len(other_held)) and _NEGATIONS.isdisjoint(other_held - held)
            if corpus.text[passage] == corpus.text[other] or (nearly and all(term in rest for term in terms)):
                return place
        self._taken.append((held, terms, passage))
        return None

    def says_as_much(self, passage: int, place: int) -> bool:
        return self._taken[place][0].issubset(self._corpus.index.term_list(self._corpus.text.item(passage)))
