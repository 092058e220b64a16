"""Recalled passages as callers get them, each saying when it was."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import overload

from storyken.recall.corpus import Corpus
from storyken.recall.ranking import Method, Ranking
from storyken.story.events import Kind

_LABEL_CHARACTERS = 100


@dataclass(slots=True)
class Hit:
    """A passage that the viewer perceived, word for word. Scores compare only within one reply."""

    text: str
    events: list[str]
    score: float
    kind: Kind
    speaker: str | None
    when: str | None


@dataclass(slots=True)
class EntryHit:
    """An entry that the viewer knows and that the query calls to mind."""

    id: str
    title: str | None
    text: str
    why: str


@dataclass(slots=True)
class Recall:
    """Hits, best first. It can be indexed and looped over as a list of them."""

    hits: list[Hit]
    entries: list[EntryHit]
    method: Method
    warnings: list[str]

    def __len__(self) -> int:
        return len(self.hits)

    def __iter__(self) -> Iterator[Hit]:
        return iter(self.hits)

    @overload
    def __getitem__(self, index: int) -> Hit: ...
    @overload
    def __getitem__(self, index: slice) -> list[Hit]: ...
    def __getitem__(self, index: int | slice) -> Hit | list[Hit]:
        return self.hits[index]


def hits(corpus: Corpus, ranking: Ranking) -> list[Hit]:
    views = corpus.views[[passage for passage, _ in ranking.found]].tolist()
    found = zip(map(corpus.viewpoint.view, views), ranking.found, when(corpus, views), strict=True)
    return [Hit(v.text, [v.event], round(score, 3), v.kind, v.speaker, label) for v, (_, score), label in found]


def when(corpus: Corpus, views: Sequence[int]) -> list[str | None]:
    """For each view: the last scene heading and the last time event that the viewer perceived before it."""
    if not len(corpus.heading_views) and not len(corpus.time_views):
        return [None] * len(views)
    headings, times = corpus.heading_views.searchsorted(views).tolist(), corpus.time_views.searchsorted(views).tolist()
    labels: list[str | None] = []
    for view, heading, time in zip(views, headings, times, strict=True):
        marks = [corpus.heading_views.item(heading - 1)] if heading else []
        if time and (not marks or corpus.time_views[time - 1] > marks[0]):
            marks.append(corpus.time_views.item(time - 1))
        label = "; ".join(filter(None, (_short(corpus.viewpoint.view(mark).text) for mark in marks)))
        # After an absence, the viewer cannot tell whether it is still the same scene.
        labels.append(
            (f"{label}, or later" if corpus.gaps[marks[-1]] != corpus.gaps[view] else label) if label else None
        )
    return labels


def _short(text: str) -> str:
    text = " ".join(text[: 2 * _LABEL_CHARACTERS].split())
    return text if len(text) <= _LABEL_CHARACTERS else text[: _LABEL_CHARACTERS - 1] + "…"
