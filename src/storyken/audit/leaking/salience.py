"""How much a word tells, before anything is known of the story. A small story has no counts to go by."""

import tomllib
from functools import cache
from importlib import resources

import numpy as np

from storyken.models.embedder import Vectors
from storyken.recall import words
from storyken.recall.words import Terms

FILLER, BUSINESS, EVERYDAY = 0.15, 0.25, 0.6  # any other word counts for 1
NAME = 0.4  # of someone in the cast


@cache
def _table() -> dict[int, float]:
    lists = tomllib.loads(resources.files(__package__).joinpath("salience.toml").read_text(encoding="utf-8"))
    kinds = {"everyday": EVERYDAY, "business": BUSINESS, "filler": FILLER}
    return {term: tells for name, tells in kinds.items() for term in words.read(lists[name])[0]}


def salience(terms: Terms, names: set[int], of_a_name: float) -> Vectors:
    table = _table()
    return np.array([of_a_name if term in names else table.get(term, 1.0) for term in terms.tolist()], np.float32)
