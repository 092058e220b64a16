"""Which situations a moment is, by its words and by its meaning."""

from typing import NamedTuple

import numpy as np

from storyken.mind.personality.cues import Cues, Scores, ages
from storyken.mind.personality.directions import directions, unit
from storyken.mind.personality.model import Situation, situations
from storyken.models.embedder import Vectors
from storyken.recall.encoder import Encoder
from storyken.recall.query import Query

_MOST = 3
_NEAR = 0.8  # of the best score, for another situation to count as well
_CUE_WORTH = 1.6  # in the units of `directions`
_BAR, _BAR_FOR_CUES = 1.1, 0.38  # under it a moment is bland
_SURE = 2.3  # times the bar
_FEW_TERMS, _MANY_TERMS = 3, 18
_STEP = 5  # terms; two steps are about a sentence
_LATENESS = 0.7  # a post tends to set the scene first, and end on what is to be answered
_SIGNS = 1.25  # earlier turns are kept as signs, which lose this much of any likeness
_LUCK = 0.4  # the best of many runs is high by chance


class Reading(NamedTuple):
    situation: Situation
    strength: float  # 1 when there is no doubt, and under 0.5 for a bare guess


class Reader:
    def __init__(self, encoder: Encoder) -> None:
        self._cues, self._directions = Cues(), directions(encoder)

    def read(self, moment: Query) -> list[Reading]:
        """The likeliest first, and none for a bland moment."""
        scores, bar = self._cues.scores(moment), _BAR_FOR_CUES
        if self._directions is not None and moment.meaning is not None:
            # Meaning can add to a cue but not overrule it, so a plain cue works with any model.
            meant = np.maximum(_by_meaning(moment, moment.meaning, self._directions), 0)
            scores, bar = _CUE_WORTH * scores + meant, _BAR
        top = np.argsort(-scores, kind="stable")[:_MOST].tolist()
        best = float(scores[top[0]])
        return [
            Reading(situations()[at], min(best / (_SURE * bar), 1) * (float(scores[at]) / best) ** 2)
            for at in top
            if scores[at] >= max(bar, _NEAR * best)
        ]


def _by_meaning(moment: Query, meaning: Vectors, columns: Vectors) -> Scores:
    scores: Scores = (unit(meaning) @ columns).astype(np.float64) * (1 if moment.own else _SIGNS)
    start, count = 0, moment.own
    if count <= _FEW_TERMS:  # the message says little, so the last passage is what is being answered
        start, count = count, int(np.count_nonzero(ages(moment) == 0))
    if moment.vectors is None or count < _MANY_TERMS:
        return scores
    return np.maximum(scores, _best_run(moment.vectors[start : start + count], columns))


def _best_run(vectors: Vectors, columns: Vectors) -> Scores:
    """In a long post the sentence that matters is lost in the whole, so runs of its words are read too."""
    steps = vectors[len(vectors) % _STEP :].reshape(-1, _STEP, len(columns)).sum(axis=1)
    runs = unit(steps[:-1] + steps[1:]) @ columns
    earliness = np.arange(len(runs))[::-1, None] / (len(runs) - 1)
    best: Scores = (runs - _LATENESS * earliness).max(axis=0) - _LUCK * np.log(len(runs))
    return best
