"""What is left of a passage once the private parts found so far are taken out."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import Literal, NamedTuple

from storyken.knowledge.moment import Moment
from storyken.knowledge.perceiving import cues
from storyken.knowledge.perceiving.manner import Layout, Stretch, layout, less, speech_and_action
from storyken.story.inferred import Span

_EDGES = " \t\r\n*_[]()"


class Part(NamedTuple):
    """A quote, or else a sentence without the marks around it."""

    start: int
    stop: int
    form: Literal["quote", "said", "marked", "prose"]  # bare speech is "said"; action is "marked" or "prose"

    @property
    def spoken(self) -> bool:
        return self.form in ("quote", "said")


class Passage:
    """Later rules read only this, so nothing in a private part, not even its length, can sway them."""

    def __init__(self, moment: Moment, prose: bool = False, said: tuple[Stretch, ...] = ()) -> None:
        self.moment, self.text = moment, moment.text
        self.prose = prose  # something already taken out showed that the unmarked words are not speech
        self._said = said  # bare words that are known to be spoken, whatever the rest is
        self._letters = cues.plain(self.text)
        self.vocabulary = frozenset(self._letters.split())
        self._found: dict[str, list[Stretch]] = {}

    def without(self, spans: Iterable[Span]) -> "Passage":
        kept = less([(0, len(self.text))], [span[:2] for span in spans])
        text = "".join(self.text[start:stop] for start, stop in kept)
        return Passage(self.moment._replace(text=text), self.prose)

    def cues(self, name: str) -> list[Stretch]:
        if name not in self._found:
            self._found[name] = cues.find(name, self.text, self._letters, self.vocabulary)
        return self._found[name]

    def has_cue(self, name: str, start: int, stop: int) -> bool:
        found = self.cues(name)
        i = bisect_right(found, (start, -1))
        return i < len(found) and found[i][0] < stop

    def words(self, start: int, stop: int) -> list[str]:
        return self._letters[start:stop].split()

    @cached_property
    def layout(self) -> Layout:
        return layout(self.text)

    @cached_property
    def parts(self) -> list[Part]:
        return list(self._parts())

    def index(self, at: int) -> int:
        """The part that holds this offset, or else the last one before it."""
        return max(0, bisect_right(self.parts, at, key=lambda part: part.start) - 1)

    def mark_at(self, at: int) -> Stretch | None:
        return _holding(self.layout.marks, at)

    def is_quoted(self, at: int) -> bool:
        return _holding(self.layout.quotes, at) is not None

    def set_off_at(self, at: int) -> Stretch | None:
        """The innermost quote or pair of marks that holds this offset."""
        return _holding(self.layout.inner_quotes, at) or _holding(self.layout.quotes, at) or self.mark_at(at)

    def adjoins(self, first: int) -> bool:
        """Whether this part and the next both exist, on one line."""
        parts = self.parts
        return 0 <= first < len(parts) - 1 and "\n" not in self.text[parts[first].stop : parts[first + 1].start]

    def widened(self, start: int, stop: int) -> Stretch:
        """With the marks around it, where it would leave one of a pair with nothing to hold."""
        first, last = self.mark_at(start), self.mark_at(stop - 1)
        opens = first and not self.text[first[0] : start].strip(_EDGES)
        closes = last and not self.text[stop : last[1]].strip(_EDGES + ".")
        if first and opens and (closes or first != last):
            start = first[0]
        if last and closes and (opens or first != last):
            stop = last[1]
        return start, stop

    def _parts(self) -> Iterator[Part]:
        text, found = self.text, self.layout
        quotes = dict(found.quotes + found.inner_quotes)
        edges = sorted({edge for mark in (*found.actions, *found.quotes) for edge in mark})
        for span in speech_and_action(text, self.moment.kind == "line" and not self.prose):
            within = edges[bisect_right(edges, span.start) : bisect_right(edges, span.stop - 1)]
            for start, stop in zip([span.start, *within], [*within, span.stop], strict=True):
                if span.kind == "speech" and start in quotes:
                    yield Part(start, min(stop, quotes[start]), "quote")
                    start = quotes[start]
                for sentence in _sentence().finditer(text, start, stop):
                    at = sentence.start()
                    end = at + len(sentence[0].rstrip(_EDGES if span.kind == "action" else None))
                    if span.kind == "speech" or (_holding(self._said, at) and not self.mark_at(at)):
                        yield Part(at, max(end, at + 1), "said")
                    elif (at := end - len(text[at:end].lstrip(_EDGES))) < end:
                        yield Part(at, end, "marked" if self.mark_at(at) else "prose")


def _holding(stretches: tuple[Stretch, ...], at: int) -> Stretch | None:
    i = bisect_right(stretches, (at + 1, 0))
    return stretches[i - 1] if i and at < stretches[i - 1][1] else None


@cache
def _sentence() -> re.Pattern[str]:
    """Up to a stop that is followed by a space, a line break that is not a wrapped line, or the end."""
    return re.compile(
        r"(?=\S)(?:[^.!?\n]++|(?<=\b[MD]r)\.|(?<=\bMrs)\.|(?<=\b(?:Ms|St))\.|\.{2,}+ (?=[a-z])|[.!?]++(?=[^\s.!?])"
        r"|[!?]++ (?=(?:s?he|they) (?:th|wond))|(?<=[a-z,])\n(?=[a-z]))*+[.!?]*+"
    )


def joined(spans: Iterable[Span], text: str) -> list[Span]:
    """In order and without overlap. Neighbours that differ only in where they are become one."""
    result: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.stop)):
        last = result[-1] if result else None
        if last and span.stop <= last.stop:
            continue
        if last and last[2:] == span[2:] and not text[last.stop : span.start].strip(" \t"):
            result[-1] = last._replace(stop=span.stop)
        elif span.start < span.stop:
            result.append(span._replace(start=max(span.start, last.stop)) if last else span)
    return result
