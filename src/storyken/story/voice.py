"""How characters speak, as it is reported."""

from dataclasses import dataclass
from typing import Literal

Measure = Literal["sentence_length", "spread", "fragments", "questions", "contractions", "pet_words"]


@dataclass(slots=True)
class Fingerprint:
    """Lengths are in words. `fragments` and `questions` are shares of the sentences.

    `contractions` is the share of the chances to contract that were taken, and is null if there were none.
    """

    passages: int
    sentences: int
    words: int
    sentence_length: float
    spread: float
    fragments: float
    questions: float
    contractions: float | None
    pet_words: list[str]


@dataclass(slots=True)
class VoicePeriod:
    """A character's voice in one state or, if they have no states, in one stretch of their speech."""

    state: str | None
    title: str | None
    first: str
    last: str
    fingerprint: Fingerprint


@dataclass(slots=True)
class Drift:
    """A `stretch` unlike the rest of its state, or a `state_change` that changes the voice.

    `events` are the passages in which they speak so, and `quote` is from `event`, a typical one. It is no `alarm` if a
    new state has voice rules.
    """

    kind: Literal["stretch", "state_change"]
    character: str
    state: str | None
    alarm: bool
    measures: list[Measure]
    why: str
    event: str
    quote: str
    events: list[str]
    found: Fingerprint
    usual: Fingerprint


@dataclass(slots=True)
class Voice:
    """How a character speaks: in all, period by period, and where that changes."""

    character: str
    fingerprint: Fingerprint
    periods: list[VoicePeriod]
    drift: list[Drift]
