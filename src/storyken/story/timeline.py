"""The events that stand in a story now, in telling order."""

from collections.abc import Sequence

import numpy as np

from storyken.errors import NotFoundError
from storyken.story.columns import Column, Ints, Numbering
from storyken.story.events import KINDS, SCENE, TIME, Details, Event

Voice = tuple[str | None, str | None]  # a speaker's id, and their name as written

_KIND_CODES = {kind: code for code, kind in enumerate(KINDS)}


class Timeline:
    """A list of events, with columns beside it so that the gate need not visit each one."""

    def __init__(self, texts: Numbering[str]) -> None:
        self.texts = texts
        self.voices = Numbering[Voice]()
        self._parties = Numbering[tuple[str, ...] | None]()
        self.events: list[Event] = []
        self.by_id: dict[str, Event] = {}
        self._last_found: dict[str, int] = {}  # the ledger asks for the same events after every change
        self.number, self.text, self.voice = Column(), Column(), Column()
        self.party = Column()  # the same number for the same `who`
        self.kind, self.seconds = Column(np.int8), Column(np.int64)
        self.given, self.parted, self.reaches_back, self.silent, self.written = (Column(np.bool_) for _ in range(5))
        self.flashback = Column(np.bool_)
        self.bygone: Ints | None = None  # for each event, where its flashback starts, or -1. None if there are none.

    def __len__(self) -> int:
        return len(self.events)

    def splice(self, start: int, stop: int, new: Sequence[Event]) -> None:
        for event in self.events[start:stop]:
            del self.by_id[event.id]
        self.events[start:stop] = new
        if new:
            self.by_id.update({event.id: event for event in new})

        distinct = Numbering[Details]()
        codes = np.array(distinct.numbers([event.details for event in new]), np.intp)
        facts = np.array([self._facts(details) for details in distinct.values], np.int64).reshape(-1, 8)[codes]
        columns = (
            self.voice,
            self.seconds,
            self.given,
            self.parted,
            self.reaches_back,
            self.party,
            self.written,
            self.flashback,
        )
        for column, values in zip(columns, facts.T, strict=True):
            column.splice(start, stop, values)
        silent = np.zeros(len(new), bool)
        parted = np.flatnonzero(facts[:, 3])
        silent[parted] = [new[at].silent for at in parted.tolist()]
        self.silent.splice(start, stop, silent)
        self.number.splice(start, stop, [event.number for event in new])
        self.kind.splice(start, stop, [_KIND_CODES[event.kind] for event in new])
        self.text.splice(start, stop, self.texts.numbers([e.text if e.kind == "line" else e.wording for e in new]))
        if self.bygone is not None or facts[:, 7].any():
            self._find_flashbacks()

    def _find_flashbacks(self) -> None:
        """A flashback runs to the next scene heading, and time that passes in it does not move the story's clock."""
        heading = np.maximum.accumulate(np.where(self.kind.values == SCENE, np.arange(len(self)), 0))
        inside = self.flashback.values[heading]
        self.bygone = np.where(inside, heading, -1) if inside.any() else None
        for at in np.flatnonzero(self.kind.values == TIME).tolist():
            self.seconds.values[at] = 0 if inside[at] else self.events[at].details.seconds or 0

    def position(self, event_id: str) -> int:
        event = self.by_id.get(event_id)
        if event is None:
            raise NotFoundError(f"The story has no event {event_id!r}. It may have been rewound or retracted.")
        if (at := self._last_found.get(event_id, -1)) < len(self.events) and at >= 0 and self.events[at] is event:
            return at
        # Most edits are near the end, so look there first.
        numbers, size = self.number.values, 256
        while True:
            start = max(0, len(numbers) - size)
            found = np.flatnonzero(numbers[start:] == event.number)
            if len(found) or not start:
                at = self._last_found[event_id] = start + int(found[0])
                return at
            size *= 16

    def end(self, as_of: str | None) -> int:
        """How many events there are up to and including this one, or in all."""
        return len(self.events) if as_of is None else self.position(as_of) + 1

    def _facts(self, details: Details) -> tuple[int, ...]:
        reaches_back = any(move.when < 0 for move in details.placing.moves)
        voice = self.voices.number((details.speaker, details.name))
        party = self._parties.number(details.who)
        given, written = details.present is not None, bool(details.take or details.views)
        return (
            voice,
            details.seconds or 0,
            given,
            bool(details.private),
            reaches_back,
            party,
            written,
            bool(details.flashback),
        )

    def places(self, end: int) -> list[str | None]:
        return [d.place or d.placing.place for d in dict.fromkeys(event.details for event in self.events[:end])]
