"""Weighs the signals of an echo. `benchmarks/fit_leaks.py` fits one set of weights for each kind of embedder."""

import json
from functools import cache
from importlib import resources

import numpy as np

from storyken.audit.leaking.echoes import Echo
from storyken.audit.leaking.sentences import Sentence
from storyken.audit.leaking.signals import SIGNALS, signals
from storyken.audit.leaking.sources import Sources
from storyken.models.embedder import Vectors
from storyken.story.columns import Flags

_TELLING = 0.8  # a rare word and a name, or three everyday words
_MOSTLY_KNOWN, _NO_NEWS, _LITTLE_NEWS = 0.6, 0.3, 0.35
_A_SECOND_WORD = 0.25
_COLUMNS = {name: column for column, name in enumerate(SIGNALS)}


def method(sentence: Sentence) -> str:
    return (
        "keywords" if sentence.meaning is None else "sentence vectors" if sentence.vectors is None else "word vectors"
    )


@cache
def _weights(name: str) -> Vectors:
    """Several ways of being a leak, one to a column. The last row is the constant."""
    fitted = json.loads(resources.files(__package__).joinpath("weights.json").read_text(encoding="utf-8"))[name]
    return np.array([fitted[signal] for signal in (*SIGNALS, "constant")], np.float32)


def scores(sources: Sources, echo: Echo) -> Vectors:
    """For each span and each secret. Above zero is a leak."""
    return weighed(signals(sources, echo), _weights(method(echo.sentence)))


def weighed(rows: Vectors, weights: Vectors) -> Vectors:
    """Whatever the weights, a telling sentence that is said word for word is a leak, unless it is excused."""
    found = (rows @ weights[:-1] + weights[-1]).max(axis=-1)
    if (repeated := _signal(rows, "word_for_word") > 0).any():
        repeated &= (_signal(rows, "only_a_clause") == 0) & (_signal(rows, "asks") == 0)
        repeated &= (_signal(rows, "mass") > _TELLING) & (_signal(rows, "known_cover") < _MOSTLY_KNOWN)
        found[repeated] = np.maximum(found[repeated], 1)
    ruled: Vectors = np.where(excused(rows), -np.inf, found)
    return ruled


def excused(rows: Vectors) -> Flags:
    """It shares only small talk with the secret, only asks after its topic, or says little that is not known."""
    topic = (_signal(rows, "asks") == 1) & (_signal(rows, "second_best") < _A_SECOND_WORD)
    retold = _signal(rows, "news_share") < _LITTLE_NEWS
    flags: Flags = (
        (_signal(rows, "slight") > 0)
        | (_signal(rows, "news") < _NO_NEWS)
        | ((topic | retold) & (_signal(rows, "proper") == 0))
    )
    return flags


def _signal(rows: Vectors, name: str) -> Vectors:
    return rows[..., _COLUMNS[name]]
