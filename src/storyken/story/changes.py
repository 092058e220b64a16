"""The log's one operation. Every change to a story replaces a stretch of a list of record numbers."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

Track = Literal["events", "setting"]


class Splice(NamedTuple):
    """Put `records` in place of positions `start` up to `stop` of one of a story's two lists."""

    track: Track
    start: int
    stop: int
    records: str  # as written by `pack`


def pack(numbers: ArrayLike) -> str:
    """Write record numbers as runs, such as "1-40,52". A fork of any length is then a few bytes."""
    values = np.asarray(numbers)
    if not len(values):
        return ""
    breaks = np.flatnonzero(np.diff(values) != 1)
    runs = zip([values[0], *values[breaks + 1]], [*values[breaks], values[-1]], strict=True)
    return ",".join(f"{first}" if first == last else f"{first}-{last}" for first, last in runs)


def runs(packed: str) -> list[range]:
    ends = (run.partition("-") for run in packed.split(",") if run)
    return [range(int(first), int(last or first) + 1) for first, _, last in ends]


def unpack(packed: str) -> list[int]:
    if packed.isdigit():
        return [int(packed)]
    return [number for run in runs(packed) for number in run]


def fold(splices: Iterable[Splice]) -> dict[Track, list[int]]:
    """The two lists that these splices leave."""
    tracks: dict[Track, list[int]] = {"events": [], "setting": []}
    for track, start, stop, records in splices:
        tracks[track][start:stop] = unpack(records)
    return tracks


def shared(a: np.ndarray, b: np.ndarray) -> int:
    """How long the two lists are the same from the start."""
    size = min(len(a), len(b))
    different = np.flatnonzero(a[:size] != b[:size])
    return int(different[0]) if len(different) else size


def between(track: Track, old: ArrayLike, new: ArrayLike) -> list[Splice]:
    """The splice that turns one list into another, or none if they are the same."""
    before, after = np.asarray(old, int), np.asarray(new, int)

    head = shared(before, after)
    if head == len(before) == len(after):
        return []
    tail = shared(before[head:][::-1], after[head:][::-1])
    return [Splice(track, head, len(before) - tail, pack(after[head : len(after) - tail]))]


def rising(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Of pairs of a new position and an old one, the most that are still in their old order."""
    ends: list[int] = []
    lengths = []
    for _, was in pairs:
        lengths.append(length := bisect_left(ends, was))
        ends[length : length + 1] = [was]
    kept, wanted = [], len(ends) - 1
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == wanted:
            kept.append(pair)
            wanted -= 1
    return kept[::-1]
