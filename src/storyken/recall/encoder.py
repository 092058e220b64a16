"""Turns texts into what the index stores, and keeps recall going when the embedder fails."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from storyken.errors import EmbedderError
from storyken.models.embedder import Embedder, Embedding
from storyken.recall import bits, words
from storyken.store.encodings import Encoding, digest

T = TypeVar("T")

UNREAD = 128  # the trait of a text that has no vectors

_RETRY_SECONDS = 30
_QUERIES_KEPT, _LONGEST_KEPT = 8, 4000
_NOTHING = Embedding(np.zeros((0, 0), np.float32))
_log = logging.getLogger("storyken")


class Encoder:
    """One embedder, or none for keywords alone."""

    def __init__(self, embedder: Embedder | None) -> None:
        self._embedder = embedder
        self._asked = deque[tuple[bytes, Embedding]](maxlen=_QUERIES_KEPT)
        probe = embedder.embed(["a story"])[0] if embedder else _NOTHING
        self._dimensions = probe.parts.shape[1]
        self.width = -(-self._dimensions // 8)
        self.has_word_vectors = probe.pieces is not None
        self.name = f"{words.VERSION}:{embedder.name}:{self._dimensions}" if embedder else words.VERSION

    def embed(self, texts: Sequence[str]) -> list[Embedding]:
        if self._embedder is None:
            return [_NOTHING] * len(texts)
        embeddings = self._embedder.embed(texts)
        if any(len(e.parts) and e.parts.shape[1] != self._dimensions for e in embeddings):
            raise EmbedderError("the model behind the embedder has changed")
        return embeddings

    def embed_query(self, text: str) -> Embedding:
        """A message is often asked about again, and then added to the story, so the latest few are kept."""
        (embedding,) = self._reusing([text])
        if len(text) <= _LONGEST_KEPT:
            self._asked.append((digest(text), embedding))
        return embedding

    def encode(self, texts: Sequence[str]) -> list[Encoding]:
        return list(map(_encoding, texts, self._reusing(texts)))

    def _reusing(self, texts: Sequence[str]) -> list[Embedding]:
        asked = dict(self._asked.copy())
        kept = [asked.get(digest(text)) for text in texts]
        others = [text for text, embedding in zip(texts, kept, strict=True) if embedding is None]
        fresh = iter(self.embed(others) if others else ())
        return [embedding or next(fresh) for embedding in kept]


def _encoding(text: str, embedding: Embedding) -> Encoding:
    terms, sources, traits = words.read(text)
    meaning, word_signs = bits.signs(embedding.parts), b""
    if embedding.pieces is not None:
        # The closing term stands for the text as a whole.
        word_signs = bits.signs(embedding.pieces)[sources].tobytes() + meaning[0].tobytes()
    traits |= 0 if len(meaning) else UNREAD
    return Encoding(traits, np.array([*terms, words.END], "<u4").tobytes(), meaning.tobytes(), word_signs)


KEYWORDS = Encoder(None)


class Encoders:
    """Loads the embedder when first needed. After a failure, work goes by keywords for a while and says so."""

    def __init__(self, load: Callable[[], Embedder | None]) -> None:
        self._load = load
        self._lock = threading.Lock()
        self._embedder: Embedder | None = None
        self._encoder: Encoder | None = None
        self._problem, self._retry_at = "", 0.0

    def run(self, work: Callable[[Encoder, list[str]], T]) -> T:
        """Do the work with the best encoder that functions. It is handed a warning if that is not the best."""
        if time.monotonic() >= self._retry_at:
            try:
                return work(self._encoder or self._ready(), [])
            except EmbedderError as error:
                self._problem = f"Recall is going by keywords alone, because {error}."
                self._encoder, self._retry_at = None, time.monotonic() + _RETRY_SECONDS
                _log.warning(self._problem)
        return work(KEYWORDS, [self._problem])

    def _ready(self) -> Encoder:
        with self._lock:
            if self._encoder is None:
                self._embedder = self._embedder or self._load()
                self._encoder = Encoder(self._embedder)
            return self._encoder
