"""How a character differs from the average person, along the dimensions in `dimensions.toml`."""

import difflib
import re
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from types import MappingProxyType
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, Field

FURTHEST = 3

_GRADES = ((2.5, "extremely "), (1.5, "very "), (0.75, ""), (0, "a little "))


class Dimension(NamedTuple):
    id: str
    meaning: str
    low: str
    high: str


@cache
def dimensions() -> Mapping[str, Dimension]:
    tables = tomllib.loads(files(__package__).joinpath("dimensions.toml").read_text("utf-8"))
    return MappingProxyType({key: Dimension(key, **table) for key, table in tables.items()})


def dimension_id(name: str) -> str:
    """The id of the dimension with this name, in any letter case and with spaces or hyphens."""
    key = re.sub(r"[\s_-]+", "_", name.strip().casefold())
    if key not in dimensions():
        raise ValueError(f"{name[:40]!r} is not a trait; the nearest is {_nearest(key[:40])!r}")
    return key


def _nearest(key: str) -> str:
    # People write "timid" as often as they misspell "courage", so the two ends are searched as well.
    names = {end.replace(" ", "_"): each.id for each in dimensions().values() for end in (each.low, each.high, each.id)}
    holding = [known for known in dimensions() if key in known.split("_")]
    return holding[0] if holding else names[difflib.get_close_matches(key, names, n=1, cutoff=0)[0]]


def _by_id(traits: dict[str, float]) -> dict[str, float]:
    return {dimension_id(name): distance for name, distance in traits.items()}


def _differing(traits: dict[str, float]) -> dict[str, float]:
    return {key: distance for key, distance in traits.items() if distance}


Distance = Annotated[float, Field(ge=-FURTHEST, le=FURTHEST, allow_inf_nan=False)]
TraitChanges = Annotated[dict[str, Distance], AfterValidator(_by_id)]  # keeps zeros, which remove a trait
Traits = Annotated[TraitChanges, AfterValidator(_differing)]


def phrase(key: str, distance: float) -> str:
    """One trait in words, such as "very timid"."""
    dimension = dimensions()[key]
    grade = next(word for least, word in _GRADES if abs(distance) >= least)
    return grade + (dimension.high if distance > 0 else dimension.low)


def describe(traits: Mapping[str, float]) -> str:
    """The traits as one sentence to the character, strongest first, or "" for an average person."""
    ordered = sorted((key for key in traits if traits[key]), key=lambda key: (-abs(traits[key]), key))
    phrases = [phrase(key, traits[key]) for key in ordered]
    if len(phrases) > 1:
        phrases[-1] = f"and {phrases[-1]}"
    return f"You are {(', ' if len(phrases) > 2 else ' ').join(phrases)}." if phrases else ""
