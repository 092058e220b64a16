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

_TELLING = 0.8  # a rare word and a name, or three everyday words
_MOSTLY_KNOWN = 0.6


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
    """Whatever the weights, small talk is never a leak, and a telling sentence that is said word for word always is."""
    signal = dict(zip(SIGNALS, np.moveaxis(rows, -1, 0), strict=True))
    found = (rows @ weights[:-1] + weights[-1]).max(axis=-1)
    repeated = (signal["word_for_word"] > 0) & (signal["only_a_clause"] == 0) & (signal["asks"] == 0)
    repeated &= (signal["mass"] > _TELLING) & (signal["known_cover"] < _MOSTLY_KNOWN)
    ruled: Vectors = np.where(signal["slight"] > 0, -np.inf, np.where(repeated, np.maximum(found, 1), found))
    return ruled
