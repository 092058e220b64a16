"""Reads the word lists and phrases in `cues.toml`, once, when they are first needed."""

import re
import tomllib
from functools import cache
from importlib import resources
from typing import Any


@cache
def _cues() -> dict[str, Any]:
    return tomllib.loads(resources.files(__package__).joinpath("cues.toml").read_text(encoding="utf-8"))


@cache
def words(name: str) -> frozenset[str]:
    return frozenset(_cues()["words"][name].split())


@cache
def forms(name: str, *endings: str) -> frozenset[str]:
    """The verbs of a list with each ending: "", "s", "ed" or "ing". Misspellings among them do no harm."""
    return frozenset(form for verb in words(name) for ending in endings for form in _inflected(verb, ending))


def _inflected(verb: str, ending: str) -> tuple[str, ...]:
    if not ending:
        return (verb,)
    if ending == "s":
        return verb + "s", verb + "es", verb[:-1] + "ies"
    return verb.removesuffix("e") + ending, verb + ending, verb + verb[-1] + ending, verb[:-1] + "i" + ending


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(_source(name), re.IGNORECASE | re.MULTILINE)


def _source(name: str) -> str:
    choices = _cues()["phrases"].get(name) or sorted(words(name), key=lambda word: (-len(word), word))
    return "(?:" + re.sub(r"(?<!\?P)<([a-z_]+)>", lambda inner: _source(inner[1]), "|".join(choices)) + ")"
