"""The mechanisms in `regions/` and the situations that set them off, read once, when they are first needed."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any, Literal, NamedTuple


@dataclass(frozen=True, slots=True)
class Mechanism:
    id: str
    name: str
    region: str
    trigger: str
    shows: str
    dimensions: Mapping[str, float] = field(hash=False)  # a positive weight strengthens it, a negative one weakens it
    situations: tuple[str, ...] = ()  # the most typical first
    found_in: Literal["most", "some", "few"] = "most"  # how many people of average traits do it


class Situation(NamedTuple):
    id: str
    label: str
    cues: list[str]
    hints: list[str]
    examples: list[str]


@cache
def mechanisms() -> tuple[Mechanism, ...]:
    regions = {file.name: file for file in files(__package__).joinpath("regions").iterdir()}
    return tuple(
        Mechanism(id=key, region=name.removesuffix(".toml"), **table | {"situations": tuple(table["situations"])})
        for name in sorted(regions)
        if name.endswith(".toml")
        for key, table in tomllib.loads(regions[name].read_text("utf-8")).items()
    )


@cache
def situations() -> tuple[Situation, ...]:
    return tuple(Situation(key, **table) for key, table in _situations_file()["situations"].items())


def bland_lines() -> list[str]:
    return list(_situations_file()["bland"]["examples"])


@cache
def _situations_file() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("situations.toml").read_text("utf-8"))
