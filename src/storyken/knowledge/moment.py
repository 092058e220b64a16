"""What the rules for placing and perceiving may look at: one event, and a bounded stretch before it."""

from collections.abc import Sequence
from typing import NamedTuple

from storyken.knowledge.people import People
from storyken.story.inferred import Placing

REACH = 60  # how many earlier events a rule can see, and how far back a move can go


class Company(NamedTuple):
    """Who is within reach of a scene. Nobody is in two of these."""

    here: frozenset[str] = frozenset()
    hearing: frozenset[str] = frozenset()  # on the phone, or behind a door
    asleep: frozenset[str] = frozenset()


class Earlier(NamedTuple):
    """An earlier event, as it was understood when it was told. Later moves that reach back to it are not shown."""

    kind: str  # line, narration, scene, time, enter or leave
    speaker: str | None  # for enter and leave, who does so
    text: str  # with thoughts and out-of-character remarks blanked out
    placing: Placing
    during: Company
    given: bool  # the author said who was present


class Moment(NamedTuple):
    """An event being told. Rules are pure functions of this, so telling it again gives the same answer."""

    kind: str  # line, narration, scene or time
    speaker: str | None
    text: str
    company: Company  # as the event before left it; or, if presence is given, those given
    past: Sequence[Earlier]  # at most REACH, the latest last
    together: int  # how many of the latest of those were told in the same batch: moves reach back no further
    people: People
    seconds: int | None = None  # how long a time event is, if that is known
