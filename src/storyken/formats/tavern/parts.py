"""The characters and entries that a set of cards and lorebooks make."""

from collections.abc import Sequence
from typing import NamedTuple

from storyken.story.chat import Card, Lorebook, card_id
from storyken.story.world import Character, Entry


class Parts(NamedTuple):
    """Every part has an id that depends only on where it came from. `known_by` and `owner` hold ids."""

    characters: list[Character]
    entries: list[Entry]
    ignored: list[str]


def parts_of(cards: Sequence[Card], lorebooks: Sequence[Lorebook], player: str | None) -> Parts:
    characters = [Character(id=card_id(c.file), name=c.card.get("data", c.card)["name"]) for c in cards]
    return Parts(characters, [], [])
