"""What is worked out from an event's words when it is told, and kept with it."""

from typing import Literal, NamedTuple

Sense = Literal["here", "hearing", "asleep", "away"]
PartKind = Literal["speech", "action", "thought", "whisper", "ooc"]

NOW, AFTER = 0, 1


class Move(NamedTuple):
    """Someone comes, goes, falls asleep, or comes to hear without seeing."""

    person: str
    to: Sense
    why: str  # a few fixed words for the author, such as "said goodbye"; never a quote, so that a purge is complete
    when: int = NOW  # AFTER: they still perceive this event. Below zero: it has been so for that many events.
    sure: bool = True  # the text says so outright, where false is a guess from silence or from habit


class Placing(NamedTuple):
    """What one event says about who is there. Moves apply in order."""

    moves: tuple[Move, ...] = ()
    new_scene: bool = False  # everyone is away before the moves apply, as at a scene heading
    voices: tuple[str, ...] = ()  # who speaks inside a narration, in order
    joins: tuple[tuple[str, str], ...] = ()  # the id and name of anyone who has now appeared enough to join the cast
    place: str | None = None  # a named place that has now appeared enough to join the story


class Span(NamedTuple):
    """A stretch of a passage, `text[start:stop]`."""

    start: int
    stop: int
    kind: PartKind
    by: str | None = None  # who speaks, thinks or whispers, if that is known
    to: tuple[str, ...] = ()  # a whisper's listeners
