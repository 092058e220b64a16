"""Picks the few mechanisms that a moment stirs in one character."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from storyken.mind.personality.model import Mechanism, mechanisms, situations
from storyken.mind.personality.reading import Reader
from storyken.recall.encoder import Encoder
from storyken.recall.query import Query
from storyken.story.traits import dimensions, phrase

__all__ = ["Mechanism", "Psyche", "Stirred", "mechanisms"]

_IN_THE_AVERAGE = {"most": 1.0, "some": 0.55, "few": 0.2}
_PER_STEP = 0.6  # what one step from average adds, at a weight of 1
_PRONE = 0.7  # under this, the character would not do it
_LESS_TYPICAL = 0.8
_NEAR = 0.35  # of the best score, for another mechanism to be worth its words
_SAME_REGION, _SAME_CAUSES = 0.8, 0.35
_OPPOSED = -0.25


class Stirred(NamedTuple):
    mechanism: Mechanism
    why: str


class _Tables(NamedTuple):
    """The mechanisms as arrays, in their order."""

    average: NDArray[np.float64]
    weights: dict[str, NDArray[np.float64]]  # by dimension
    fits: dict[str, NDArray[np.float64]]  # by situation
    left: NDArray[np.float64]  # a row for each one chosen: how much of each other's score is left


class Psyche:
    """One for each encoder. It does not change once built, so threads can share it."""

    def __init__(self, encoder: Encoder) -> None:
        self._reader, self._tables = Reader(encoder), _tables()

    def stirred(self, traits: Mapping[str, float], moment: Query, limit: int = 3) -> list[Stirred]:
        """What this moment sets off in someone with these traits, strongest first."""
        readings, tables = self._reader.read(moment), self._tables
        if not readings:
            return []
        fits = np.array([strength * tables.fits[situation.id] for situation, strength in readings])
        proneness = tables.average.copy()
        for key in sorted(traits.keys() & tables.weights.keys()):
            proneness += _PER_STEP * traits[key] * tables.weights[key]
        scores = fits.max(axis=0) * np.where(proneness >= _PRONE, proneness, 0)

        chosen: list[Stirred] = []
        least = _NEAR * scores.max()
        most = min(limit, max(round(limit * readings[0].strength), 1))  # a guess may be wrong, so it gets less room
        while len(chosen) < most and scores[best := int(scores.argmax())] > least:
            mechanism, situation = mechanisms()[best], readings[int(fits[:, best].argmax())].situation
            chosen.append(Stirred(mechanism, f"{situation.label}; {_cause(mechanism, traits)}"))
            scores *= tables.left[best]
        return chosen


def _cause(mechanism: Mechanism, traits: Mapping[str, float]) -> str:
    push, key = max((weight * traits.get(key, 0), key) for key, weight in mechanism.dimensions.items())
    return phrase(key, traits[key]) if push > 0 else "as most people would"


@cache
def _tables() -> _Tables:
    every = mechanisms()
    weights = {key: np.array([each.dimensions.get(key, 0.0) for each in every]) for key in dimensions()}
    fits = {situation.id: np.zeros(len(every)) for situation in situations()}
    for row, each in enumerate(every):
        for place, key in enumerate(each.situations):
            fits[key][row] = _LESS_TYPICAL if place else 1

    # Mechanisms with the same causes tend to say the same, and those with opposite causes to contradict each other.
    causes = np.column_stack(list(weights.values()))
    causes /= np.linalg.norm(causes, axis=1, keepdims=True)
    likeness = causes @ causes.T
    regions = np.array([each.region for each in every])
    left = (1 - _SAME_CAUSES * np.maximum(likeness, 0)) * np.where(regions[:, None] == regions, _SAME_REGION, 1)
    left[likeness < _OPPOSED] = 0
    np.fill_diagonal(left, 0)
    return _Tables(np.array([_IN_THE_AVERAGE[each.found_in] for each in every]), weights, fits, left)
