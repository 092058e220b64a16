"""What is being looked for: a question or a passage, and perhaps the turns before it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from storyken.models.embedder import Vectors
from storyken.recall import bits, words
from storyken.recall.encoder import UNREAD, Encoder
from storyken.recall.index import Index
from storyken.recall.words import Terms

_EARLIER_TERMS = 150
_FADING = 0.4  # each passage counts this much of the one after it, however long it is


@dataclass(slots=True)
class Query:
    """`terms` are distinct. The first `own` of them are the message's, and the rest come from earlier turns."""

    terms: Terms
    own: int
    emphasis: NDArray[np.float64]
    pairs: Terms
    meaning: Vectors | None
    vectors: Vectors | None  # one row for each term
    asks_when: bool
    unread: bool  # there is a model, and the message is in a script that it cannot read

    @property
    def mentions(self) -> list[int]:
        """The message's own terms and pairs, in which names are looked for."""
        return [*self.terms[: self.own].tolist(), *self.pairs.tolist()]


def ask(text: str, encoder: Encoder) -> Query:
    embedding = encoder.embed_query(text)
    terms, sources, _ = words.read(text)
    source = dict(zip(terms, sources, strict=True))
    return Query(
        terms=np.array(list(source), np.uint32),
        own=len(source),
        emphasis=np.ones(len(source)),
        pairs=words.pairs(np.array(terms, np.uint32)),
        meaning=embedding.parts.sum(axis=0) if len(embedding.parts) else None,
        vectors=None if embedding.pieces is None else embedding.pieces[list(source.values())],
        asks_when=words.asks_when(text),
        unread=bool(encoder.width and terms and not len(embedding.parts)),
    )


def stored(number: int, index: Index) -> Query:
    """A text of the story as the query. Its vectors are already in the index."""
    terms, encoder = index.terms([number])[:-1], index.encoder
    firsts = np.sort(np.unique(terms, return_index=True)[1])
    legible = bool(encoder.width) and not index.traits.values[number] & UNREAD
    return Query(
        terms=terms[firsts],
        own=len(firsts),
        emphasis=np.ones(len(firsts)),
        pairs=words.pairs(terms),
        meaning=bits.unpacked(index.meaning.rows([number]))[0] if legible else None,
        vectors=bits.unpacked(index.words([number])[firsts]) if legible and encoder.has_word_vectors else None,
        asks_when=words.asks_when(index.texts.values[number]),
        unread=bool(encoder.width and len(terms) and not legible),
    )


def after(query: Query, earlier: Sequence[int], index: Index) -> Query:
    """The query with the texts that came just before it, latest first. Their vectors are already in the index."""
    if not earlier:
        return query
    strength = _FADING ** np.arange(len(earlier))
    terms = index.terms(earlier)
    firsts = np.sort(np.unique(terms, return_index=True)[1])
    chosen = firsts[(terms[firsts] != words.END) & ~np.isin(terms[firsts], query.terms)][:_EARLIER_TERMS]
    sizes = index.size.values[earlier]
    emphasis = np.repeat(strength / sizes, sizes)[chosen]
    query = replace(
        query, terms=np.concatenate([query.terms, terms[chosen]]), emphasis=np.concatenate([query.emphasis, emphasis])
    )

    meanings = index.meaning.rows(earlier)
    legible = index.traits.values[earlier] & UNREAD == 0
    if query.unread or (query.meaning is None and not legible.any()):
        return query
    dimensions = meanings.shape[1] * 8 if query.meaning is None else len(query.meaning)
    meaning = _unit((strength * legible) @ bits.unpacked(meanings)[:, :dimensions])
    if query.meaning is not None:
        meaning = _unit(query.meaning) * (0.3 + 0.6 * min(query.own, 6)) + meaning
    vectors = None
    if index.encoder.has_word_vectors:
        vectors = bits.unpacked(index.words(earlier)[chosen])[:, :dimensions]
        vectors = vectors if query.vectors is None else np.concatenate([query.vectors, vectors])
    return replace(query, meaning=meaning.astype(np.float32), vectors=vectors)


def _unit(vector: Vectors) -> Vectors:
    return vector / (np.linalg.norm(vector) or 1)
