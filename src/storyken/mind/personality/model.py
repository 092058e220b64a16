"""The mechanisms in `regions/`, read once, when they are first needed."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files


@dataclass(frozen=True, slots=True)
class Mechanism:
    id: str
    name: str
    region: str
    trigger: str
    shows: str
    dimensions: Mapping[str, float] = field(hash=False)  # a positive weight strengthens it, a negative one weakens it


@cache
def mechanisms() -> tuple[Mechanism, ...]:
    regions = sorted(files(__package__).joinpath("regions").iterdir(), key=lambda file: file.name)
    return tuple(
        Mechanism(key, table["name"], file.name.removesuffix(".toml"), table["trigger"], table["shows"], table["by"])
        for file in regions
        for key, table in tomllib.loads(file.read_text("utf-8")).items()
    )
