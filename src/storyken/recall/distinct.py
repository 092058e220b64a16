"""Keeps near-duplicates out of a list of hits."""

from storyken.recall import words
from storyken.recall.corpus import Corpus

_NEGATIONS = frozenset(words.read("not no never nobody nothing не нет 不 没")[0])
_FILLERS = frozenset(words.read("again oh well yes really still now said say told tell indeed once more um")[0])


class Distinct:
    """Refuses a passage that is nearly the same as one already taken, and adds nothing to it.

    One real new word is enough to keep it, since that may be the changed number or the "not".
    """

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._taken: list[tuple[frozenset[int], int, int]] = []

    def admit(self, passage: int) -> bool:
        corpus = self._corpus
        text = corpus.text.item(passage)
        terms = corpus.index.term_set(text)
        if not terms.isdisjoint(_FILLERS) and len(terms - _FILLERS) > 1:
            terms -= _FILLERS
        for other_terms, other_text, other in self._taken:
            if not terms <= other_terms:
                continue
            # "I did it" is another fact in another mouth.
            if corpus.voice[passage] != corpus.voice[other] and corpus.traits[passage] & words.PERSONAL:
                continue
            nearly = len(terms) >= max(2, 0.7 * len(other_terms)) and _NEGATIONS.isdisjoint(other_terms - terms)
            if nearly or text == other_text:
                return False
        self._taken.append((terms, text, passage))
        return True
