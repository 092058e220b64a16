"""Texts that have another word for one of a message's. One word hardly shows in the meaning of a whole text."""

import numpy as np

from storyken.models.embedder import Vectors
from storyken.recall import bits, words
from storyken.recall.corpus import Texts
from storyken.recall.index import Index
from storyken.recall.query import Query
from storyken.recall.ranking import best
from storyken.recall.signals import word_matches

# Both lists are English, and model-written.
SMALL_TALK = frozenset(
    words.read(
        "hello hi hey greetings good well yes no not oh please thanks thank tell told say said know remember recall "
        "hear heard think like get go again now anything something all more one friend"
    )[0]
)
_VAGUE = SMALL_TALK.union(
    words.read(
        "goodbye bye farewell morning afternoon evening night day today tonight time see later soon take care nice "
        "lovely fine okay sure sorry really maybe never mind meet welcome find look need want way near nearby around"
    )[0]
)

_LONGEST, _MOST_SOUGHT = 6, 3  # terms; among more, something is always close by chance
_EXAMINED, _CHECKED, _CHECKED_CHARACTERS = 32, 6, 600  # the characters of all that are checked
_KEPT = 128
_CLOSE = 0.22  # a cosine, set by hand for the default embedder


def closest(texts: Texts, query: Query, sought: list[int]) -> list[int]:
    """Where the best text is for each of these terms of the query, if it is close, with any that are as good."""
    terms = np.array([at for at in sought if int(query.terms[at]) not in _VAGUE], np.intp)
    if query.vectors is None or query.own > _LONGEST or not 0 < len(terms) <= _MOST_SOUGHT:
        return []
    index, asked = texts.index, _units(query.vectors[terms])
    chosen = best(index.likeness(bits.signs(asked.sum(axis=0)), texts.text), _EXAMINED)
    blocks, firsts = word_matches(index, query, terms, texts.text[chosen], False)
    chosen = chosen[np.lexsort((chosen, -np.maximum.reduceat(blocks, firsts).max(axis=1)))[:_CHECKED]]
    sizes = np.cumsum([len(index.texts.values[number]) for number in texts.text[chosen]])
    chosen = np.sort(chosen[: max(1, int(sizes.searchsorted(_CHECKED_CHARACTERS, "right")))])
    # The stored signs are too coarse to tell a loose synonym from chance, so the last few are embedded afresh.
    closeness = np.zeros((len(chosen), len(terms)))
    for row, number in enumerate(texts.text[chosen].tolist()):
        if (exact := _exact(index, number)) is not None:
            closeness[row] = (exact @ asked.T).max(axis=0)
    found = (closeness >= np.maximum(_CLOSE, 0.9 * closeness.max(axis=0))).any(axis=1)
    return [int(at) for at in chosen[found]]


def _exact(index: Index, number: int) -> Vectors | None:
    if number not in index.exact:
        if len(index.exact) >= _KEPT:
            del index.exact[next(iter(index.exact))]
        wording = index.texts.values[number][:_CHECKED_CHARACTERS]
        pieces, telling = index.encoder.embed([wording])[0].pieces, words.read(wording)[1]
        index.exact[number] = _units(pieces[telling]) if pieces is not None and telling else None
    return index.exact[number]


def _units(vectors: Vectors) -> Vectors:
    units: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return units
