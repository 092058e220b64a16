"""The words that a viewer has met, and where they first did.

A model that is shown background may carry a word from it into its answer. The answer then counts only while the
viewer still has that word from somewhere, which is how a secret that is edited out takes its echoes with it.
"""

from collections.abc import Iterable

import numpy as np
import regex

from storyken.story.changes import shared
from storyken.story.columns import Ints, Numbering

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_WORD = regex.compile(rf"[\w--{_UNSPACED}]{{3,}}|\d+", regex.V1)
# Where spaces do not mark off words, any two letters in a row stand for one.
_PAIR = regex.compile(f"{_UNSPACED}{{2}}")


def words_of(*texts: str) -> set[str]:
    text = " ".join(texts).casefold()
    return {*_WORD.findall(text), *(() if text.isascii() else _PAIR.findall(text, overlapped=True))}


def borrowed(answer: Iterable[str], background: Iterable[str], material: Iterable[str]) -> set[str]:
    """The words of an answer that are in its background, and not in what it was about."""
    return (words_of(*answer) & words_of(*background)) - words_of(*material)


class Vocabulary:
    """It reads a viewer's views only as far as a question needs."""

    def __init__(self, texts: Numbering[str]) -> None:
        self._texts, self._views = texts, np.zeros(0, np.intp)
        self._first: dict[str, int] = {}
        self._read = 0

    def follow(self, views: Ints) -> None:
        self._read, self._views = min(self._read, shared(self._views, views)), views
        while self._first and next(reversed(self._first.values())) >= self._read:
            self._first.popitem()

    def has(self, word: str, before: int) -> bool:
        while word not in self._first and self._read < before:
            for met in words_of(self._texts.values[self._views[self._read]]):
                self._first.setdefault(met, self._read)
            self._read += 1
        return self._first.get(word, before) < before
