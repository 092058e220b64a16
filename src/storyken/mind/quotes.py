"""The check that a model's quote is words that the character perceived."""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from storyken.mind.pages import Line

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"[{_UNSPACED}]|[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+", regex.V1)
_SKIP = regex.compile(r"\.{3}|…|\n")
_LEAST_WORDS = 3  # fewer prove nothing, unless they are all of the line


class Quoted(NamedTuple):
    line: Line
    start: int
    stop: int

    @property
    def words(self) -> str:
        """As the story has them, and not as the model typed them."""
        return self.line.view.text[self.start : self.stop]


def _plain(text: str) -> list[str]:
    return [word.casefold() for word in _WORD.findall(text)]


class Quotable:
    """Letter case, punctuation and a speaker's name in front do not matter. Every word does."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = [(line, f" {' '.join(_plain(line.view.text))} ") for line in lines]

    def find(self, quote: str, least: int = _LEAST_WORDS) -> Quoted | None:
        """Where the quote is. If it skips ahead, every piece must be real, and the longest is the evidence."""
        if whole := self._find(_plain(quote), least):
            return whole
        pieces = [words for piece in _SKIP.split(quote) if (words := _plain(piece))]
        if len(pieces) < 2 or not all(self._find(words, least=1) for words in pieces):
            return None
        return self._find(max(pieces, key=len), least)

    def _find(self, quoted: list[str], least: int) -> Quoted | None:
        for line, plain in self._lines:
            name = _plain(line.view.speaker or "")
            name += ["me"] if line.view.own and quoted[len(name) : len(name) + 1] == ["me"] else []
            for words in (quoted, quoted[len(name) :]) if name and quoted[: len(name)] == name else (quoted,):
                wanted = f" {' '.join(words)} "
                if words and (at := plain.find(wanted)) >= 0 and (len(words) >= least or wanted == plain):
                    first, spans = plain.count(" ", 0, at), list(_WORD.finditer(line.view.text))
                    return Quoted(line, spans[first].start(), spans[first + len(words) - 1].end())
        return None
