"""The parts of a saved scene that are read."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from storyken import limits
from storyken.formats.tavern.fields import Foreign, Words
from storyken.story.fields import Name
from storyken.story.names import fold

Keyword = Annotated[str, AfterValidator(fold)]


def _by_name(value: object) -> object:
    """Characters come as a list in older files, and by name in newer ones."""
    if not isinstance(value, Mapping):
        return value
    return [{"name": name, **fields} if isinstance(fields, Mapping) else fields for name, fields in value.items()]


def _as_visibility(value: object) -> object:
    if isinstance(value, str) and value in ("everyone", "owner"):
        return {"mode": value}
    return {"mode": "list", "characters": value} if isinstance(value, str | list) else value


class _Visibility(Foreign):
    mode: Keyword = ""
    characters: Words = Field(default_factory=list)


Visibility = Annotated[_Visibility, BeforeValidator(_as_visibility)]


class Person(Foreign):
    name: Name
    description: str = ""
    gender: str = ""
    is_player: bool = False
    base_attributes: dict[str, Any] = Field(default_factory=dict)
    details: dict[str, Any] = Field(default_factory=dict)


People = Annotated[list[Person], Field(max_length=limits.LIST_ITEMS), BeforeValidator(_by_name)]


class Message(Foreign):
    id: int | None = None
    typ: Keyword
    message: str = ""
    source: str = ""
    flags: int = 0
    hidden: bool = False
    ts: str = ""
    present: Words | None = None
    visibility: Visibility | None = None
    character_name: str = ""
    kind: Keyword = ""
    arrival_note: str = ""


class Meta(Foreign):
    visibility: Visibility | None = None
    character: str = ""
    owner: str = ""


class Text(Meta):
    """A world entry, or a piece of archived history."""

    id: str = ""
    text: str = ""
    end: int | None = None
    meta: Meta = Field(default_factory=Meta)


class Disclosure(Foreign):
    text: str
    audience: Visibility | None = None
    message_id_boundary: int | None = None


class Rule(Foreign):
    character: str
    target: Any = None
    kind: Keyword


class Knowledge(Foreign):
    disclosures: list[Disclosure] = Field(default_factory=list)


class WorldState(Foreign):
    manual_context: Annotated[dict[str, Text], Field(max_length=limits.LORE_ENTRIES)] = Field(default_factory=dict)
    knowledge: list[Rule] = Field(default_factory=list)


class Document(Foreign):
    format_version: int = 0
    name: str = ""
    title: str = ""
    description: str = ""
    intro: str = ""
    active_characters: Words | None = None
    character_data: People = Field(default_factory=list)
    characters: People = Field(default_factory=list)
    inactive_characters: People = Field(default_factory=list)
    history: Annotated[list[Message], Field(max_length=limits.CHAT_MESSAGES)] = Field(default_factory=list)
    archived_history: Annotated[list[Text], Field(max_length=limits.LORE_ENTRIES)] = Field(default_factory=list)
    world_state: WorldState = Field(default_factory=WorldState)
    knowledge: Knowledge = Field(default_factory=Knowledge)
