"""Vectors cut to their signs. They are compared in whole numbers, so a score is the same wherever a text is stored."""

import math
from collections.abc import Sequence

import numkong
import numpy as np
from numpy.typing import NDArray

from storyken.models.embedder import Vectors
from storyken.story.columns import Column, Ints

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


class Table:
    """Rows of signs, kept column by column in the widest words that fit: that is the fastest to scan."""

    def __init__(self, width: int) -> None:
        self._width, self._word = width, np.dtype(f"u{math.gcd(width, 8)}")
        self._column = Column(self._word, (width // self._word.itemsize,))

    def grow(self, size: int) -> None:
        self._column.grow(size)

    def put(self, numbers: Ints, rows: Bits) -> None:
        self._column.values[numbers] = rows.view(self._word)

    def extend(self, rows: Bits) -> None:
        self._column.extend(rows.view(self._word))

    def rows(self, numbers: Sequence[int]) -> Bits:
        return np.ascontiguousarray(self._column.values[numbers]).view(np.uint8)

    def likeness(self, query: Bits, numbers: Ints | slice = slice(None)) -> Vectors:
        """From -1 to 1, for the query against each of these rows."""
        rows = self._column.values[numbers]
        differences = np.bitwise_count(rows ^ query.view(self._word)).sum(axis=1, dtype=np.uint16)
        likeness: Vectors = 1 - differences * np.float32(0.25 / self._width)
        return likeness


def closest(queries: Bits, rows: Bits, groups: Ints) -> Vectors:
    """For each column of `groups`, which lists rows, and each `finer` query: the likeness of its closest row."""
    _, count, width = queries.shape
    both = np.asarray(numkong.hammings_packed(queries.reshape(-1, width), numkong.hammings_pack(rows, dtype="uint1")))
    distances = both[:count]
    distances += distances
    distances += both[count:]
    nearest: Vectors = distances.take(groups, axis=1).min(axis=1).T.astype(np.float32, order="C")
    return 1 - nearest * np.float32(1 / (12 * width))
