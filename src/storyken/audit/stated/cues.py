"""Reads `cues.toml`, once, when it is first needed."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from storyken.knowledge.placing.prose_cues import Phrases


@cache
def _cues() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("cues.toml").read_text(encoding="utf-8"))


@cache
def words(*names: str) -> frozenset[str]:
    return frozenset(word for name in names for word in _cues()["words"][name].split())


@cache
def phrases(name: str) -> Phrases:
    return Phrases(_cues()["words"][name])


@cache
def heading(table: str) -> dict[str, str]:
    """Each word of a table, and the key that it is listed under."""
    return {word.replace("_", " "): key for key, listed in _cues()[table].items() for word in listed.split()}


@cache
def sorts() -> dict[str, dict[str, frozenset[str]]]:
    """For each sort of value, its words, and what each of them can mean."""
    found: dict[str, dict[str, frozenset[str]]] = {}
    for sort, listed in _cues()["sorts"].items():
        meanings = found[sort] = {}
        for same in listed.split():
            for word in same.split("/"):
                meanings[word] = meanings.get(word, frozenset()) | {same.partition("/")[0]}
    return found


@cache
def numbers() -> dict[str, int]:
    units, tens = (_cues()["words"][name].split() for name in ("units", "tens"))
    return {word: n for n, word in enumerate(units)} | {word: 10 * n for n, word in enumerate(tens, 2)}


def by_attribute(table: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = _cues()[table]
    return found


def patterns(name: str) -> list[re.Pattern[str]]:
    return [pattern(source) for source in _cues()["phrases"][name]]


@cache
def pattern(source: str) -> re.Pattern[str]:
    """`<name>` stands for any phrase or word of that list."""
    return re.compile(_expanded(source))


def _expanded(source: str) -> str:
    return re.sub(r"(?<!\?P)<([a-z_]+)>", lambda name: f"(?:{_expanded('|'.join(_choices(name[1])))})", source)


def _choices(name: str) -> list[str]:
    return _cues()["phrases"].get(name) or sorted(words(name), key=lambda word: (-len(word), word))
