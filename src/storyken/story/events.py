"""Events, as they are kept."""

import json
from dataclasses import dataclass, fields
from functools import cache, lru_cache
from typing import Literal, NamedTuple, get_args

from pydantic import TypeAdapter

from storyken.story.inferred import Placing, Span

Kind = Literal[
    # What happens in the story, at some place, in front of some people.
    "line", "narration", "scene", "time", "enter", "leave",
    # What the author does to it.
    "note", "disclose", "learn", "never_learn", "forget", "join", "quit", "sleep",
]  # fmt: skip
KINDS: tuple[Kind, ...] = get_args(Kind)
LINE, NARRATION, SCENE, TIME, ENTER, LEAVE, NOTE, DISCLOSE = range(8)
PASSAGES, PLACED = KINDS[:SCENE], KINDS[:NOTE]

START = "start"  # in place of an event's id: a flashback to before the story begins
NOTHING_TO_PLACE = Placing()
MARKS = " \t\r\n*_`~\"'“”‘’()[]{}<>.,;:—–-"  # what is left of a passage is nothing, if it is only these


class HandView(NamedTuple):
    """One character's view of a passage, as a person wrote it."""

    person: str
    text: str  # empty if they perceived nothing
    of: str  # a fingerprint of the passage's text when this was written


@dataclass(frozen=True, slots=True, eq=False)
class Details:
    """Everything about an event but its kind and words. People are held by id, and None means not given.

    Many events of a story have the same details, so equal ones are one shared object.
    """

    speaker: str | None = None
    name: str | None = None  # the speaker's, as it was when they spoke
    present: tuple[str, ...] | None = None
    hearing: tuple[str, ...] | None = None
    asleep: tuple[str, ...] | None = None
    parts: tuple[Span, ...] | None = None
    pair: tuple[str, ...] | None = None  # the character and the player, if the story had just one character
    place: str | None = None
    date: str | None = None
    duration: int | None = None
    who: tuple[str, ...] | None = None
    entry: str | None = None
    events: tuple[str, ...] | None = None
    group: str | None = None
    flashback: str | None = None  # of a scene: the id of the event that it happens just before, or "start"
    take: int = 0  # above zero, a model writes the views. It goes up to have them written again.
    views: tuple[HandView, ...] = ()

    # Worked out from the words, and worked out again whenever they or the events just before them change.
    placing: Placing = NOTHING_TO_PLACE
    private: tuple[Span, ...] = ()
    seconds: int | None = None

    def dump(self) -> str:
        held = {field.name: value for field in _FIELDS if (value := getattr(self, field.name)) != field.default}
        return json.dumps(held, ensure_ascii=False, separators=(",", ":"))


_FIELDS = fields(Details)


@cache
def _reader() -> TypeAdapter[Details]:
    return TypeAdapter(Details)


@lru_cache(maxsize=65_536)
def load_details(stored: str) -> Details:
    return _reader().validate_json(stored)


class Event(NamedTuple):
    """One version of an event. Versions of the same event have the same `origin`: the number of the first."""

    number: int
    origin: int
    id: str
    kind: Kind
    text: str
    details: Details
    batch: int = 0  # the same for events that were told together, and 0 for one told alone

    @property
    def silent(self) -> bool:
        """All of it is thought or out of character, so that to anyone else nothing happened."""
        return any(span.kind != "whisper" for span in self.details.private) and not self._aloud.strip(MARKS)

    @property
    def wording(self) -> str:
        """The text. A scene has its place and date too, and no heading keeps a remark made out of character."""
        if self.kind not in ("scene", "time"):
            return self.text
        earlier = self.details.flashback and "earlier, in a flashback"
        return ", ".join(filter(None, (self._aloud.strip(), self.details.place, self.details.date, earlier)))

    @property
    def _aloud(self) -> str:
        at, rest = 0, []
        for span in self.details.private:
            if span.kind != "whisper":
                rest.append(self.text[at : span.start])
                at = span.stop
        return "".join([*rest, self.text[at:]])
