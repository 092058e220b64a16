"""Vectors cut to their signs. They are compared in whole numbers, so a score is the same wherever a text is stored."""

import numkong
import numpy as np
from numpy.typing import NDArray

from storyken.models.embedder import Vectors

Bits = NDArray[np.uint8]


def signs(vectors: Vectors) -> Bits:
    return np.packbits(vectors > 0, axis=-1)


def unpacked(bits: Bits) -> Vectors:
    return np.unpackbits(bits, axis=-1).astype(np.float32) * 2 - 1


def finer(vectors: Vectors) -> Bits:
    """Two rows of signs for each vector, the second for what the first got wrong. Queries are worth the extra bit."""
    positive, size = vectors > 0, np.abs(vectors)
    large = size * size.shape[-1] > size.sum(axis=-1, keepdims=True)
    return np.packbits((positive, positive == large), axis=-1)


def _differences(queries: Bits, rows: Bits) -> NDArray[np.uint32]:
    packed = numkong.hammings_pack(rows, dtype="uint1")
    return np.asarray(numkong.hammings_packed(queries, packed))


def likeness(query: Bits, rows: Bits) -> Vectors:
    """From -1 to 1, for one query against each row."""
    packed = numkong.hammings_pack(query[None], dtype="uint1")
    differences = np.asarray(numkong.hammings_packed(rows, packed))[:, 0]
    return 1 - differences.astype(np.float32) * np.float32(0.25 / rows.shape[1])


def distances(queries: Bits, rows: Bits) -> NDArray[np.uint32]:
    """For `finer` queries against rows: 0 for the same direction, and `unrelated` on average by chance."""
    _, count, width = queries.shape
    both = _differences(queries.reshape(-1, width), rows)
    first = both[:count]
    first += first
    first += both[count:]
    return first


def unrelated(width: int) -> int:
    return 12 * width
