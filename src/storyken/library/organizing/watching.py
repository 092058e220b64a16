"""Whom a story's changes may have given work, so that the organizer need not build everyone's viewpoint.

It errs on the side of looking: a change whose reach is not plain from who was there touches everyone.
"""

from collections.abc import Iterable
from weakref import WeakKeyDictionary

import numpy as np

from storyken.knowledge.cast import Cast
from storyken.knowledge.presence import Presence
from storyken.library.live import LiveStory
from storyken.story.changes import shared
from storyken.story.columns import Ints
from storyken.story.events import DISCLOSE, Event

_LOCAL = ("line", "narration", "scene", "enter", "leave")


class Watch:
    """`waiting` holds all who have not been found idle since a change last touched them."""

    def __init__(self) -> None:
        self.waiting: set[str] = set()
        self._terms: object = None
        self._cast: Cast | None = None
        self._events: list[Event] = []
        self._numbers: Ints = np.zeros(0, np.intp)
        self._companies: Ints = np.zeros(0, np.intp)

    def follow(self, live: LiveStory, asked: object) -> None:
        cast, options = live.cast, live.options.model_dump(include={"generation", "player", "shared_history", "mode"})
        terms = asked, options, cast.options.narrator, cast.pair, live.learned.counts["forgetting"]
        if terms != self._terms:  # as if the story had just been told
            self._events, self._numbers, self._companies = [], self._numbers[:0], self._companies[:0]
        for touched in (self._by_events(live), self._by_setting(cast)):
            self.waiting.update(cast.characters if touched is None else map(cast.identify, touched))
        self._terms, self._cast = terms, cast

    def _by_events(self, live: LiveStory) -> Iterable[str] | None:
        timeline, presence = live.timeline, live.presence
        numbers, companies = timeline.number.values, presence.codes(len(timeline))
        start = min(shared(self._numbers, numbers), shared(self._companies, companies))
        old, new = self._events[start:], timeline.events[start:]
        if not old and not new:
            return ()
        codes = np.unique(np.concatenate([self._companies[start:], companies[start:]])).tolist()
        self._events[start:], self._numbers, self._companies = new, numbers.copy(), companies.copy()
        changed = {(event.kind, event.details) for events in (old, new) for event in events}
        if (
            live.options.shared_history
            or any(kind not in _LOCAL or details.views for kind, details in changed)
            or timeline.flashback.values.any()
            or (old and (timeline.kind.values == DISCLOSE).any())
        ):
            return None
        touched = {person for code in codes for people in presence.companies.values[code] for person in people}
        for _, details in changed:
            told = [person for span in details.private for person in (span.by, *span.to)]
            touched.update(filter(None, (details.speaker, *told, *(details.who or ()), *(details.pair or ()))))
        return touched.union(live.cast.pair or ())

    def _by_setting(self, cast: Cast) -> Iterable[str] | None:
        if self._cast is None or cast is self._cast:
            return ()
        old, new = self._cast.characters, cast.characters
        if any(person not in new or new[person].name != character.name for person, character in old.items()):
            return None  # a name can be part of anyone's view
        before, after = self._cast.setting, cast.setting
        memories = [
            memory.character
            for these, those in ((before.memories, after.memories), (after.memories, before.memories))
            for memory in these.values()
            if (other := those.get(memory.id)) is not memory and other != memory
        ]
        changed = [person for person, now in new.items() if (was := old.get(person)) is not now and was != now]
        return [*changed, *memories, *(before.characters.keys() ^ after.characters.keys())]


# A story makes its presence anew whenever it is read afresh, and its watch goes with the old one.
_WATCHES = WeakKeyDictionary[Presence, Watch]()


def watch(live: LiveStory, asked: object) -> Watch:
    """The story's watch, up to date. `asked` is whatever else decides which work is due. Hold the story's lock."""
    found = _WATCHES.setdefault(live.presence, Watch())
    found.follow(live, asked)
    return found
