"""Ranks a viewpoint's passages for a query, and leaves out those that say the same again."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple

import numpy as np

from storyken.models.embedder import Vectors
from storyken.recall.associating import about_the_same_people
from storyken.recall.corpus import Corpus
from storyken.recall.distinct import Distinct
from storyken.recall.query import Query
from storyken.recall.signals import BROAD, CLOSE, Survey, examine, survey
from storyken.story.columns import Ints

Method = Literal["word vectors", "sentence vectors", "keywords"]

CANDIDATES = 44  # at least, and always some more than are asked for
_ROUNDS = 5
_AS_GOOD = 0.8
_HITS_PER_ASSOCIATION = 5
_REASONS = {
    "words": "shared words",
    "meaning": "meaning",
    "words_before": "the line before",
    "speaker_named": "its speaker is named",
    "heading": "the scene's date or place",
}
_EVIDENT = np.array([0.05, 0.2, 0.15, 0.01, 0.2], np.float32)[:, None]
_REASON_ROWS = [BROAD.index(signal) for signal in _REASONS]


class Found(NamedTuple):
    passage: int
    score: float


@dataclass(frozen=True)
class Ranking:
    found: Sequence[Found]
    signals: Vectors | None = None
    associated: Sequence[int] = ()  # memories that came with the best hits

    def reasons(self, passages: Sequence[int]) -> list[list[str]]:
        """For each passage, what spoke for it."""
        if self.signals is None:
            return [[] for _ in passages]
        evident = (self.signals[np.ix_(_REASON_ROWS, passages)] > _EVIDENT).T.tolist()
        reasons = [[why for why, holds in zip(_REASONS.values(), row, strict=True) if holds] for row in evident]
        return [
            ["about the same people"] if p in self.associated else why for p, why in zip(passages, reasons, strict=True)
        ]


def method(query: Query) -> Method:
    return "keywords" if query.meaning is None else "sentence vectors" if query.vectors is None else "word vectors"


@cache
def _weights(method: Method) -> tuple[Vectors, Vectors]:
    """Fitted by benchmarks/fit_ranking.py."""
    fitted = json.loads(files(__package__).joinpath("weights.json").read_bytes())[method]
    broad, close = [fitted["broad"][name] for name in BROAD], [fitted["close"][name] for name in BROAD + CLOSE]
    return np.array(broad, np.float32), np.array(close, np.float32)


def best(scores: Vectors, count: int) -> Ints:
    """Where the highest scores are, leaving out those struck off with minus infinity."""
    top = scores.argpartition(-count)[-count:] if count < len(scores) else np.arange(len(scores))
    return top[scores[top] > -np.inf]


def _rough(corpus: Corpus, query: Query, surveyed: Survey) -> Vectors:
    # Not `@`: on a long story BLAS would wake its threads, which costs more than it saves.
    rough: Vectors = np.einsum("s,sp->p", _weights(method(query))[0], surveyed.signals)
    rough += corpus.prior
    if query.meaning is None:
        rough[~surveyed.signals[[0, 2, 7, 8]].any(axis=0)] = -np.inf
    return rough


def _fine(corpus: Corpus, query: Query, surveyed: Survey, chosen: Ints) -> Vectors:
    scores: Vectors = _weights(method(query))[1] @ examine(corpus, query, surveyed, chosen) + corpus.prior[chosen]
    return scores


def scored(corpus: Corpus, query: Query, surveyed: Survey, count: int) -> tuple[Ints, Vectors]:
    """The likeliest passages in story order, repeats and all, and their scores."""
    chosen = np.sort(best(_rough(corpus, query, surveyed), count))
    return chosen, _fine(corpus, query, surveyed, chosen) if len(chosen) else np.zeros(0, np.float32)


def rank(corpus: Corpus, query: Query, limit: int, before: int | None = None) -> Ranking:
    """The best memories and passages among the first `before`, or among all."""
    if not limit or not corpus.count or before == 0:
        return Ranking([])
    surveyed = survey(corpus, query)
    rough = _rough(corpus, query, surveyed)[:before]
    found = _best_distinct(corpus, query, surveyed, rough.copy() if corpus.first else rough, limit)
    if not corpus.first or not found:
        return Ranking(found, surveyed.signals)
    room = limit // _HITS_PER_ASSOCIATION
    associated = about_the_same_people(corpus, [passage for passage, _ in found[: limit - room]], rough, room)
    found = [item for item in found if item.passage not in associated][: limit - len(associated)]
    return Ranking([*found, *(Found(memory, found[-1].score) for memory in associated)], surveyed.signals, associated)


def _best_distinct(corpus: Corpus, query: Query, surveyed: Survey, rough: Vectors, limit: int) -> list[Found]:
    found: list[Found] = []
    distinct = Distinct(corpus)
    for attempt in range(_ROUNDS):
        chosen = best(rough, max(CANDIDATES, limit + limit // 4) << attempt)
        if not len(chosen):
            break
        scores = _fine(corpus, query, surveyed, chosen)
        if found:
            scores = scores - max(0, scores.max() - found[-1].score)
        order = (-scores).argsort(kind="stable")
        for passage, score in zip(chosen[order].tolist(), scores[order].tolist(), strict=True):
            place = distinct.repeats(passage)
            if place is None:
                found.append(Found(passage, score))
                if len(found) == limit:
                    return found
            elif (
                passage > found[place].passage
                and score > _AS_GOOD * found[place].score
                and distinct.says_as_much(passage, place)
            ):
                found[place] = found[place]._replace(passage=passage)  # what was said last is what still holds
        # Repeats crowded the candidates. Strike off every copy of those texts, and look further.
        rough[np.isin(corpus.text[: len(rough)], corpus.text[chosen])] = -np.inf
    return found
