"""Which pages a character may know. Inferred presence is noisy, so every doubt goes in their favour."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from storyken.audit.book.pages import Page
from storyken.knowledge.cast import Viewer
from storyken.knowledge.gate import Gate
from storyken.knowledge.sight import NONE
from storyken.story.columns import Flags, Ints
from storyken.story.events import DISCLOSE, ENTER

_LEEWAY = 12  # pages on either side of where someone is placed, within the scene


class Hearing:
    """Arrays have an item for each page. There is one gate for each character who speaks, and no more."""

    def __init__(self, pages: Sequence[Page], author: Gate, gate: Callable[[Viewer], Gate]) -> None:
        self._pages, self._author, self._gate = pages, author, gate
        self._positions = np.array([page.position for page in pages], np.intp)
        self._scenes = np.array([page.scene for page in pages], np.intp)
        self.stated: Flags = author.timeline.given.values[self._positions]  # the author said who was there
        self._of = cache(self._read)

    def knows_of(self, person: str) -> bool:
        return person in self._author.cast.characters

    def has_met(self, person: str, other: str, page: int) -> bool:
        """Whether the two have been in one place by then."""
        return self.knows_of(other) and bool((self.perceived(person) & self.perceived(other))[: page + 1].any())

    def perceived(self, person: str) -> Flags:
        there: Flags = self._of(person)[0] != NONE
        return there

    def may_know(self, person: str, page: int, words: str = "") -> bool:
        """With `words`, those of the page, which may be in a thought or a whisper."""
        views, near, _ = self._of(person)
        if self.stated[page] and views[page] != NONE:
            return words.strip("\"“”‘’'*_ .,!?") in self._author.timeline.texts.values[views[page]]
        return bool(near[page])

    def otherwise_known(self, person: str) -> list[str]:
        """What they have from outside the passages: lore, sheets, memories, claims and disclosures."""
        return self._of(person)[2]

    def _read(self, person: str) -> tuple[Ints, Flags, list[str]]:
        gate = self._gate(self._author.cast.viewer(person))
        timeline, every = gate.timeline, gate.by_rule.text
        views = every[self._positions]
        there = views != NONE
        near = there.copy()
        for step in range(1, min(_LEEWAY + 1, len(there))):
            together = self._scenes[step:] == self._scenes[:-step]
            near[step:] |= there[:-step] & together
            near[:-step] |= there[step:] & together
        gone = False
        for number, position in enumerate(self._positions.tolist()):  # an exit that is told outright leaves no doubt
            gone &= not there[number] and self._scenes[number] == self._scenes[number - 1]
            near[number] &= not gone
            gone |= any(
                m.person == person and m.to == "away" and m.sure
                for m in timeline.events[position].details.placing.moves
            )
        near = np.where(self.stated, there, near | (person == gate.cast.options.narrator))
        lore, kinds = gate.lore(), timeline.kind.values
        told = every[((kinds == DISCLOSE) | (kinds == ENTER)) & (every != NONE)].tolist()
        texts = [timeline.texts.values[number] for number in told]
        texts += [entry.wording for entry in lore.entries] + [memory.wording for memory in lore.memories]
        return views, near, texts + [text for known in lore.people.values() for text in known.sheet.values()]
