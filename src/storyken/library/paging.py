"""A story cut into pages for reading: a chapter to each, or a part of a long one."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from storyken import limits
from storyken.library.live import LiveStory

_READ = ("line", "narration", "scene", "time")


@dataclass(slots=True)
class PageStart:
    """`event` is the page's first. `chapter` is null before the first chapter, and in a story with none."""

    event: str
    title: str
    chapter: int | None


@dataclass(slots=True)
class Excerpt:
    """An event's words and where they are. `position` counts events, and `page` counts pages, both from 0."""

    id: str
    kind: str
    speaker: str | None
    text: str
    position: int
    page: int
    chapter: int | None


@dataclass(slots=True)
class ManuscriptPage:
    """`number` is this page's place in `contents`. `passages` are its lines, narration, headings and time skips."""

    contents: list[PageStart]
    number: int
    passages: list[Excerpt]


class Paging:
    """Use it only while the story is locked."""

    def __init__(self, live: LiveStory, chapters: Sequence[tuple[int, int, str]]) -> None:
        self._live, size = live, len(live.timeline)
        self._starts: list[int] = []
        self._contents: list[PageStart] = []
        spans = [(0, None, "Opening" if chapters else "The story"), *chapters]
        for (start, chapter, title), stop in zip(spans, [*(at for at, _, _ in chapters), size], strict=True):
            parts = -((start - stop) // limits.PAGE_EVENTS)
            for part in range(parts):
                at = start + (stop - start) * part // parts
                named = f"{title}, part {part + 1}" if parts > 1 else title
                self._starts.append(at)
                self._contents.append(PageStart(live.timeline.events[at].id, named, chapter))

    def page(self, event: str | None) -> ManuscriptPage:
        timeline = self._live.timeline
        number = 0 if event is None else self._number(timeline.position(event))
        bounds = [*self._starts, len(timeline)][number : number + 2]
        read = (at for at in range(bounds[0], bounds[-1]) if timeline.events[at].kind in _READ)
        return ManuscriptPage(self._contents, number, [self._excerpt(at) for at in read])

    def excerpts(self, events: Sequence[str]) -> list[Excerpt]:
        timeline = self._live.timeline
        return [self._excerpt(at) for at in sorted({timeline.position(e) for e in events if e in timeline.by_id})]

    def _number(self, position: int) -> int:
        return bisect_right(self._starts, position) - 1

    def _excerpt(self, at: int) -> Excerpt:
        event = self._live.timeline.events[at]
        speaker, page = event.details.speaker if event.kind == "line" else None, self._number(at)
        name = speaker and (self._live.cast.name(speaker) or event.details.name)
        return Excerpt(event.id, event.kind, name, event.text, at, page, self._contents[page].chapter)
