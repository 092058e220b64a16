"""The author's ledger: claims about the story, the states that people and places go through, and relations."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from storyken import limits
from storyken.story.fields import Id, Model, Name, Names, Prose, Text

WITNESSES, READER = "@witnesses", "@reader"
ClaimKind = Literal["fact", "event", "setup", "motif"]
Review = Literal["approved", "proposed", "rejected"]
RelationKind = Literal["remembers", "contradicts", "marks", "caused_by", "true_cause"]
Lines = Annotated[tuple[Prose, ...], Field(max_length=limits.LIST_ITEMS)]


class Spine(Model):
    """What does not change in a character. The hidden desire is the author's alone, and the rest is their own."""

    goal: Text = ""
    desire: Text = Field(default="", description="What they want and do not admit.")
    fear: Text = ""
    lie: Text = Field(default="", description="The false thing that they believe, as they believe it.")
    voice: Text = ""


class Holding(Model):
    """Someone who holds a claim."""

    who: Name = Field(
        description="A character, a `#Group`, `reader`, or `witnesses` for all who perceived `first_seen`."
    )
    since: Id | None = Field(default=None, description="An event. If left out, `first_seen`, or else the start.")

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        return {"who": value} if isinstance(value, str) else value


def _holdings(value: object) -> object:
    return () if value in ("author", "@author") else [value] if isinstance(value, str) else value


def _sentence(subject: object, attribute: object, value: object) -> str:
    return f"{subject}'s {attribute} is {value}."


HeldBy = Annotated[
    tuple[Holding, ...],
    Field(max_length=limits.LIST_ITEMS),
    BeforeValidator(_holdings, json_schema_input_type=str | list[str | Holding]),
]


class Claim(Model):
    """Something that is so in the story. One that nobody holds is the author's alone, and reaches no prompt."""

    id: Id = Field(default="", description="Made for you if left out.")
    kind: ClaimKind = "fact"
    text: Prose = Field(description="It may be left out of a typed claim.")
    held_by: HeldBy = Field(default=(), description="If left out: the witnesses of `first_seen`, else only the author.")
    first_seen: Id | None = Field(default=None, description="The event in which it first shows.")
    quote: Text = Field(default="", description="The words of that event that show it.")
    status: Literal["dormant", "paid_off", "contradicted"] = "dormant"
    keys: Names = Field(default=(), description="Words by which a passage is known to touch it.")
    subject: Name | None = None
    attribute: Name | None = Field(default=None, description="Such as `eye colour`. For a death, `status`.")
    value: Name | None = Field(default=None, description="Such as `grey`. For a death, `dead`.")
    valid_from: Id | None = Field(default=None, description="The event from which it is so. If left out, the start.")
    valid_until: Id | None = Field(default=None, description="The first event at which it is no longer so.")
    participants: Names = Field(default=(), description="For an event: who took part.")
    cause: Text = Field(default="", description="For an event: why it happened.")
    cause_withheld: bool = Field(default=True, description="The cause is the author's alone, whoever holds the event.")
    review: Review = Field(default="approved", description="Only approved claims count.")

    @model_validator(mode="before")
    @classmethod
    def _safe_defaults(cls, value: Any) -> Any:
        if isinstance(value, str):
            return {"text": value}
        if not isinstance(value, Mapping):
            return value
        implied: dict[str, object] = {"held_by": WITNESSES} if value.get("first_seen") else {}
        if all(value.get(name) for name in ("subject", "attribute", "value")):
            implied["text"] = _sentence(value["subject"], value["attribute"], value["value"])
        return implied | dict(value)

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        if (self.attribute or self.value) and not (self.subject and self.attribute and self.value):
            raise ValueError("a typed claim needs all of subject, attribute and value")
        if self.quote.strip() and not self.first_seen:
            raise ValueError("a quote needs `first_seen`, the event that it is from")
        return self

    @property
    def wording(self) -> str:
        """What its holders have."""
        return f"{self.text} The cause: {self.cause}" if self.cause and not self.cause_withheld else self.text

    def blank(self) -> "Claim":
        """What a purge leaves: it holds none of the words, and counts for nothing."""
        return Claim(id=self.id, text="Erased.", review="rejected")

    @property
    def typed(self) -> str | None:
        """The text that its subject, attribute and value make."""
        return _sentence(self.subject, self.attribute, self.value) if self.attribute else None

    @property
    def named(self) -> bool:
        """Someone is given it by name, so its words may go into a context."""
        return any(holding.who != WITNESSES for holding in self.held_by)

    @property
    def events(self) -> set[str]:
        return set(filter(None, (self.first_seen, self.valid_from, self.valid_until, *(h.since for h in self.held_by))))


class State(Model):
    """How a character, place or institution stands for a stretch of the story.

    Each of the four lists of knowledge holds claims' ids, or plain sentences. The gate adds what it can tell.
    """

    id: Id = Field(default="", description="Made for you if left out.")
    subject: Name
    of: Literal["character", "place", "institution"] = "character"
    title: Name | None = None
    valid_from: Id | None = Field(default=None, description="The event at which it begins. If left out, the start.")
    valid_until: Id | None = Field(default=None, description="The first event after it. A later state covers it.")
    disposition: Text = ""
    knows: Lines = ()
    must_not_know: Lines = ()
    reader_knows: Lines = ()
    author_knows: Lines = ()
    motifs: Lines = ()
    warnings: Lines = Field(default=(), description="Notes for the author alone.")
    voice_rules: Lines = ()

    @property
    def events(self) -> set[str]:
        return set(filter(None, (self.valid_from, self.valid_until)))


class Relation(Model):
    """Joins two things, each a claim or an event, by their ids. The source of `remembers` may be a character."""

    id: Id = Field(default="", description="Made for you if left out.")
    kind: RelationKind
    source: Id
    target: Id
    held_open: bool = Field(default=False, description="For `contradicts`: it is on purpose, and raises no alarm.")
    note: Text = ""

    @model_validator(mode="after")
    def _only_contradictions_are_held_open(self) -> Self:
        if self.held_open and self.kind != "contradicts":
            raise ValueError("only a contradiction can be held open")
        return self


LedgerPart = Claim | State | Relation
