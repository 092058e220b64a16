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


class Mark(NamedTuple):
    """What cutting needs to know of a view."""

    fingerprint: str
    nbytes: int
    is_passage: bool
    opens: bool  # a scene, or what follows an absence
    after_gap: bool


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
    stretches, passages, nbytes = [], 0, 0
    for index in range(start, len(marks) + 1):
        if index == len(marks):
            ends = away and passages >= size.least
        else:
            ends = (
                passages >= size.most
                or nbytes + marks[index].nbytes > size.most_bytes
                or (passages >= size.least and marks[index].opens)
                or (passages >= size.usual and marks[index - 1].fingerprint[0] in "0123")
            )
        if passages and (ends or index in sleeps):
            stretches.append(Stretch(start, marks[start:index]))
            start, passages, nbytes = index, 0, 0
        if index < len(marks):
            passages, nbytes = passages + marks[index].is_passage, nbytes + marks[index].nbytes
    return stretches
