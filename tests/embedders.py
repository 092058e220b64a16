"""Stand-in embedders. They show that the plumbing works, and say nothing about the quality of recall."""

import zlib
from functools import lru_cache

import numpy as np

import storyken
from storyken.models.embedder import pieces


@lru_cache(maxsize=50_000)
def _direction(word):
    return np.random.default_rng(zlib.crc32(word.encode())).standard_normal(128, np.float32)


class HashEmbedder:
    """Gives each word a random direction of its own. Remembers what it was asked, and can be made to fail."""

    def __init__(self, name="hash"):
        self.name = name
        self.seen = []
        self.broken = False

    def embed(self, texts):
        if self.broken:
            raise storyken.EmbedderError("the stand-in embedder is switched off")
        self.seen += texts
        return [self._embed(text) for text in texts]

    def _embed(self, text):
        words = np.array([_direction(piece.casefold().strip(".,!?")) for piece in pieces(text)], np.float32)
        if not len(words):
            return storyken.Embedding(np.zeros((0, 0), np.float32))
        whole = words.mean(axis=0, keepdims=True)
        return storyken.Embedding(whole, words + whole / 2)
