"""Where a manuscript's events are in its files. It holds none of their words, so a purge need not reach it."""

import re
from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from storyken.story.fields import Id, Model, Text

Unit = Literal["line", "paragraph"]

_ONES = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
eighteen nineteen"""
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {
    word: n * step
    for listed, first, step in ((_ONES, 1, 1), (_ORDINALS, 1, 1), (_TENS, 2, 10))
    for n, word in enumerate(listed.split(), first)
}
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}
_COUNT = rf"\d{{1,4}}|[ivxlc]{{1,9}}|(?:(?:{'|'.join(_TENS.split())})[- ])?(?:{'|'.join(_WORDS)})"
_CHAPTER = rf"(?i)(?:(?:chapter|chap\.|ch\.?|chapitre|kapitel|cap[ií]tulo|глава)\s*(?:the\s)?({_COUNT})\b|第(\d+)章)"
_NUMBERED = rf"(?i)({_COUNT})(?:\s*[.:)–—]|\s+-|$)"


class SourceFile(Model):
    name: Text
    unit: Unit = "line"
    events: tuple[Id, ...] = ()
    lines: tuple[Annotated[int, Field(ge=1)], ...] = ()

    @model_validator(mode="after")
    def _in_step(self) -> Self:
        if len(self.events) != len(self.lines):
            raise ValueError("a file has one line for each of its events")
        return self


class Layout(Model):
    """One record on the setting track, so that lines can move without any event changing."""

    id: Text = Field(description="The name of the file or folder, without its path.")
    files: tuple[SourceFile, ...] = ()
    chapters: tuple[Id, ...] = Field(default=(), description="The scenes that open a chapter.")
    flashbacks: tuple[Id, ...] = Field(default=(), description="The scenes that the files themselves mark.")


def stated_number(heading: str, bare: bool = True) -> int | None:
    """The 8 of "Chapter Eight" and, if `bare`, of "VIII. The Moor"."""
    found = re.match(_CHAPTER, heading) or (bare and re.match(_NUMBERED, heading))
    if not found:
        return None
    count = found[found.lastindex or 1].casefold()
    if count.isdecimal():
        return int(count)
    if set(count) <= _ROMAN.keys():
        return sum(-a if a < b else a for a, b in pairwise([*(_ROMAN[letter] for letter in count), 0]))
    return sum(_WORDS.get(word, 0) for word in re.split("[- ]", count))


def chapter_numbers(headings: list[str]) -> list[int]:
    """The book's own numbers if they rise throughout, and otherwise a count from 1.

    Among numbered chapters, a prologue is 0, an interlude has the number before it, and an epilogue the next.
    """
    stated = [stated_number(heading) for heading in headings]
    given = [number for number in stated if number is not None]
    if not given or 3 * len(given) < len(stated) or any(a >= b for a, b in pairwise(given)):
        return list(range(1, len(headings) + 1))
    numbers, last = list[int](), 0
    for number in stated:
        last = number if number is not None else last + (bool(numbers) and last >= given[-1])
        numbers.append(last)
    return numbers
