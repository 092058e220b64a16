"""The parts that a story is shown in, and whom to show of a large cast."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from storyken import limits
from storyken.knowledge.cast import Viewer
from storyken.library.live import LiveStory
from storyken.library.manuscript import chapter_starts
from storyken.recall.tokens import clip
from storyken.story.events import SCENE

_UNDIVIDED, _EVEN_PARTS = 100, 10


@dataclass(slots=True)
class StoryPart:
    """A chapter, a scene, or a stretch of events. `start` and `stop` count events from 0, and `stop` is not in it."""

    title: str
    start: int
    stop: int
    first: str
    last: str


class Outline:
    """Use it only while the story is locked."""

    def __init__(self, live: LiveStory) -> None:
        self._events = live.timeline.events
        self._chapters = [at for at, _, _ in chapter_starts(live)]
        self._scenes: list[int] = np.flatnonzero(live.timeline.kind.values == SCENE).tolist()

    def title(self, position: int) -> str:
        """Of the chapter that holds an event, or else of its scene."""
        for starts in (self._chapters, self._scenes):
            if opened := bisect_right(starts, position):
                heading = self._events[starts[opened - 1]]
                return clip(heading.text.strip() or heading.wording, 20) or f"Scene {opened}"
        return f"Event {position + 1:,}"

    def parts(self, start: int, stop: int, most: int) -> list[StoryPart]:
        """The chapters in a range. Within one, its scenes, and within a long scene, even stretches."""
        if start == stop:
            return []
        for headings in (self._chapters, self._scenes):
            if (inside := [at for at in headings if start < at < stop]) and len(inside) < most:
                return self._parts([start, *inside], stop, scenes=headings is self._scenes)
        if stop - start <= _UNDIVIDED:
            return self._parts([start], stop, scenes=True)
        starts = range(start, stop, -((start - stop) // _EVEN_PARTS))
        return [self._part(f"Events {a + 1:,}–{b:,}", a, b) for a, b in zip(starts, [*starts[1:], stop], strict=True)]

    def _parts(self, starts: list[int], stop: int, scenes: bool) -> list[StoryPart]:
        def title(at: int) -> str:
            event = self._events[at]
            if event.kind != "scene":
                return self.title(at) if at else "The start"
            return (scenes and clip(event.text.strip() or event.wording, 20)) or self.title(at)

        return [self._part(title(a), a, b) for a, b in zip(starts, [*starts[1:], stop], strict=True)]

    def _part(self, title: str, start: int, stop: int) -> StoryPart:
        return StoryPart(title, start, stop, self._events[start].id, self._events[stop - 1].id)


def shown(live: LiveStory, people: Sequence[str] | None, start: int, stop: int) -> list[Viewer]:
    """Those named, or else those who are there most in a range, in the order of the cast."""
    cast = live.cast
    if people is not None:
        return [cast.viewer(person) for person in dict.fromkeys(map(cast.roster.one, people))]
    there = Counter[str]()
    codes, counts = np.unique(live.presence.codes(len(live.timeline))[start:stop], return_counts=True)
    for code, count in zip(codes.tolist(), counts.tolist(), strict=True):
        for person in live.presence.companies.values[code].here:
            there[person] += count
    most = set(sorted(cast.characters, key=lambda person: -there[person])[: limits.DEFAULT_SHOWN])
    return [cast.viewer(person) for person in cast.characters if person in most]
