"""One revision of a story, as it is being put together."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from itertools import count, pairwise

from storyken import limits
from storyken.errors import TooLargeError
from storyken.knowledge.cast import Cast
from storyken.library.live import LiveStory
from storyken.store import log
from storyken.store.database import Connection, now
from storyken.store.log import ChangeRow, Record
from storyken.story import layer
from storyken.story.changes import Splice, between, pack, rising
from storyken.story.events import Event
from storyken.story.layer import Piece
from storyken.story.layout import Layout
from storyken.story.world import Options, Part

NEW_BATCH = -1  # stands for a batch's number until it has one


def write_pieces(connection: Connection, family: str, pieces: Sequence[Piece]) -> list[int]:
    """Store the pieces that have no number yet, and return the numbers of all."""
    wanted = sum(not piece.number for piece in pieces)
    first = log.reserve(connection, family, wanted)
    fresh = count(first)
    numbers = [piece.number or next(fresh) for piece in pieces]
    new = [(number, piece) for number, piece in zip(numbers, pieces, strict=True) if not piece.number]
    records = [Record(n, n, getattr(p.value, "id", ""), p.kind, "", p.value.model_dump_json()) for n, p in new]
    log.add_records(connection, family, records)
    return numbers


def new_piece(value: Part | Options | Layout, copied: bool = False) -> Piece:
    return Piece(0, layer.record_kind(value, copied), value)


def write_revision(
    connection: Connection,
    story: str,
    revision: int,
    action: str,
    splices: Sequence[Splice],
    returns_to: int | None = None,
) -> None:
    made = now()
    log.add_changes(connection, story, [ChangeRow(revision, action, returns_to, made, splice) for splice in splices])


def record_following(connection: Connection, story: str, options: Options) -> None:
    """Kept on the story's row too, so that one query tells whether the story or its world has changed."""
    log.update_story(connection, story, follows=options.world if options.follow else None)


def _check_length(events: int) -> None:
    if events > limits.EVENTS_PER_STORY:
        raise TooLargeError(f"A story holds at most {limits.EVENTS_PER_STORY:,} events.")


@dataclass
class Draft:
    """`live` shows the story as it was before the draft, until `save`."""

    connection: Connection
    live: LiveStory
    action: str
    returns_to: int | None = None
    splices: list[Splice] = field(default_factory=list)

    def put_events(self, start: int, stop: int, events: Sequence[Event]) -> None:
        """Put new versions in place of a stretch of the timeline. One with no origin is a new event.

        Who is there and what is private is worked out for them, and again for later events that they bear on.
        """
        if start == stop and not events:
            return
        _check_length(len(self.live.timeline) + len(events) - (stop - start))
        # Rules that read text are imported only by a process that writes.
        from storyken.knowledge.inferring import retold

        live = self.live
        self._write(list(retold(live.timeline, live.presence, live.cast, start, stop, events)))

    def put_timeline(self, events: Sequence[Event], cast: Cast) -> None:
        """Make these the story's events, all read again with this cast. Those that do not change keep their records."""
        _check_length(len(events))
        from storyken.knowledge.inferring import told_afresh

        old, told = self.live.timeline.events, told_afresh(cast, events)
        where = {event.id: at for at, event in enumerate(old)}
        same = [(at, was) for at, e in enumerate(told) if (was := where.get(e.id)) is not None and old[was] is e]
        gaps = list(pairwise([(-1, -1), *rising(same), (len(told), len(old))]))
        # All are taken out before any is put in, so that one that moves never stands twice.
        out = [(b + 1, d, told[:0]) for (_, b), (_, d) in reversed(gaps) if d > b + 1]
        back = [(a + 1, a + 1, told[a + 1 : c]) for (a, _), (c, _) in gaps if c > a + 1]
        self._write([*out, *back], {told[at].id for at, _ in same})

    def _write(self, changes: Sequence[tuple[int, int, Sequence[Event]]], kept: Container[str] = ()) -> None:
        family = self.live.current.family
        told = [event for _, _, versions in changes for event in versions if event.id not in kept]
        first = log.reserve(self.connection, family, len(told)) if told else 0
        stored = {details: details.dump() for details in {event.details for event in told}}
        records = [
            Record(
                n, e.origin or n, e.id, e.kind, e.text, stored[e.details], first if e.batch == NEW_BATCH else e.batch
            )
            for n, e in enumerate(told, first)
        ]
        log.add_records(self.connection, family, records)
        fresh = count(first)
        for begin, end, versions in changes:
            numbers = [event.number if event.id in kept else next(fresh) for event in versions]
            self.splices.append(Splice("events", begin, end, pack(numbers)))

    def put_pieces(self, pieces: Sequence[Piece]) -> None:
        """Make this the story's whole setting."""
        numbers = write_pieces(self.connection, self.live.current.family, pieces)
        self.splices += between("setting", [piece.number for piece in self.live.pieces], numbers)

    def save(self) -> None:
        """Append to the log, then read it back, so that memory is only ever a fold of the log."""
        if not self.splices:
            return
        live, before = self.live, self.live.options
        write_revision(self.connection, live.id, live.current.revision + 1, self.action, self.splices, self.returns_to)
        self.splices = []
        live.catch_up(self.connection)
        if (before.world, before.follow) != (live.options.world, live.options.follow):
            record_following(self.connection, live.id, live.options)
            live.catch_up(self.connection)
