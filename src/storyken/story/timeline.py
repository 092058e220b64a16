"""The events that stand in a story now, in telling order."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from storyken.errors import NotFoundError
from storyken.story.columns import Column, Numbering
from storyken.story.events import KINDS, SCENE, Event

Voice = tuple[str | None, str | None]  # a speaker's id, and their name as written

_KIND_CODES = {kind: code for code, kind in enumerate(KINDS)}


class Timeline:
    """A list of events, with columns beside it so that the gate need not visit each one."""

    def __init__(self, texts: Numbering[str]) -> None:
        self.texts = texts
        self.voices = Numbering[Voice]()
        self.events: list[Event] = []
        self.by_id: dict[str, Event] = {}
        self.speaking = Counter[int]()
        self.number, self.text, self.voice = Column(), Column(), Column()
        self.kind, self.given = Column(np.int8), Column(np.bool_)

    def __len__(self) -> int:
        return len(self.events)

    def splice(self, start: int, stop: int, new: Sequence[Event]) -> None:
        for event in self.events[start:stop]:
            del self.by_id[event.id]
        self.events[start:stop] = new
        if new:
            self.by_id.update({event.id: event for event in new})

        details = [event.details for event in new]
        voice_of = {d: self.voices.number((d.speaker, d.name)) for d in dict.fromkeys(details)}
        voices = [voice_of[d] for d in details]
        self.speaking.subtract(Counter(self.voice.values[start:stop].tolist()))
        self.speaking.update(voices)

        self.voice.splice(start, stop, voices)
        self.given.splice(start, stop, [d.present is not None for d in details])
        self.number.splice(start, stop, [event.number for event in new])
        self.kind.splice(start, stop, [_KIND_CODES[event.kind] for event in new])
        self.text.splice(start, stop, self.texts.numbers([e.wording if e.kind == "scene" else e.text for e in new]))

    def position(self, event_id: str) -> int:
        event = self.by_id.get(event_id)
        if event is None:
            raise NotFoundError(f"The story has no event {event_id!r}. It may have been rewound or retracted.")
        # Most edits are near the end, so look there first.
        numbers, size = self.number.values, 256
        while True:
            start = max(0, len(numbers) - size)
            found = np.flatnonzero(numbers[start:] == event.number)
            if len(found) or not start:
                return start + int(found[0])
            size *= 16

    def end(self, as_of: str | None) -> int:
        """How many events there are up to and including this one, or in all."""
        return len(self.events) if as_of is None else self.position(as_of) + 1

    def speakers(self, end: int | None = None) -> frozenset[Voice]:
        """Everyone who speaks in the first `end` events, or in all."""
        codes = +self.speaking if end is None else np.flatnonzero(np.bincount(self.voice.values[:end])).tolist()
        return frozenset(self.voices.values[code] for code in codes)

    def places(self, end: int) -> list[str | None]:
        return [self.events[at].details.place for at in np.flatnonzero(self.kind.values[:end] == SCENE)]
