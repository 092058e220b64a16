"""Vectors cut to their signs. They are compared in whole numbers, so a score is the same wherever a text is stored."""

import numkong
import numpy as np
from numpy.typing import NDArray

from storyken.models.embedder import Vectors
from storyken.story.columns import Ints

Bits = NDArray[np.uint8]


def signs(vectors: Vectors) -> Bits:
    return np.packbits(vectors > 0, axis=-1)


def unpacked(bits: Bits) -> Vectors:
    return np.unpackbits(bits, axis=-1).astype(np.float32) * 2 - 1


def finer(vectors: Vectors) -> Bits:
    """Two rows of signs for each vector, the second for what the first got wrong. Queries are worth the extra bit."""
    positive, size = vectors > 0, np.abs(vectors)
    large = size * size.shape[-1] >= size.sum(axis=-1, keepdims=True)
    return np.packbits((positive, positive == large), axis=-1)


def _differences(rows: Bits, queries: Bits) -> NDArray[np.uint32]:
    return np.asarray(numkong.hammings_packed(rows, numkong.hammings_pack(queries, dtype="uint1")))


def likeness(query: Bits, rows: Bits) -> Vectors:
    """From -1 to 1, for one query against each row."""
    return 1 - _differences(rows, query[None])[:, 0].astype(np.float32) * np.float32(0.25 / rows.shape[1])


def closest(queries: Bits, rows: Bits, groups: Ints) -> Vectors:
    """For each column of `groups`, which lists rows, and each `finer` query: the likeness of its closest row."""
    _, count, width = queries.shape
    both = _differences(rows, queries.reshape(-1, width))
    distances = both[:, :count] * 2 + both[:, count:]
    nearest = distances.take(groups, axis=0).min(axis=0).astype(np.float32)
    likeness: Vectors = 1 - nearest * np.float32(1 / (12 * width))
    return likeness
