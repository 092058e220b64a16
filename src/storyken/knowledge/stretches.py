"""Cuts a viewpoint into the stretches that a model reads at one sitting.

A cut depends only on the views themselves. So the same story is always cut the same way, and after an edit the cuts
soon fall where they did before, which keeps what was learned from the rest.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from storyken.story.learned import fingerprint


class Size(NamedTuple):
    """In passages. It ends with a scene once it has `least`, at one passage in four from `usual`, or at `most`."""

    least: int
    usual: int
    most: int
    most_bytes: int


LESSON = Size(18, 20, 28, 21_500)  # with its instructions and answer, that fits a context of 8,192 tokens
CHAPTER = Size(68, 80, 100, 150_000)
LOOKAHEAD = 3  # a cut depends on the view that follows it, and on at most this many more


class Mark(NamedTuple):
    """What cutting needs to know of a view."""

    fingerprint: str
    nbytes: int
    is_passage: bool
    opens: bool  # a scene, or what follows an absence
    after_gap: bool
    lot: int  # a hash of its words alone, since the same people have other ids when a story is told again


@dataclass(frozen=True, eq=False)
class Stretch:
    start: int
    marks: Sequence[Mark]

    @property
    def stop(self) -> int:
        return self.start + len(self.marks)

    @cached_property
    def seal(self) -> str:
        """The same for two viewers exactly if they had the same views, with the same gaps between them."""
        first, *rest = self.marks
        return fingerprint(first.fingerprint, *(f"{mark.after_gap:d}{mark.fingerprint}" for mark in rest))

    @cached_property
    def passages(self) -> int:
        return sum(mark.is_passage for mark in self.marks)

    def first(self, count: int) -> "Stretch":
        return self if count >= len(self.marks) else Stretch(self.start, self.marks[:count])


def cut(marks: Sequence[Mark], start: int, size: Size, sleeps: set[int], away: bool) -> list[Stretch]:
    """The finished stretches from `start` on. The latest view is in none, unless they have since slept or left."""
    stretches = []
    while stop := _end(marks, start, size, sleeps, away):
        stretches.append(Stretch(start, marks[start:stop]))
        start = stop
    return stretches


def _end(marks: Sequence[Mark], start: int, size: Size, sleeps: set[int], away: bool) -> int | None:
    passages = nbytes = 0
    for index in range(start, len(marks)):
        mark = marks[index]
        if passages and (
            index in sleeps
            or passages >= size.most
            or (passages >= size.least and mark.opens)
            or (passages >= size.usual and marks[index - 1].lot % 4 == 0)
        ):
            return index
        if passages and nbytes + mark.nbytes > size.most_bytes:
            # Always cutting at the limit would let one passage more or fewer move every later cut.
            return min(range(index - min(LOOKAHEAD, passages // 4), index + 1), key=lambda at: marks[at - 1].lot)
        passages, nbytes = passages + mark.is_passage, nbytes + mark.nbytes
    return len(marks) if passages and (len(marks) in sleeps or (away and passages >= size.least)) else None
