"""How much a word tells, before anything is known of the story. A small story has no counts to go by."""

import tomllib
from functools import cache
from importlib import resources

import numpy as np

from storyken.models.embedder import Vectors
from storyken.recall import words
from storyken.recall.words import Terms

_TELLS = {"everyday": 0.6, "filler": 0.15}  # any other word counts for 1


@cache
def _table() -> dict[int, float]:
    lists = tomllib.loads(resources.files(__package__).joinpath("salience.toml").read_text(encoding="utf-8"))
    return {term: tells for name, tells in _TELLS.items() for term in words.read(lists[name])[0]}


def salience(terms: Terms, names: set[int], of_a_name: float) -> Vectors:
    table = _table()
    return np.array([of_a_name if term in names else table.get(term, 1.0) for term in terms.tolist()], np.float32)
