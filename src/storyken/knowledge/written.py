"""Views that a model or a person wrote, in place of those that the rules make."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from storyken.knowledge.cast import Viewer
from storyken.knowledge.sight import NONE, Sight
from storyken.knowledge.vocabulary import Vocabulary
from storyken.story.changes import shared
from storyken.story.columns import Column, Ints
from storyken.story.events import DISCLOSE, NARRATION, Event, HandView
from storyken.story.learned import Learned, fingerprint
from storyken.story.timeline import Timeline

EARLIER_VIEWS, DISCLOSURES = 4, 4  # what the model is shown of a viewer's past
# In place of a text's number: no view yet; one that an edit has overtaken; and a person's that an edit has.
MISSING, OUT_OF_DATE, HAND_OUT_OF_DATE = -2, -3, -4
_THERE = 2


def subject(person: str, event: Event) -> str:
    return f"{person}/{event.origin}"


def hand_view(event: Event, viewer: Viewer) -> HandView | None:
    return next((view for view in event.details.views if view.person in viewer.ids), None)


def as_written_for(event: Event, person: str) -> str:
    """What a hand-written view is of. It goes out of date with the words, and with who may have which of them."""
    private = [(span.kind, span.start, span.stop, span.to) for span in event.details.private]
    return fingerprint(event.text, *private, *["heard"] * (person in (event.details.hearing or ())))


def is_own(event: Event, viewer: Viewer) -> bool:
    return event.kind == "line" and event.details.speaker in viewer.ids


@dataclass(frozen=True, eq=False)
class Written:
    """The arrays have one item for each view that the rules make."""

    _by_rule: Sight
    positions: Ints
    text: Ints  # the number of the view's text; NONE if they perceived nothing; or why there is none
    source: "WrittenViews"

    @cached_property
    def sight(self) -> Sight:
        """A view that is lacking leaves a gap. It never falls back to the passage."""
        text, missed = self._by_rule.text.copy(), self._by_rule.missed.copy()
        text[self.positions] = np.maximum(self.text, NONE)
        missed[self.positions[self.text < NONE]] = True
        return replace(self._by_rule, text=text, missed=missed)

    def lacking(self, *states: int) -> Ints:
        return self.positions[np.isin(self.text, states)]

    def asked(self, position: int) -> tuple[str, list[int], int]:
        """For one passage: the key of its view, the positions that are its background, and its place in `positions`."""
        self.source.follow(self._by_rule)
        index = int(self.positions.searchsorted(position))
        return self.source.key(index), self.positions[self.source.background(index)].tolist(), index


class WrittenViews:
    """One character's written views. After a change, only those from the change on are looked up again."""

    def __init__(self, timeline: Timeline, viewer: Viewer, learned: Learned) -> None:
        assert viewer.character
        self._timeline, self._viewer, self._person, self._learned = timeline, viewer, viewer.character.id, learned
        self.vocabulary = Vocabulary(timeline.texts)
        self._state = np.zeros((3, 0), np.intp)  # record numbers, the rules' texts, and senses
        self._positions = self._passages = self._disclosures = np.zeros(0, np.intp)
        self._text, self._settled, self._results = Column(), 0, 0

    def follow(self, seen: Sight) -> None:
        positions = self._positions = np.flatnonzero(seen.text != NONE)
        senses = seen.there[positions] * _THERE + seen.sees[positions]
        state = np.array([self._timeline.number.values[positions], seen.text[positions], senses])
        self._settled, self._state = min(self._settled, *map(shared, self._state, state)), state
        kinds = self._timeline.kind.values[positions]
        self._passages, self._disclosures = np.flatnonzero(kinds <= NARRATION), np.flatnonzero(kinds == DISCLOSE)
        self.vocabulary.follow(state[1])

    def over(self, seen: Sight) -> Written:
        self.follow(seen)
        start, positions = self._settled, self._positions
        self._text.splice(start, len(self._text.values), self._state[1, start:])
        text = self._text.values
        again = start + np.flatnonzero(self._timeline.written.values[positions[start:]])
        if self._results != self._learned.counts["view"]:
            again = np.append(np.flatnonzero(text[:start] < NONE), again)
        for index in again.tolist():
            text[index] = self._view(index)
        self._settled, self._results = len(positions), self._learned.counts["view"]
        return Written(seen, positions, text.copy(), self)

    def background(self, index: int) -> list[int]:
        passages, told = self._passages.searchsorted(index), self._disclosures.searchsorted(index)
        earlier = self._passages[max(0, passages - EARLIER_VIEWS) : passages].tolist()
        return sorted([*self._disclosures[max(0, told - DISCLOSURES) : told].tolist(), *earlier])

    def key(self, index: int) -> str:
        """It holds the background as the rules make it, so that writing one view again does not undo the next."""
        words = [self._words(at) for at in (*self.background(index), index)]
        return fingerprint("view", self._person, self._event(index).details.take, self._state[2, index], *words)

    def _view(self, index: int) -> int:
        event, texts = self._event(index), self._timeline.texts
        if by_hand := hand_view(event, self._viewer):
            current = by_hand.of == as_written_for(event, by_hand.person)
            return HAND_OUT_OF_DATE if not current else texts.number(by_hand.text) if by_hand.text else NONE
        # Nobody needs to be told their own words, or what the author had them learn from afar.
        if is_own(event, self._viewer) or not event.details.take or self._state[2, index] < _THERE:
            return int(self._state[1, index])
        for result in self._learned.under(self.key(index), "view"):
            if all(self.vocabulary.has(word, index) for word in result.body.lent):
                return texts.number(result.body.text) if result.body.text else NONE
        return OUT_OF_DATE if subject(self._person, event) in self._learned.subjects else MISSING

    def _event(self, index: int) -> Event:
        return self._timeline.events[self._positions.item(index)]

    def _words(self, index: int) -> str:
        event = self._event(index)
        by_hand = hand_view(event, self._viewer)
        return (
            f"{event.details.speaker} {self._timeline.texts.values[self._state[1, index]]} {by_hand and by_hand.text}"
        )
