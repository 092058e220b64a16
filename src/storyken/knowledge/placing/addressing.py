"""Who is spoken to by name, as against talked about, called for or apostrophised."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from storyken.knowledge.people import Mention, People

_NEAR = 60  # how many characters on either side of a name are looked at


class _Patterns(NamedTuple):
    link: re.Pattern[str]
    before: re.Pattern[str]
    after: re.Pattern[str]
    labelled: re.Pattern[str]
    described: re.Pattern[str]
    resumed: re.Pattern[str]
    unheard: re.Pattern[str]


@cache
def _patterns() -> _Patterns:
    lists = tomllib.loads(files(__package__).joinpath("addressing.toml").read_text("utf-8"))
    one = {name: f"(?:{'|'.join(entries)})" for name, entries in lists.items()}
    opening = rf"(?:^|[.!?,;:…—–\"“‘«¿¡(*\n]|\s-|\s')\s*(?:{one['openers']} ){{0,3}}"
    return _Patterns(
        link=re.compile(r",? (?:and|&) |, ?"),
        before=re.compile(rf"(?:{opening}|\b{one['leaning']} )(?:{one['epithets']}\.? ){{0,3}}$"),
        after=re.compile(rf"\s*(?:$|[.!?,;…—–~\"”»\n]|-+(?:\s|$))| {one['followers']}\b"),
        labelled=re.compile(rf"\b{one['labelled']}[,:] ?[\"“‘']?$"),
        described=re.compile(rf", {one['described']}(?!\w)"),
        resumed=re.compile(rf"[^.!?]{{0,20}}[.!?…]+ {one['resumed']}\b"),
        unheard=re.compile(rf"\b{one['unheard']}(?!\w)"),
    )


def addressed(words: str, people: People) -> tuple[str, ...]:
    """Whom these spoken words address by name, and who is evidently there to hear them, in order."""
    found = [mention.person for mention in vocatives(words, people) if not _only_named(words, mention)]
    return tuple(dict.fromkeys(found)) if found and not to_the_absent(words) else ()


def vocatives(words: str, people: People) -> list[Mention]:
    """The names that are used to speak to their bearers, who may or may not be there."""
    return [mention for names in _lists(words, people.mentions(words)) for mention in _spoken_to(words, names)]


def to_the_absent(words: str) -> bool:
    """Whether the words call for someone, or speak to the dead or the far away."""
    return bool(_patterns().unheard.search(_plain(words)))


def _only_named(words: str, name: Mention) -> bool:
    """A name that is a whole sentence may be an answer, an echo or a shout, unless "you" comes next."""
    before = words[max(0, name.start - _NEAR) : name.start].rstrip(" \"“'‘")
    after = _plain(words[name.stop : name.stop + _NEAR])
    if _patterns().resumed.match(after) and not re.search(r"\b(?:you|hi|hello|hey|thanks)\b", _plain(before)):
        return True
    if (before and before[-1] not in ".!?…:\n") or after.strip(' "”')[:1] not in ("", ".", "!", "?", "…"):
        return False
    return not re.match(r"[.!?… ]+[^.!?]*\byour?\b", after) or bool(re.search(r"\b(?:s?he|him|her|his)\b", after))


def _plain(words: str) -> str:
    return words.lower().replace("’", "'")


def _lists(words: str, mentions: Sequence[Mention]) -> Iterator[list[Mention]]:
    """Names that are joined by commas and "and" stand or fall together."""
    names: list[Mention] = []
    for mention in mentions:
        if names and not _patterns().link.fullmatch(words, names[-1].stop, mention.start):
            yield names
            names = []
        names.append(mention)
    if names:
        yield names


def _spoken_to(words: str, names: list[Mention]) -> list[Mention]:
    patterns, first = _patterns(), names[0]
    after = _plain(words[names[-1].stop : names[-1].stop + 2 * _NEAR])
    if not patterns.after.match(after) or patterns.described.match(after):
        # In "Ada, Ben is late" the first name is set off, though the last is not; in "Ada, Ben and Cy came" none is.
        if len(names) != 2 or words[first.stop : names[1].start].strip() != ",":
            return []
        names = [first]
    # The filler keeps a cut in the middle of a sentence from looking like its start.
    before = "x" * (first.start > _NEAR) + _plain(words[max(0, first.start - _NEAR) : first.start])
    return names if patterns.before.search(before) and not patterns.labelled.search(before) else []
