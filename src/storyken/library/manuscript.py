"""`story.manuscript`: chapters, where each event is in its file, and flashbacks."""

from collections.abc import Sequence
from dataclasses import dataclass
from types import EllipsisType
from typing import NamedTuple

import numpy as np

from storyken.errors import InvalidInputError
from storyken.knowledge.cast import Cast
from storyken.library import editing, indexing
from storyken.library.draft import new_piece
from storyken.library.engine import Engine
from storyken.library.live import LiveStory
from storyken.library.paging import Excerpt, ManuscriptPage, Paging
from storyken.library.results import Moved, Revised
from storyken.story import authoring, layer
from storyken.story.events import SCENE
from storyken.story.fields import Id, Name, checked
from storyken.story.layer import Piece
from storyken.story.layout import Layout, Unit, chapter_numbers, stated_number
from storyken.story.world import Character, Setting


class Location(NamedTuple):
    """A file's name, within its folder if a folder was imported, and a line. DOCX and EPUB count paragraphs."""

    file: str
    line: int


class Whereabouts(NamedTuple):
    """`location` is None for an event that came from no file, and `chapter` before the first chapter."""

    location: Location | None
    chapter: int | None
    title: str | None
    unit: Unit = "line"


@dataclass(slots=True)
class Place:
    """Where an event is. `line` counts what `unit` says. The file is null for an event that came from none."""

    file: str | None
    line: int | None
    unit: Unit
    chapter: int | None
    title: str | None


@dataclass(slots=True)
class Chapter:
    """`event` is its heading, and `last` its last event. `scenes` are the ids of its headings and breaks."""

    number: int
    title: str
    event: str
    last: str
    file: str | None
    line: int | None
    scenes: list[str]
    flashbacks: list[str]
    paragraphs: int
    words: int


def layout_of(live: LiveStory) -> Layout | None:
    return next((piece.value for piece in reversed(live.pieces) if isinstance(piece.value, Layout)), None)


def chapter_starts(live: LiveStory) -> list[tuple[int, int, str]]:
    """The position, number and title of each chapter. A scene headed "Chapter 3" is one in any story."""
    layout, events = layout_of(live), live.timeline.events
    listed = set(layout.chapters if layout else ())
    scenes = np.flatnonzero(live.timeline.kind.values == SCENE).tolist()
    starts = [at for at in scenes if events[at].id in listed or stated_number(events[at].text, bare=False) is not None]
    titles = [events[at].text for at in starts]
    return list(zip(starts, chapter_numbers(titles), titles, strict=True))


def whereabouts(live: LiveStory) -> list[Whereabouts]:
    """For each position of the timeline, its place in the files and its chapter."""
    layout = layout_of(live)
    places = {
        event: (Location(file.name, line), file.unit)
        for file in (layout.files if layout else ())
        for event, line in zip(file.events, file.lines, strict=True)
    }
    starts = {at: (number, title) for at, number, title in chapter_starts(live)}
    chapter: tuple[int | None, str | None] = (None, None)
    found = []
    for at, event in enumerate(live.timeline.events):
        chapter = starts.get(at, chapter)
        place = places.get(event.id)
        found.append(Whereabouts(place[0], *chapter, place[1]) if place else Whereabouts(None, *chapter))
    return found


def cast_with(live: LiveStory, pieces: Sequence[Piece]) -> Cast:
    """The cast as it will be once these pieces, which may add characters, are the setting."""
    new = [piece.value for piece in pieces if not piece.number and isinstance(piece.value, Character)]
    return Cast(Setting.of([*live.cast.setting.parts, *new]), layer.options_in(pieces), live.cast.speakers)


def with_narrator(live: LiveStory, pieces: Sequence[Piece], name: str | None) -> list[Piece]:
    """A narrator whom the text never names joins the cast."""
    cast, pieces, person = cast_with(live, pieces), list(pieces), None
    if name is not None:
        character = cast.characters[cast.roster.one(name)] if cast.roster.matching(name) else Character(name=name)
        if character.id not in cast.setting.characters:
            [part] = [character] if character.id else authoring.added(cast.setting, [character])
            pieces.append(new_piece(part))
        person = character.id or part.id
    if person != cast.options.narrator:
        pieces[0] = new_piece(cast.options.model_copy(update={"narrator": person}))
    return pieces


class Manuscript:
    def __init__(self, engine: Engine, story: str) -> None:
        self._engine, self._story = engine, story

    def chapters(self) -> list[Chapter]:
        with self._engine.reading(self._story) as live:
            starts, places, found = chapter_starts(live), whereabouts(live), []
            stops = [*(at for at, _, _ in starts[1:]), len(places)]
            for (at, number, title), stop in zip(starts, stops, strict=False):
                events = live.timeline.events[at:stop]
                scenes = [event for event in events if event.kind == "scene"]
                texts = [event.text for event in events if event.kind in ("narration", "line")]
                file, line = places[at].location or (None, None)
                ids = [scene.id for scene in scenes], [scene.id for scene in scenes if scene.details.flashback]
                words = sum(len(text.split()) for text in texts)
                found.append(Chapter(number, title, events[0].id, events[-1].id, file, line, *ids, len(texts), words))
            return found

    def page(self, event: str | None = None) -> ManuscriptPage:
        """The chapter that holds an event, or the first. A long one, or a story with none, is cut into parts."""
        event = checked(Id | None, event, "event")
        with self._engine.reading(self._story) as live:
            return Paging(live, chapter_starts(live)).page(event)

    def excerpts(self, events: Sequence[str]) -> list[Excerpt]:
        """The words and places of these events, in the order of telling. Any that is not in the story is left out."""
        events = checked(list[Id], events, "events")
        with self._engine.reading(self._story) as live:
            return Paging(live, chapter_starts(live)).excerpts(events)

    def locate(self, event_id: str) -> Location | None:
        """Where an event starts in its file. None if it came from no file, or is no longer in the story."""
        event_id = checked(Id, event_id, "event")
        with self._engine.reading(self._story) as live:
            layout = layout_of(live)
            for file in layout.files if layout and event_id in live.timeline.by_id else ():
                if event_id in file.events:
                    return Location(file.name, file.lines[file.events.index(event_id)])
        return None

    def place(self, event_id: str) -> Place:
        """An event's location, and its chapter."""
        with self._engine.reading(self._story) as live:
            location, chapter, title, unit = whereabouts(live)[live.timeline.position(checked(Id, event_id, "event"))]
        file, line = location or (None, None)
        return Place(file, line, unit, chapter, title)

    def mark_flashback(self, scene: str, before: str | bool | None = True) -> Revised:
        """Have a scene happen just before an earlier event, or with True before the story. False or None unmarks it.

        `scene` is the id of its heading, or of any event in it.
        """
        scene = checked(Id, scene, "scene")
        with self._engine.changing(self._story, "revise") as draft:
            timeline = draft.live.timeline
            headings = np.flatnonzero(timeline.kind.values[: timeline.end(scene)] == SCENE)
            if not len(headings):
                raise InvalidInputError("The event is in no scene. Insert a scene event where the flashback starts.")
            revised = editing.revise(draft, timeline.events[headings.item(-1)].id, {"flashback": before})
        revised.warnings.extend(indexing.index(self._engine, self._story, [revised.event.id]))
        return revised

    def reread(self, narrator: str | EllipsisType | None = ...) -> Moved:
        """Infer presence, speakers and thoughts again, with the cast as it is now. What the author stated is kept.

        `narrator` names who says "I". None is for a story told in the third person.
        """
        with self._engine.changing(self._story, "reread") as draft:
            live = draft.live
            pieces = live.pieces
            if not isinstance(narrator, EllipsisType):
                pieces = with_narrator(live, pieces, checked(Name | None, narrator, "narrator"))
            draft.put_timeline(live.timeline.events, cast_with(live, pieces))
            draft.put_pieces(pieces)
            moved = editing.moved(draft)
        indexing.index(self._engine, self._story, None, lore=True)
        return moved
