"""A setting's entries, sorted once by who knows them, so that no viewer has to visit each one."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from storyken.knowledge.claims import as_entry
from storyken.story.columns import Flags, Ints, Numbering
from storyken.story.world import Entry, KnownBy, Setting

Rule = Callable[[KnownBy, str | None], bool]  # whether a viewer knows a thing, given who does and whose it is


class Stock:
    """All that anyone's lore is drawn from: the entries, then the claims. It serves until one of those changes."""

    def __init__(self, setting: Setting) -> None:
        self._entries, self._claims = setting.entries, setting.claims

    def is_of(self, setting: Setting) -> bool:
        pairs = (self._entries, setting.entries), (self._claims, setting.claims)
        return all(old is new or list(old.values()) == list(new.values()) for old, new in pairs)

    @cached_property
    def entries(self) -> list[Entry]:
        return [*self._entries.values(), *map(as_entry, self._claims.values())]

    @cached_property
    def places(self) -> dict[str, int]:
        """Of the entries that are not claims, by id."""
        return {entry: at for at, entry in enumerate(self._entries)}

    @cached_property
    def _audiences(self) -> tuple[list[tuple[KnownBy, str | None]], Ints]:
        audiences = Numbering[tuple[KnownBy, str | None]]()
        codes = audiences.numbers([(entry.known_by, entry.owner) for entry in self._entries.values()])
        return audiences.values, np.array(codes, np.intp)

    def passing(self, knows: Rule) -> Flags:
        """For each entry that is not a claim, whether this rule lets it through."""
        audiences, codes = self._audiences
        return np.array([knows(known_by, owner) for known_by, owner in audiences], bool)[codes]

    def picked(self, entries: Flags, claims: frozenset[str] = frozenset()) -> "Picked":
        return Picked(self.entries, np.append(entries, np.array([claim in claims for claim in self._claims], bool)))


class Picked(Sequence[Entry]):
    """Some of a list of entries, without a copy of them."""

    def __init__(self, among: Sequence[Entry], flags: Flags) -> None:
        self._among, self.flags = among, flags

    def __len__(self) -> int:
        return int(np.count_nonzero(self.flags))

    def __iter__(self) -> Iterator[Entry]:
        yield from self[:]

    def __getitem__(self, at: Any) -> Any:
        places = np.flatnonzero(self.flags)[at].tolist()
        return [self._among[place] for place in places] if isinstance(at, slice) else self._among[places]
