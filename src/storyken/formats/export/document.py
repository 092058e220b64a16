"""The shape of an export, field by field."""

from collections import Counter
from collections.abc import Hashable, Iterable
from datetime import datetime
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import AfterValidator, ConfigDict, Field, StrictBool, model_validator

from storyken.formats.export.details import read_details
from storyken.story.changes import Track
from storyken.story.events import Details, Kind
from storyken.story.fields import Id, Label, Model, Name, Text, checked
from storyken.story.layout import Layout
from storyken.story.learned import BODIES, ResultKind
from storyken.story.ledger import Claim, Relation, State
from storyken.story.memory import Memory
from storyken.story.names import VIEWERS, refuse_reserved
from storyken.story.world import Character, Entry, Options, Part


def _dated(moment: str) -> str:
    try:
        datetime.fromisoformat(moment)
    except ValueError:
        raise ValueError("must be a date and time, such as 2030-01-31T18:00:00+00:00") from None
    return moment


def _identified(part: Part) -> Part:
    if not part.id:
        raise ValueError("needs an id")
    if isinstance(part, Character):
        refuse_reserved(part.name)
        if part.id.removeprefix("@") in VIEWERS:
            raise ValueError(f"the id {part.id!r} is reserved")
    return part


def _each_once(what: str, values: Iterable[Hashable]) -> None:
    for value, count in Counter(values).items():
        if count > 1:
            raise ValueError(f"the {what} {value!r} is used twice")


# Far inside what SQLite and JavaScript can count, with room for the story to go on.
Position = Annotated[int, Field(strict=True, ge=0, le=10**15)]
Number = Annotated[int, Field(strict=True, ge=1, le=10**15)]
Moment = Annotated[Name, AfterValidator(_dated)]
StoredCharacter = Annotated[Character, AfterValidator(_identified)]
StoredEntry = Annotated[Entry, AfterValidator(_identified)]
StoredMemory = Annotated[Memory, AfterValidator(_identified)]


class EventBody(Model):
    """Its other fields are those of `Details`."""

    model_config = ConfigDict(extra="allow")

    id: Id
    kind: Kind
    text: Text

    @cached_property
    def details(self) -> Details:
        return read_details(self.kind, self.text, self.model_extra or {})

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        _ = self.details
        return self


class RecordItem(Model):
    number: Number
    origin: Number | None = None
    batch: Position = 0
    copied: StrictBool = False
    event: EventBody | None = None
    character: StoredCharacter | None = None
    entry: StoredEntry | None = None
    memory: StoredMemory | None = None
    claim: Annotated[Claim, AfterValidator(_identified)] | None = None
    state: Annotated[State, AfterValidator(_identified)] | None = None
    relation: Annotated[Relation, AfterValidator(_identified)] | None = None
    layout: Layout | None = None
    options: Options | None = None

    @model_validator(mode="after")
    def _holds_one_thing(self) -> Self:
        if sum(body is not None for body in (self.event, *self._pieces)) != 1:
            raise ValueError(
                "a record holds exactly one of event, character, entry, memory, claim, state, relation, layout "
                "and options"
            )
        if self.origin and (not self.event or self.origin > self.number):
            raise ValueError("only an event has an origin, which is the number of its first version")
        if self.batch and not self.event:
            raise ValueError("only an event has a batch")
        if self.copied and (self.event or self.options or self.layout):
            raise ValueError("only a character, an entry or a memory can be copied from a world")
        return self

    @property
    def piece(self) -> Part | Options | Layout | None:
        return next(filter(None, self._pieces), None)

    @property
    def _pieces(self) -> tuple[Part | Options | Layout | None, ...]:
        return self.character, self.entry, self.memory, self.claim, self.state, self.relation, self.layout, self.options


class SpliceItem(Model):
    track: Track
    start: Position
    stop: Position
    records: str


class ChangeItem(Model):
    revision: Number
    action: Name
    returns_to: Number | None = None
    made: Moment
    splices: list[SpliceItem] = Field(min_length=1)

    @model_validator(mode="after")
    def _returns_to_the_past(self) -> Self:
        if self.returns_to and self.returns_to >= self.revision:
            raise ValueError("returns_to must be an earlier revision")
        return self


class CheckpointItem(Model):
    name: Label
    revision: Number
    created: Moment


class ResultItem(Model):
    number: Number
    kind: ResultKind
    key: Name
    subject: Text = ""
    sources: str
    body: dict[str, Any]

    @cached_property
    def answer(self) -> Model:
        answer: Model = checked(BODIES[self.kind], self.body, "body")
        return answer

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        _ = self.answer
        return self


class StoryPart(Model):
    id: Id
    title: Name
    created: Moment
    records: list[RecordItem]
    purged: list[Number] = Field(default_factory=list)
    changes: list[ChangeItem] = Field(min_length=1)
    checkpoints: list[CheckpointItem] = Field(default_factory=list)
    learned: list[ResultItem] = Field(default_factory=list)

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        _each_once("record number", [*(record.number for record in self.records), *self.purged])
        _each_once("result number", (result.number for result in self.learned))
        _each_once("checkpoint name", (checkpoint.name for checkpoint in self.checkpoints))
        for revision, change in enumerate(self.changes, 1):
            if change.revision != revision:
                raise ValueError(f"revision {change.revision} stands where revision {revision} should")
        for checkpoint in self.checkpoints:
            if checkpoint.revision > len(self.changes):
                raise ValueError(f"the checkpoint {checkpoint.name!r} names a revision that the story lacks")
        return self


class WorldPart(Model):
    id: Id
    name: Name
    characters: list[StoredCharacter] = Field(default_factory=list)
    entries: list[StoredEntry] = Field(default_factory=list)
    memories: list[StoredMemory] = Field(default_factory=list)

    @model_validator(mode="after")
    def _has_distinct_parts(self) -> Self:
        _each_once("character id", (character.id for character in self.characters))
        _each_once("entry id", (entry.id for entry in self.entries))
        _each_once("memory id", (memory.id for memory in self.memories))
        return self


class Document(Model):
    format: str
    version: Number
    story: StoryPart | None = None
    world: WorldPart | None = None

    @model_validator(mode="after")
    def _holds_something(self) -> Self:
        if not (self.story or self.world):
            raise ValueError("it holds neither a story nor a world")
        if self.story:
            named = {record.options.world for record in self.story.records if record.options}
            if len(named | {self.world.id} if self.world else named) > 1:
                raise ValueError("it names more than one world, and a story is set in one")
        return self
