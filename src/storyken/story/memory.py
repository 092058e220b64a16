"""A memory, as a person writes it."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from storyken import limits
from storyken.story.fields import Id, Model, Name, Names, Prose, Text

MemoryKind = Literal[
    "episode", "belief", "relationship", "skill", "fact", "intention", "mood", "forgot", "diary", "summary"
]
Strength = Literal["clear", "fading", "faded"]
Origin = Literal["written", "learned", "edited"]
Status = Literal["active", "done", "dropped", "superseded", "removed", "rejected"]
Importance = Annotated[int, Field(ge=1, le=5)]
Intensity = Annotated[int, Field(ge=0, le=3)]
Wording = Annotated[Prose, Field(max_length=limits.NOTE_CHARACTERS)]  # of a summary, a diary entry or a fact
Stretches = Annotated[int, Field(ge=1, le=limits.LIST_ITEMS)]


class Evidence(Model):
    """An event that a memory rests on, and words from the character's view of it."""

    event: Id
    quote: Text = ""


class Basis(Model):
    """When a summary or a diary entry was written and, unless a person wrote it, the views that it was drawn from."""

    by: Literal["person", "model", "extracts"] = "person"
    after: Id | None = None  # their latest event then
    views: int = Field(default=0, ge=0, le=limits.EVENTS_PER_STORY)  # how many they had
    seal: Text = ""  # a fingerprint of those: it counts only while they still have them
    origins: str = Field(default="", pattern=r"^(\d{1,15}(-\d{1,15})?(,|$))*$")  # their first records, for a purge


class Memory(Model):
    """Something that one character holds. With no evidence it is a core memory, which they have from the start."""

    id: Id = Field(default="", description="Made for you if left out.")
    character: Name = Field(description="Whose it is.")
    kind: MemoryKind = "episode"
    title: Name | None = Field(default=None, description="A newer fact supersedes one with the same title.")
    body: Prose = Field(description="In the character's own voice.")
    gist: Text = Field(default="", description="What is left once it has faded. If left out, the title.")
    keys: Names = Field(default=(), description="Words that call it to mind.")
    about: Names = Field(default=(), description="The people that it is about, by name.")
    importance: Importance = Field(default=3, description="From 1 to 5. At 4 or more it never fades.")
    emotion: Name | None = None
    intensity: Intensity = Field(default=0, description="Of the emotion, from 0 to 3. At 3 it never fades.")
    strength: Strength | None = Field(
        default=None, description="Holds it at this strength, whatever they live through."
    )
    told_by: Name | None = Field(default=None, description="Who told them. If left out, they saw it themselves.")
    trust: int = Field(
        default=0, ge=-2, le=2, description="For a relationship: how it moved their trust, from -2 to 2."
    )
    status: Status = "active"
    evidence: Annotated[tuple[Evidence, ...], Field(max_length=limits.LIST_ITEMS)] = Field(
        default=(), description="It counts only while the character has a view of each of these events."
    )
    basis: SkipJsonSchema[Basis | None] = Field(default=None, exclude_if=lambda basis: basis is None)

    @model_validator(mode="after")
    def _status_fits_its_kind(self) -> Self:
        if self.status in ("done", "dropped") and self.kind != "intention":
            raise ValueError(f"only an intention can be {self.status}")
        if self.status in ("superseded", "rejected") and self.kind != "fact":
            raise ValueError(f"only a fact can be {self.status}")
        if self.kind == "summary" and not self.basis:
            raise ValueError("a summary is written in the character's notes, and not as a memory")
        if self.kind == "relationship" and not self.about:
            raise ValueError("a relationship needs `about`")
        if self.trust and self.kind != "relationship":
            raise ValueError("only a relationship moves trust")
        return self

    @property
    def wording(self) -> str:
        return f"{self.title}: {self.body}" if self.title else self.body
