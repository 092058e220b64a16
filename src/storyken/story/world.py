"""Characters and entries, each piece of them marked with who knows it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, Literal, Self, cast, get_args

from pydantic import BeforeValidator, Field, model_validator

from storyken import limits
from storyken.errors import NotFoundError
from storyken.story.fields import Id, Model, Name, Names, Prose, Text
from storyken.story.ledger import Claim, Relation, Spine, State
from storyken.story.memory import Memory
from storyken.story.names import Roster, fold
from storyken.story.traits import Traits

PUBLIC_PARTS = ("appearance",)
Mode = Literal["standard", "perspectives"]
Effort = Literal["off", "minimal", "balanced", "thorough"]
KeyLogic = Literal["any", "all", "not_all", "none"]
Matching = Literal["forms", "words", "anywhere"]
Order = Annotated[int, Field(ge=-(10**9), le=10**9)]


def _audience(value: object) -> object:
    if isinstance(value, str) and value not in ("everyone", "owner", "author"):
        raise ValueError("must be 'everyone', 'owner', 'author' or a list of characters")
    return value


KnownBy = Annotated[Literal["everyone", "owner", "author"] | Names, BeforeValidator(_audience)]


class SheetPart(Model):
    """One part of a character sheet, such as their appearance or their past."""

    text: Prose
    known_by: KnownBy = "owner"


def spelt_out(sheet: object) -> object:
    """A sheet in any of its short forms, as the fields that were given for each part."""

    def fields(part: object) -> object:
        if isinstance(part, SheetPart):
            return part.model_dump(exclude_unset=True)
        return {"text": part} if isinstance(part, str) else part

    if isinstance(sheet, str):
        sheet = {"description": sheet}
    return {title: fields(part) for title, part in sheet.items()} if isinstance(sheet, Mapping) else sheet


def _parts(sheet: object) -> object:
    sheet = spelt_out(sheet)
    if not isinstance(sheet, Mapping):
        return sheet
    parts = {}
    for title, fields in sheet.items():
        public = isinstance(fields, Mapping) and str(title).strip().casefold() in PUBLIC_PARTS
        parts[title] = {"known_by": "everyone", **fields} if public else fields
    return parts


Sheet = Annotated[
    dict[Name, SheetPart],
    Field(max_length=limits.LIST_ITEMS),
    BeforeValidator(_parts, json_schema_input_type=str | dict[str, str | SheetPart]),
]


class Character(Model):
    """A person. The name, the pronouns and the `appearance` part are public; the rest of the sheet is their own."""

    id: Id = Field(default="", description="Stable through renames. Made for you if left out.")
    name: Name
    aliases: Names = ()
    pronouns: Name | None = None
    groups: Names = Field(default=(), description="The groups that they belong to as the story starts.")
    sheet: Sheet = Field(default_factory=dict)
    traits: Traits = Field(default_factory=dict, description="How they differ from the average person, from -3 to 3.")
    spine: Spine | None = None
    learns: bool | None = Field(
        default=None, description="If left out, they learn once they have a real part, unless they are the player."
    )

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        return {"name": value} if isinstance(value, str) else value


class Entry(Model):
    """A piece of the world. It is always in context if pinned, else found by its keys or, with none, by meaning."""

    id: Id = Field(default="", description="Made for you if left out.")
    kind: Literal["lore", "place", "backstory", "scenario", "intention"] = "lore"
    title: Name | None = None
    text: Prose
    owner: Name | None = None
    known_by: KnownBy = Field(
        default="everyone",
        description="If left out: the owner if there is one, the author for backstory and intentions, else everyone.",
    )
    pinned: bool = Field(default=False, description="If left out: true for a scenario or an intention.")
    keys: Names = ()
    secondary_keys: Names = Field(default=(), description="Once a key is met, these must fit `logic` too.")
    logic: KeyLogic = Field(default="any", description="How many of the secondary keys must be there.")
    matching: Matching = Field(
        default="forms",
        description="`forms`: whole words, in any form. `words`: whole words, as written. `anywhere`: inside words "
        "too. With the last two, a key may be a `/pattern/flags`.",
    )
    case_sensitive: bool = Field(default=False, description="Keys match only as written, in the same letter case.")
    order: Order = Field(default=100, description="Where not all entries fit, the higher go in first.")

    @model_validator(mode="before")
    @classmethod
    def _safe_defaults(cls, value: Any) -> Any:
        if not isinstance(value, Mapping):
            return value
        kind = value.get("kind")
        known_by = "owner" if value.get("owner") else "author" if kind in ("backstory", "intention") else "everyone"
        return {"known_by": known_by, "pinned": kind in ("scenario", "intention"), **value}

    @model_validator(mode="after")
    def _has_its_owner(self) -> Self:
        if self.known_by == "owner" and self.owner is None:
            raise ValueError("known_by is 'owner', but the entry has no owner")
        return self

    @property
    def wording(self) -> str:
        return f"{self.title}: {self.text}" if self.title else self.text


Part = Character | Entry | Memory | Claim | State | Relation
PartKind = Literal["character", "entry", "memory", "claim", "state", "relation"]
PART_TYPES: dict[str, type[Part]] = {
    "character": Character,
    "entry": Entry,
    "memory": Memory,
    "claim": Claim,
    "state": State,
    "relation": Relation,
}
_PART_KINDS = dict(zip(PART_TYPES.values(), get_args(PartKind), strict=True))


def kind_of(part: Part) -> PartKind:
    return cast(PartKind, _PART_KINDS[type(part)])


@dataclass(frozen=True, eq=False)
class Setting:
    """The characters, entries, written memories and ledger of a world or a story at one moment, by id."""

    characters: Mapping[str, Character] = field(default_factory=dict)
    entries: Mapping[str, Entry] = field(default_factory=dict)
    memories: Mapping[str, Memory] = field(default_factory=dict)
    claims: Mapping[str, Claim] = field(default_factory=dict)
    states: Mapping[str, State] = field(default_factory=dict)
    relations: Mapping[str, Relation] = field(default_factory=dict)

    @classmethod
    def of(cls, parts: list[Part]) -> Self:
        """A later part replaces an earlier one with the same id."""
        held: dict[type, dict[str, Any]] = {shape: {} for shape in PART_TYPES.values()}
        for part in parts:
            held[type(part)][part.id] = part
        return cls(*held.values())

    def changed(self, without: Iterable[tuple[PartKind, str]], parts: Iterable[Part]) -> Self:
        """A copy with some parts left out, and then others put in."""
        held: dict[str, dict[str, Any]] = {kind: dict(self.holding(kind)) for kind in get_args(PartKind)}
        for kind, part_id in without:
            held[kind].pop(part_id, None)
        for part in parts:
            held[kind_of(part)][part.id] = part
        return type(self)(*held.values())

    @property
    def parts(self) -> list[Part]:
        return [part for kind in get_args(PartKind) for part in self.holding(kind).values()]

    def holding(self, kind: PartKind) -> Mapping[str, Part]:
        holders: tuple[Mapping[str, Part], ...] = (
            self.characters,
            self.entries,
            self.memories,
            self.claims,
            self.states,
            self.relations,
        )
        return holders[get_args(PartKind).index(kind)]

    def entry(self, key: str) -> Entry:
        """An entry by its id, or by its title if no other has it."""
        if key in self.entries:
            return self.entries[key]
        titled = [entry for entry in self.entries.values() if entry.title and fold(entry.title) == fold(key)]
        if len(titled) != 1:
            raise NotFoundError(
                f"{'Several entries are' if titled else 'No entry is'} called {key!r}. Use the entry's id."
            )
        return titled[0]

    @cached_property
    def roster(self) -> Roster:
        return Roster((c.id, c.name, c.aliases) for c in self.characters.values())


class ChatLink(Model):
    """Which of a story's events and parts mirror a client's chat."""

    tag: Id  # the ids of its messages start with this
    parts: dict[str, str] = Field(default_factory=dict)  # by id, a fingerprint of each as the client last sent it


class Options(Model):
    """How a story relates to its world, who it is about, and how its minds work."""

    world: Id | None = None
    follow: bool = False
    player: Id | None = None
    leads: tuple[Id, ...] | None = Field(default=None, description="The characters in play; null for all of them.")
    shared_history: bool = False
    mode: Mode = "standard"
    effort: Effort | None = Field(default=None, description="Null for the library's setting.")
    fading: bool = True
    year: int | None = Field(default=None, ge=-10_000, le=10_000, description="When it is set, to find anachronisms.")
    narrator: Id | None = Field(default=None, description="The character who tells it in the first person.")
    chat: ChatLink | None = None
    generation: Text = Field(default="", description="New at each rebuild, so that nothing learned before counts.")
    without: tuple[tuple[PartKind, Id], ...] = Field(default=(), description="Parts of the world left out here.")
    amended: tuple[tuple[PartKind, Id, Text], ...] = Field(
        default=(), description="Fields of the world's parts changed here."
    )
