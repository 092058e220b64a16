"""The stretches of story time for which claims and states hold."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from storyken.knowledge import claims
from storyken.library.ledgering.showing import Moment
from storyken.library.live import LiveStory
from storyken.story.columns import Ints
from storyken.story.ledger import State
from storyken.story.names import fold


class Span(NamedTuple):
    """A state, the place in story time where it begins, and the first where it is over for good."""

    state: State
    start: int
    stop: int


class Spans(Moment):
    """The whole story, as the author sees it."""

    def __init__(self, live: LiveStory) -> None:
        super().__init__(live)
        self.author, self.size = self.gate("@author"), len(live.timeline)

    def until(self, event: str | None) -> int:
        """An end that is not given, or is rewound, has not come."""
        return self.author.when(event) if event in self.live.timeline.by_id else self.size

    def of(self, subject: str) -> Iterator[Span]:
        """A subject's states in order. One that a later state always covers has no length."""
        states = claims.states_of(self.author, subject)
        ranges = [(self.author.when(state.valid_from), self.until(state.valid_until)) for state in states]
        for at, (start, stop) in enumerate(ranges):
            for begins, ends in reversed(ranges[at + 1 :]):
                stop = begins if begins < stop <= ends else stop
            yield Span(states[at], start, max(start, stop))

    def all(self) -> Iterator[Span]:
        subjects = {fold(self.cast.identify(state.subject)): None for state in self.setting.states.values()}
        return (span for subject in subjects for span in self.of(subject))

    def last(self, span: Span) -> Moment:
        """The story as of the last event of a state."""
        rank = max(0, span.start, span.stop - 1)
        return Moment(self.live, self.live.timeline.events[self._told.item(rank)].id) if self.size else self

    @cached_property
    def _told(self) -> Ints:
        return np.arange(self.size) if self.author.order is None else self.author.order.argsort()
