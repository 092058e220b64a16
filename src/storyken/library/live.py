"""A story in memory: the fold of its log, and what has been derived from it."""

import gc
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import cast

from storyken.knowledge.cast import Cast
from storyken.knowledge.presence import Presence
from storyken.library.lenses import Lenses
from storyken.store import log, results, worlds
from storyken.store.database import Connection, Database
from storyken.store.encodings import Shelf
from storyken.store.log import Head, Record
from storyken.story import layer
from storyken.story.changes import Splice, fold, unpack
from storyken.story.columns import Ints, Numbering
from storyken.story.events import Event, load_details
from storyken.story.layer import Piece
from storyken.story.learned import Learned
from storyken.story.timeline import Timeline
from storyken.story.world import Options, Part, Setting

_REPLAYED_ONE_BY_ONE = 50
_EVENT_BYTES, _STORY_BYTES = 450, 50_000
_WORLDS_HELD = 16


class Worlds:
    """The latest version read of each world. The stories that follow one share it."""

    def __init__(self) -> None:
        self._held: dict[str, tuple[int, Setting, dict[tuple[str, str], Part]]] = {}

    def setting(self, connection: Connection, world: str | None) -> Setting:
        """A world that no longer exists is empty."""
        rows = worlds.rows(connection, id=world) if world else []
        if not rows:
            return Setting()
        version, setting, known = self._held.get(rows[0].id, (None, Setting(), {}))
        if version != rows[0].version:
            stored = worlds.parts(connection, rows[0].id)
            parsed = {part: known.get(part) or cast(Part, layer.parse(*part)) for part in stored}
            setting = Setting.of(list(parsed.values()))
            if len(self._held) >= _WORLDS_HELD:
                self._held = {}
            self._held[rows[0].id] = (rows[0].version, setting, parsed)
        return setting


@contextmanager
def collector_paused() -> Iterator[None]:
    """Loading makes many objects and no cycles, and the collector would walk them all again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class LiveStory:
    """Use it only while holding its lock."""

    def __init__(self, story: str, database: Database, held_worlds: Worlds) -> None:
        self.id, self._database, self.worlds = story, database, held_worlds
        self.lock = threading.RLock()
        self.counted = 0
        self.organized = False
        self.reset()

    def reset(self) -> None:
        self.head: Head | None = None
        self.timeline = Timeline(Numbering[str]())
        self.pieces: list[Piece] = []
        self.options = Options.model_construct()
        self.cast = Cast(Setting(), self.options, frozenset())
        self.presence = Presence(self.timeline, self.cast.identify)
        self.learned = Learned()
        self.chat_seen: tuple[object, Ints, list[int], list[tuple[str | None, str]]] | None = None  # `comparing.held`
        self._lenses: Lenses | None = None
        self._text_bytes = 0

    @property
    def current(self) -> Head:
        assert self.head is not None
        return self.head

    @property
    def nbytes(self) -> int:
        derived = self.learned.nbytes + (self._lenses.nbytes if self._lenses else 0)
        records = len(self.timeline) + 4 * len(self.pieces)
        return _STORY_BYTES + records * _EVENT_BYTES + self._text_bytes + derived

    @property
    def lenses(self) -> Lenses:
        if self._lenses is None:
            story, epoch = self.id, self.current.epoch
            shelf = Shelf(self._database, self.current.family, lambda c: log.has_epoch(c, story, epoch))
            self._lenses = Lenses(self.timeline, self.presence, self.learned, shelf)
        self._lenses.look_at(self.current, self.cast)
        return self._lenses

    def cast_as_of(self, event: str | None) -> Cast:
        if event is None:
            return self.cast
        speakers = self.presence.before(self.timeline.end(event)).met
        return self.cast if speakers == self.cast.speakers else Cast(self.cast.setting, self.options, speakers)

    def catch_up(self, connection: Connection) -> None:
        """Apply whatever has been added to the log since this was last current."""
        head, before = log.head(connection, self.id), self.head
        if head == before:
            return
        if before is None or before.epoch != head.epoch or head.revision - before.revision > _REPLAYED_ONE_BY_ONE:
            self.reset()
            before = None
        self.head = None  # if this is interrupted, the next call starts afresh
        with collector_paused():
            if head.results > (known := before.results if before else 0):
                self.learned.extend(results.load(connection, head.family, known))
            splices = log.splices(connection, self.id, before.revision if before else 0, head.revision)
            if before:
                steps = [(Splice(*splice), unpack(splice[3])) for splice in splices]
            else:
                steps = [(Splice(track, 0, 0, ""), numbers) for track, numbers in fold(splices).items()]
            records = log.load_records(connection, head.family, [n for _, numbers in steps for n in numbers])
            size = start = kept = len(self.timeline)
            for splice, numbers in steps:
                if splice.track == "events":
                    start, kept = min(start, splice.start), min(kept, len(self.timeline) - splice.stop)
                self._apply(splice, numbers, records)

            cast = self.cast
            if not before or before.world_version != head.world_version or any(s.track == "setting" for s, _ in steps):
                self.options = layer.options_in(self.pieces)
                followed = self.worlds.setting(connection, self.options.world) if self.options.follow else None
                cast = Cast(layer.layered(self.pieces, followed), self.options, cast.speakers)
                if not self.presence.can_take(cast.identify):
                    self.presence, self._lenses, start, kept = Presence(self.timeline, cast.identify), None, 0, 0
            if not start == kept == size == len(self.timeline):
                self.presence.follow(start, min(kept, size - start))
        speakers = self.presence.before(len(self.timeline)).met
        self.cast = cast if speakers == cast.speakers else Cast(cast.setting, self.options, speakers)
        self.head = head

    def _apply(self, splice: Splice, numbers: Sequence[int], records: Mapping[int, Record]) -> None:
        rows = [records[number] for number in numbers]
        if splice.track == "setting":
            pieces = [Piece(number, kind, layer.parse(kind, details)) for number, _, _, kind, _, details, _ in rows]
            self.pieces[splice.start : splice.stop] = pieces
            return
        make = tuple.__new__  # a third of the time of Event(...), for a hundred thousand rows
        events = [
            make(Event, (n, origin, id_, kind, text, load_details(d), b)) for n, origin, id_, kind, text, d, b in rows
        ]
        self._text_bytes += sum([len(row[4]) for row in rows])
        self.timeline.splice(splice.start, splice.stop, events)
