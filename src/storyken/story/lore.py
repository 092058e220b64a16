"""A game's bios and facts, which are characters and entries of its world."""

from typing import Self

from pydantic import Field

from storyken.story.fields import Id, Model, Name, Names, Prose
from storyken.story.game import BIO, GameId, GameName, game_id
from storyken.story.world import Character, Entry, KnownBy


class NewBio(Model):
    id: GameId = Field(description="The `npc.id` that the game sends.")
    name: GameName
    text: Prose


class NewFact(Model):
    text: Prose
    npc: GameId | None = Field(default=None, description="The id of the only NPC who knows it. Null for all of them.")
    title: Name | None = None
    keys: Names = Field(default=(), description="With keys, a turn recalls it by these words alone, not by meaning.")
    id: Id | None = Field(default=None, description="Made for you if left out.")


class Bio(Model):
    """Who an NPC is. Only they know the text."""

    id: str
    name: str
    text: str

    @classmethod
    def of(cls, character: Character) -> Self:
        part = character.sheet.get(BIO)
        return cls(id=game_id(character.id), name=character.name, text=part.text if part else "")


class Fact(Model):
    """Something that one NPC knows, or all of them."""

    id: str
    text: str
    npc: str | None
    title: str | None
    keys: tuple[str, ...]
    known_by: KnownBy = Field(description="`owner` or `everyone`, unless it was changed as an entry of the world.")

    @classmethod
    def of(cls, entry: Entry) -> Self:
        npc = entry.owner and game_id(entry.owner)
        return cls(id=entry.id, text=entry.text, npc=npc, title=entry.title, keys=entry.keys, known_by=entry.known_by)
