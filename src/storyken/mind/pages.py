"""Views, written out for a model to read."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from storyken.knowledge.viewpoint import View, Viewpoint
from storyken.mind.asking import size
from storyken.recall import tokens, words
from storyken.recall.context import SECTIONS

_GAP = "(Some of the story is missing here.)"
_LABELS = {"scene": "Scene", "time": "Time", "disclose": "Known", "enter": "", "leave": ""}
# A client may paste a context back into the story. That is not something that anyone lived.
_INJECTED = re.compile(rf"<({'|'.join(SECTIONS)})>\n[^\0]{{0,100000}}?(?:\n</\1>|\Z)")
_FENCE = re.compile(r"<(?=\s*/?\s*(?:pages|passage|earlier)\b)", re.IGNORECASE)


class Line(NamedTuple):
    at: int  # which view, counted from the start of the stretch
    view: View
    after_gap: bool

    @classmethod
    def of(cls, text: str, speaker: str | None = None, at: int = 0) -> "Line":
        """For words that are not a view, but are quoted or abridged as one is."""
        return cls(at, View("", "narration", speaker, text, False), False)

    def __str__(self) -> str:
        view = self.view
        if view.kind not in _LABELS:
            written = f"{view.speaker}: {view.text}" if view.speaker else view.text
        else:
            label = f"Told by {view.speaker}" if view.speaker else _LABELS[view.kind]
            written = f"({label}: {view.text})" if label else f"({view.text})"
        return f"{_GAP}\n{written}" if self.after_gap else written

    def worded(self, text: str) -> "Line":
        return self._replace(view=self.view._replace(text=text))


def lines_of(viewpoint: Viewpoint, start: int, stop: int) -> list[Line]:
    lines, gap = [], False
    for index in range(start, stop):
        view = viewpoint.view(index)
        gap |= index > start and bool(viewpoint.after_gap[index])
        if text := _INJECTED.sub("", view.text).strip():
            lines.append(Line(index - start, view._replace(text=text), gap))
            gap = False
    return lines


def fenced(tag: str, texts: Iterable[object]) -> str:
    """The story's words cannot close the tag, and so cannot pass for instructions."""
    return "\n".join([f"<{tag}>", *(_FENCE.sub("‹", str(text)) for text in texts), f"</{tag}>"])


def pieces(text: str, room: int) -> Iterator[str]:
    """The text in pieces that each fit, cut between sentences where there are any."""
    piece, spent = "", 0
    for sentence in tokens.SENTENCE.findall(text) if size(text) > room else [text]:
        for part in [sentence] if size(sentence) <= room else _between_words(sentence, max(1, room // 2)):
            if piece and spent + size(part) > room:
                yield piece
                piece, spent = "", 0
            piece, spent = piece + part, spent + size(part)
    yield piece


def _between_words(text: str, most: int) -> list[str]:
    """Runs of at most so many characters. Only a word that is longer than that is cut."""
    return re.findall(rf".{{1,{most}}}(?<=\s)|.{{1,{most}}}", text, re.DOTALL)


def sittings(lines: Sequence[Line], room: int) -> list[list[Line]]:
    """All of the lines, in as few runs as fit."""
    runs: list[list[Line]] = []
    spent = room
    for line in (whole.worded(piece) for whole in lines for piece in pieces(whole.view.text, room)):
        if (spent := spent + size(str(line))) > room:
            runs.append([])
            spent = size(str(line))
        runs[-1].append(line)
    return runs


def abridged(lines: Sequence[Line], room: int, longest: int = 0) -> list[Line]:
    """The lines, less their least telling sentences if they do not fit. A sentence tells by its rarer words."""
    if size(*map(str, lines)) <= room:
        return list(lines)
    longest = longest or room // 20
    sentences = [(at, piece) for at, line in enumerate(lines) for piece in _sentences(line.view.text, longest)]
    terms = [set(words.read(piece)[0]) for _, piece in sentences]
    spread = Counter(term for held in terms for term in held)
    telling = [sum(spread[term] ** -0.5 for term in held) / (len(held) + 4) ** 0.5 for held in terms]
    kept: dict[int, list[int]] = {}
    for number in sorted(range(len(sentences)), key=lambda number: -telling[number]):
        at, piece = sentences[number]
        cost = size(piece) + (0 if at in kept else size(str(lines[at].worded(""))))
        if cost <= room:
            room -= cost
            kept.setdefault(at, []).append(number)
    return [lines[at].worded(" ".join(sentences[n][1].strip() for n in sorted(kept[at]))) for at in sorted(kept)]


def _sentences(text: str, room: int) -> Iterator[str]:
    return (piece for sentence in tokens.SENTENCE.findall(text) for piece in pieces(sentence, room))
