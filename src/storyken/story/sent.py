"""Events, as they are sent."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from storyken import limits
from storyken.story import clock
from storyken.story.events import START, Kind
from storyken.story.fields import Id, Model, Name, Names, Prose, Text
from storyken.story.inferred import PartKind


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _seconds(value: object) -> object:
    if not isinstance(value, str):
        return value
    seconds = int(value) if value.isdecimal() and len(value) < 14 else clock.read(value)
    if seconds is None:
        raise ValueError("must be a length of time, such as 'two days', 'PT90M' or a number of seconds")
    return seconds


def _anchor(value: object) -> object:
    return {True: START, False: None}[value] if isinstance(value, bool) else value


Flashback = Annotated[Id | None, BeforeValidator(_anchor, json_schema_input_type=str | bool | None)]
Who = Annotated[Names, BeforeValidator(_listed, json_schema_input_type=str | list[str])]
EventIds = Annotated[tuple[Id, ...], Field(min_length=1, max_length=limits.EVENTS_IN_A_RULE)]
Duration = Annotated[int, Field(ge=0, le=10**13), BeforeValidator(_seconds, json_schema_input_type=str | int)]


class NewPart(Model):
    """A stretch of a passage, stated exactly."""

    kind: PartKind
    text: Prose
    by: Name | None = Field(default=None, description="Who speaks, thinks or whispers. If left out, the speaker.")
    to: Who = Field(default=(), description="A whisper's listeners.")

    @model_validator(mode="after")
    def _only_whispers_have_listeners(self) -> Self:
        if self.to and self.kind != "whisper":
            raise ValueError("only a whisper has `to`")
        return self


Parts = Annotated[tuple[NewPart, ...], Field(max_length=limits.LIST_ITEMS)]

_SENSES = ("present", "hearing", "asleep")
# For each kind: the fields that it needs, and the others that it may have.
_FIELDS: dict[Kind, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "line": (("speaker", "text"), (*_SENSES, "parts")),
    "narration": (("text",), ("speaker", *_SENSES, "parts")),
    "scene": ((), ("text", "place", "date", "flashback", *_SENSES)),
    "time": (("text",), ("duration", *_SENSES)),
    "enter": (("who",), ("text",)),
    "leave": (("who",), ()),
    "note": (("text",), ("speaker", "present")),
    "disclose": (("who",), ("text", "entry", "speaker")),
    "learn": (("who",), ("entry", "events")),
    "never_learn": (("who",), ("entry", "events")),
    "forget": (("who", "events"), ()),
    "join": (("who", "group"), ()),
    "quit": (("who", "group"), ()),
    "sleep": ((), ("who",)),
}
_NEEDS_ONE_OF = {"disclose": ("text", "entry"), "learn": ("entry", "events"), "never_learn": ("entry", "events")}


class NewEvent(Model):
    """One thing that happened, or that the author did."""

    id: Id | None = Field(default=None, description="Your own id. Sending the same event again changes nothing.")
    kind: Kind = Field(default="narration", description="If left out: `line` with a speaker, else `narration`.")
    speaker: Name | None = Field(default=None, description="Who speaks. In a disclosure, who told them.")
    text: Text = Field(default="", description="For `enter`, an arrival note that only those who arrive get.")
    present: Names | None = Field(default=None, description="Who was there. If left out, it is inferred.")
    hearing: Names | None = Field(default=None, description="Who hears but does not see. If left out, it is inferred.")
    asleep: Names | None = Field(default=None, description="Who is there and perceives nothing.")
    parts: Parts | None = Field(default=None, description="The passage, split exactly. If left out, it is inferred.")
    place: Name | None = Field(default=None, description="Where a scene is set.")
    date: Name | None = Field(default=None, description="When a scene is set, in any words.")
    flashback: Flashback = Field(
        default=None, description="The earlier event that a scene happens just before, or `start` (also `true`)."
    )
    duration: Duration | None = Field(default=None, description="How much time passes. If left out, as the text says.")
    who: Who | None = Field(default=None, description="Whom a marker or a control is for. `#Name` is a group.")
    entry: Name | None = Field(default=None, description="The id or title of an entry to disclose or rule on.")
    events: EventIds | None = Field(default=None, description="The ids of earlier events to rule on or forget.")
    group: Name | None = Field(default=None, description="The group to join or quit.")

    @model_validator(mode="before")
    @classmethod
    def _from_what_is_given(cls, value: Any) -> Any:
        if not isinstance(value, Mapping):
            return value
        implied: dict[str, object] = {"kind": "line"} if value.get("speaker") else {}
        if value.get("text"):
            return implied | dict(value)
        if isinstance(parts := value.get("parts"), list | tuple):
            texts = (part.get("text") if isinstance(part, Mapping) else getattr(part, "text", "") for part in parts)
            return {**implied, **value, "text": " ".join(text for text in texts if isinstance(text, str))}
        if isinstance(duration := value.get("duration"), int | str) and isinstance(seconds := _seconds(duration), int):
            return {"kind": "time", **value, "text": clock.later(seconds)}
        return implied | dict(value)

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        needed, allowed = _FIELDS[self.kind]
        given = {name for name in self.model_fields_set if getattr(self, name) is not None} - {"id", "kind", "text"}
        if self.text.strip():
            given.add("text")
        if self.kind == "line" and not self.speaker:
            raise ValueError("a line needs a speaker; without one, use the kind 'narration'")
        for name in needed:
            if name not in given or not getattr(self, name):
                raise ValueError("the text is empty" if name == "text" else f"a {self.kind} event needs `{name}`")
        for name in sorted(given.difference(needed, allowed)):
            raise ValueError(f"a {self.kind} event has no {name}")
        if (choice := _NEEDS_ONE_OF.get(self.kind)) and len(given.intersection(choice)) != 1:
            raise ValueError(f"a {self.kind} event needs either `{choice[0]}` or `{choice[1]}`")
        if self.parts:
            self.stretches()
        return self

    def stretches(self) -> list[tuple[int, int]]:
        """Where each part is in the text. They must be all of it, so that no private word falls between two."""
        found, at = [], 0
        for number, part in enumerate(self.parts or ()):
            words = part.text.strip()
            start = self.text.find(words, at)
            if start < 0 or self.text[at:start].strip():
                raise ValueError(f"part {number} is not what comes next in the text; leave the text out, or match it")
            found.append((start, at := start + len(words)))
        if found and self.text[at:].strip():
            raise ValueError("the parts do not cover the end of the text")
        return found
