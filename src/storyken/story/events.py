"""Events, as they are sent and as they are kept."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal, NamedTuple, Self, get_args

from pydantic import Field, model_validator

from storyken.story.fields import Id, Model, Name, Names, Text

Kind = Literal["line", "narration", "scene", "time", "note"]
KINDS: tuple[Kind, ...] = get_args(Kind)
LINE, NARRATION, SCENE, TIME, NOTE = range(len(KINDS))


class NewEvent(Model):
    """One thing that happened."""

    id: Id | None = Field(default=None, description="Your own id. Sending the same event again changes nothing.")
    kind: Kind = Field(default="narration", description="If left out: `line` with a speaker, else `narration`.")
    speaker: Name | None = None
    text: Text = ""
    present: Names | None = Field(default=None, description="Who was there. If left out, the company carries on.")
    place: Name | None = Field(default=None, description="Where a scene is set.")
    date: Name | None = Field(default=None, description="When a scene is set, in any words.")

    @model_validator(mode="before")
    @classmethod
    def _kind_from_speaker(cls, value: Any) -> Any:
        return {"kind": "line", **value} if isinstance(value, Mapping) and value.get("speaker") else value

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if self.kind == "line" and not self.speaker:
            raise ValueError("a line needs a speaker; without one, use the kind 'narration'")
        if self.speaker and self.kind in ("scene", "time"):
            raise ValueError(f"a {self.kind} event has no speaker")
        if self.kind != "scene" and (self.place or self.date):
            raise ValueError("only a scene has a place or a date")
        if self.kind != "scene" and not self.text.strip():
            raise ValueError("the text is empty")
        return self


@dataclass(frozen=True, slots=True, eq=False)
class Details:
    """Everything about an event but its kind and words. People are held by id.

    Most events of a story have the same details, so equal ones are one shared object.
    """

    speaker: str | None = None
    name: str | None = None  # the speaker's, as it was when they spoke
    present: tuple[str, ...] | None = None  # None when it was not given
    pair: tuple[str, ...] | None = None  # the character and the player, if the story had just one character
    place: str | None = None
    date: str | None = None

    def dump(self) -> str:
        fields = {name: value for name in self.__slots__ if (value := getattr(self, name)) is not None}
        return json.dumps(fields, ensure_ascii=False, separators=(",", ":"))


@lru_cache(maxsize=65_536)
def load_details(stored: str) -> Details:
    fields: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in json.loads(stored).items()}
    return Details(**fields)


class Event(NamedTuple):
    """One version of an event. Versions of the same event have the same `origin`: the number of the first."""

    number: int
    origin: int
    id: str
    kind: Kind
    text: str
    details: Details

    @property
    def wording(self) -> str:
        """The text, and for a scene its place and date too."""
        if self.kind != "scene":
            return self.text
        return ", ".join(filter(None, (self.text.strip(), self.details.place, self.details.date)))
