"""Weighs the signals of an echo. `benchmarks/fit_leaks.py` fits one set of weights for each kind of embedder."""

import json
from functools import cache
from importlib import resources

import numpy as np

from storyken.audit.leaking.echoes import SIGNALS, Echo
from storyken.audit.leaking.sentences import Sentence
from storyken.models.embedder import Vectors


def method(sentence: Sentence) -> str:
    return (
        "keywords" if sentence.meaning is None else "sentence vectors" if sentence.vectors is None else "word vectors"
    )


@cache
def _weights(name: str) -> Vectors:
    """Several ways of being a leak, one to a column. The last row is the constant."""
    fitted = json.loads(resources.files(__package__).joinpath("weights.json").read_text(encoding="utf-8"))[name]
    return np.array([fitted[signal] for signal in (*SIGNALS, "constant")], np.float32)


def scores(echo: Echo) -> Vectors:
    """For each span and each secret. Above zero is a leak."""
    weights = _weights(method(echo.sentence))
    found: Vectors = (echo.signals @ weights[:-1] + weights[-1]).max(axis=2)
    return found
