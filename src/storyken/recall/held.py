"""A mind as recall and contexts use it. It is drawn from one viewpoint, and holds nothing from outside it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from storyken.recall import words
from storyken.story.columns import Ints, Numbering
from storyken.story.memory import Memory, Origin, Strength
from storyken.story.names import TITLES, fold
from storyken.story.world import Entry

STRENGTHS: tuple[Strength, ...] = ("clear", "fading", "faded")
NEVER = 2**60


@dataclass(slots=True, eq=False)
class Held:
    """One memory, and what has become of it."""

    memory: Memory
    origin: Origin
    views: tuple[int, ...]  # of its evidence. A core memory has none.
    lessons: tuple[int, ...] = ()  # the results that it comes from
    fading: int = NEVER  # how many passages they will have lived when it starts to fade
    faded: int = NEVER
    pressed: bool = False
    closed: int = NEVER  # the view in which a plan was done or dropped
    replaced_by: "Held | None" = None  # the newer fact, or the memory that it was merged into

    @property
    def current(self) -> bool:
        return self.memory.status == "active" and self.replaced_by is None

    @property
    def gist(self) -> str:
        return self.memory.gist or self.memory.title or self.memory.body

    @property
    def text(self) -> str:
        """As the character has it now."""
        return self.gist if self.pressed else self.memory.wording

    def held_at(self, view: int) -> bool:
        """Whether it was current just before that view."""
        newer = self.replaced_by
        lasted = view <= self.closed < NEVER or self.memory.status == "active"
        return lasted and max(self.views, default=-1) < view and (not newer or max(newer.views, default=-1) >= view)

    def strength(self, lived: int) -> Strength:
        return STRENGTHS[(lived >= self.fading) + (lived >= self.faded)]


class Feeling(NamedTuple):
    person: str  # by name
    trust: float  # from -1 to 1
    latest: Held


def searched_text(memory: Memory, text: str) -> str:
    return " ".join([text, *(word for word in (*memory.keys, *memory.about) if word not in text)])


def indexed_texts(parts: Iterable[object]) -> list[str]:
    """The texts under which those of these parts that are searched are found."""
    worded = (part for part in parts if isinstance(part, Entry | Memory))
    return [searched_text(part, part.wording) if isinstance(part, Memory) else part.wording for part in worded]


def name_words(name: str) -> set[int]:
    return set(words.read(" ".join(word for word in fold(name).split() if word not in TITLES))[0])


@dataclass(frozen=True, eq=False)
class Recollection:
    """All that a character holds. It changes only when they learn or sleep, so it is laid out for search once."""

    numbering: Numbering[str]
    held: Sequence[Held] = ()
    feelings: Sequence[Feeling] = ()
    gists: Mapping[int, Held] = field(default_factory=dict)  # for views of which only that is left

    @cached_property
    def searched(self) -> list[Held]:
        return [held for held in self.held if held.current and held.memory.kind not in ("mood", "summary")]

    @cached_property
    def text(self) -> Ints:
        return np.array(self.numbering.numbers(searched_text(h.memory, h.text) for h in self.searched), np.intp)

    @cached_property
    def ages(self) -> Ints:
        """Three rows, with a column for each searched memory: importance, `fading` and `faded`."""
        return np.array([(h.memory.importance, h.fading, h.faded) for h in self.searched], np.int64).reshape(-1, 3).T

    @cached_property
    def about(self) -> dict[int, list[int]]:
        """For each word of a name: the searched memories that are about someone so called."""
        found: dict[int, list[int]] = {}
        terms = {name: name_words(name) for name in {name for held in self.searched for name in held.memory.about}}
        for at, held in enumerate(self.searched):
            for term in set[int]().union(*map(terms.__getitem__, held.memory.about)):
                found.setdefault(term, []).append(at)
        return found

    @cached_property
    def by_kind(self) -> dict[str, list[Held]]:
        """Current memories, oldest first."""
        found: dict[str, list[Held]] = {}
        for held in self.held:
            if held.current:
                found.setdefault(held.memory.kind, []).append(held)
        return found


@dataclass(frozen=True, eq=False)
class Mind:
    """One viewer's mind at one moment."""

    memories: Recollection
    lived: int = 0  # passages
    mood: Held | None = None
    so_far: Sequence[str] = ()
    threads: Sequence[str] = ()
