"""Picks the few mechanisms that a moment stirs in one character."""

from collections.abc import Mapping
from typing import NamedTuple

from storyken.mind.personality.model import Mechanism, mechanisms
from storyken.recall import words
from storyken.recall.encoder import Encoder
from storyken.recall.query import Query

__all__ = ["Mechanism", "Psyche", "Stirred", "mechanisms"]


class Stirred(NamedTuple):
    mechanism: Mechanism
    why: str


class Psyche:
    def __init__(self, encoder: Encoder) -> None:
        self._triggers = [(each, set(words.read(each.trigger)[0])) for each in mechanisms()]

    def stirred(self, traits: Mapping[str, float], moment: Query, limit: int = 3) -> list[Stirred]:
        terms = set(moment.terms.tolist())
        met = [each for each, trigger in self._triggers if trigger & terms]
        met.sort(key=lambda each: -sum(weight * traits.get(key, 0) for key, weight in each.dimensions.items()))
        return [Stirred(each, "its trigger") for each in met[:limit]]
