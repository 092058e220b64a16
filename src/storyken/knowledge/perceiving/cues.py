"""Reads the word lists and phrases in `cues.toml`, once, when they are first needed."""

import re
import tomllib
from functools import cache
from importlib import resources
from typing import Any

_LETTERS = bytes(ord(chr(code).lower()) if chr(code).isalpha() and code < 128 else 32 for code in range(256))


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
def visible_verbs() -> frozenset[str]:
    endings = ("", "s", "ed")
    return forms("gestures", *endings) | forms("doings", *endings) | words("irregular_doings")


def plain(text: str) -> str:
    """Lower-case English letters where the text has letters, and spaces elsewhere, at the same offsets."""
    return text.encode("ascii", "replace").translate(_LETTERS).decode()


@cache
def pattern(name: str) -> re.Pattern[str]:
    return _compiled(f"<{name}>")


@cache
def patterns(name: str) -> tuple[re.Pattern[str], ...]:
    """Each choice of a phrase by itself, for when an earlier one is to be preferred."""
    return tuple(map(_compiled, _cues()["phrases"][name]))


def find(name: str, text: str, letters: str, vocabulary: frozenset[str]) -> list[tuple[int, int]]:
    """Where the cues of one table occur, in order. `letters` is the plain text, and `vocabulary` its words."""
    table, found = _table(name), []
    for word in vocabulary & table.keys():
        padded, at = f" {letters} ", -1
        while (at := padded.find(f" {word} ", at + 1)) >= 0:
            for following in table[word]:
                if match := _compiled(following).match(text, at + len(word)):
                    found.append((at, match.end()))
    return sorted(found)


@cache
def _table(name: str) -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for first_words, following in _cues()["cues"][name].items():
        for word in first_words.split():
            table.setdefault(word, []).append(following)
    return table


@cache
def _compiled(source: str) -> re.Pattern[str]:
    return re.compile(_expanded(source), re.IGNORECASE | re.MULTILINE)


def _expanded(source: str) -> str:
    return re.sub(r"(?<!\?P)<([a-z_]+)>", lambda name: f"(?:{_expanded('|'.join(_choices(name[1])))})", source)


def _choices(name: str) -> list[str]:
    return _cues()["phrases"].get(name) or sorted(words(name), key=lambda word: (-len(word), word))
