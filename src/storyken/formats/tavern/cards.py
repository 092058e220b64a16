"""Character cards, in versions 1 to 3."""

from collections.abc import Mapping
from typing import Any

from pydantic import AliasChoices, Field

from storyken.formats.tavern.fields import Foreign, Ignored, expanded, short
from storyken.story.chat import Card, card_id
from storyken.story.fields import Name, checked
from storyken.story.world import Character, Entry

_BOOKKEEPING = dict.fromkeys(
    """spec spec_version avatar chat fav create_date creation_date modification_date json_data date_added chat_size
    date_last_chat data_size shallow world""".split(),  # noqa: SIM905
    ...,
)


class CardFields(Foreign):
    name: Name = Field(validation_alias=AliasChoices("name", "char_name"))
    nickname: str = ""
    description: str = Field(default="", validation_alias=AliasChoices("description", "char_persona"))
    personality: str = ""
    scenario: str = Field(default="", validation_alias=AliasChoices("scenario", "world_scenario"))
    character_book: dict[str, Any] = Field(default_factory=dict)
    extensions: dict[str, Any] = Field(default_factory=dict)

    @property
    def book_names(self) -> list[str]:
        """What its embedded book may be called as a file of its own."""
        names = self.extensions.get("world"), self.character_book.get("name")
        return [short(name) for name in names if isinstance(name, str) and short(name)]


def is_card(value: Mapping[str, Any]) -> bool:
    if str(value.get("spec")).startswith("chara_card") or "char_persona" in value:
        return True
    fields = value["data"] if isinstance(value.get("data"), dict) else value
    return "name" in fields and not fields.keys().isdisjoint(("first_mes", "personality", "mes_example", "description"))


def fields_of(card: Card) -> CardFields:
    data = card.card.get("data")
    given = {"name": card.card.get("name"), **data} if isinstance(data, dict) else card.card
    fields: CardFields = checked(CardFields, given, f"{card.file}: card")
    return fields


def character_of(file: str, card: CardFields, player: str | None, ignored: Ignored) -> tuple[Character, list[Entry]]:
    """The character, and their scenario if they have one."""
    ignored.settings(card.model_extra, _BOOKKEEPING)
    extensions = dict(card.extensions)
    if isinstance(note := extensions.get("depth_prompt"), dict):
        extensions["depth_prompt"] = note.get("prompt")
    ignored.settings(extensions, _BOOKKEEPING | {"talkativeness": "0.5"})
    texts = {
        title: text
        for title in ("description", "personality", "scenario")
        if (text := expanded(getattr(card, title), card.name, player, ignored))
    }
    person, scenario = card_id(file), texts.pop("scenario", None)
    aliases = [nickname] if (nickname := short(card.nickname)) not in ("", card.name) else []
    character = checked(
        Character, {"id": person, "name": card.name, "aliases": aliases, "sheet": texts}, f"{file}: card"
    )
    entry = {"id": f"{person}.scenario", "kind": "scenario", "text": scenario, "owner": person}
    return character, [checked(Entry, entry, f"{file}: scenario")] if scenario else []
