"""What the words of a moment say about its situation, with no model."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from storyken.mind.personality.model import bland_lines, situations
from storyken.recall import words
from storyken.recall.query import Query
from storyken.story.columns import Ints

Scores = NDArray[np.float64]

_CUE, _HINT, _EXAMPLE = 1.0, 0.3, 0.3
_MOST = 2.0
_LINE = 10  # terms; in a longer text, more of them match by chance
_FADING = 0.4


class Cues:
    def __init__(self) -> None:
        keys, columns, weights = zip(*_from_examples(), *_from_lists(), strict=True)
        self._keys, rows = np.unique(np.array(keys, np.uint32), return_inverse=True)
        table = np.zeros((len(self._keys), len(situations())))
        np.maximum.at(table, (rows, np.array(columns)), weights)
        self._cues, self._hints = table * (table >= _CUE), table * (table < _CUE)
        # For each key, the pairs that deny it: "not angry" is no quarrel.
        denied = [np.column_stack([np.full_like(self._keys, no), self._keys]) for no in words.read("not never no")[0]]
        self._denials = np.column_stack([words.pairs(phrases.ravel())[::2] for phrases in denied])

    def scores(self, moment: Query) -> Scores:
        """For each situation: about 1 for a cue in the message, and less for a hint or for an earlier turn."""
        terms, own = moment.terms, moment.own
        # Earlier turns come without their pairs, but their terms are still mostly in order.
        own_pairs = np.array(sorted(set(moment.pairs.tolist())), np.uint32)
        keys = np.concatenate([terms, own_pairs, words.pairs(terms[own:])])
        places = np.concatenate([np.arange(len(terms)), np.zeros_like(own_pairs), np.arange(own + 1, len(terms))])
        rows = np.minimum(np.searchsorted(self._keys, keys), len(self._keys) - 1)
        found = self._keys[rows] == keys
        rows, places = rows[found], places[found]

        spoken = set(keys[len(terms) :].tolist())
        meant = [spoken.isdisjoint(denials) for denials in self._denials[rows].tolist()]
        recency = np.concatenate([np.ones(own), _FADING ** ages(moment) / (1 + 0.3 * min(own, 6))])[places]
        share = np.concatenate([np.full(own, 1 / (own or 1)), moment.emphasis[own:]])[places]
        recency, brevity = recency * np.array(meant), np.minimum(_LINE * share, 1)
        # Length thins out a hint much more than a cue.
        cues, hints = (recency * brevity**0.15) @ self._cues[rows], (recency * brevity**0.75) @ self._hints[rows]
        scores: Scores = np.minimum(cues + hints, _MOST)
        return scores


def ages(moment: Query) -> Ints:
    """For each term of the earlier turns, how many passages have come since. Those of one share an emphasis."""
    emphasis = moment.emphasis[moment.own :]
    return np.cumsum(emphasis != np.concatenate([emphasis[:1], emphasis[:-1]]))


def _from_lists() -> Iterator[tuple[int, int, float]]:
    for column, situation in enumerate(situations()):
        for weight, phrases in ((_HINT, situation.hints), (_CUE, situation.cues)):
            for phrase in phrases:
                terms = words.read(phrase)[0]
                yield terms[0] if len(terms) == 1 else int(words.pairs(np.array(terms, np.uint32))[0]), column, weight


def _from_examples() -> Iterator[tuple[int, int, float]]:
    """A word in a situation's examples is a hint, as far as other examples do without it."""
    counts = [_counted(situation.examples) for situation in situations()]
    everywhere = _counted(bland_lines() * 3)
    for count in counts:
        everywhere.update(count)
    for column, count in enumerate(counts):
        for term, times in count.items():
            yield term, column, _EXAMPLE * times / (everywhere[term] + 1)


def _counted(lines: list[str]) -> Counter[int]:
    return Counter(term for line in lines for term in set(words.read(line)[0]))
