"""Recalled passages as callers get them, each saying when it was."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, overload

from storyken.recall.corpus import Corpus
from storyken.recall.held import Held
from storyken.recall.ranking import Method, Ranking
from storyken.story.events import Kind
from storyken.story.memory import Strength

_LABEL_CHARACTERS = 100


@dataclass(slots=True)
class Hit:
    """A passage that the viewer perceived, word for word, or a memory. Scores compare only within one reply.

    For a memory, `memory` is its id and `events` its evidence. A passage that has faded comes back as such a memory.
    """

    text: str
    events: list[str]
    score: float
    kind: Kind | Literal["memory"]
    speaker: str | None
    when: str | None
    memory: str | None = None
    strength: Strength | None = None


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
    def hit(item: Recalled) -> Hit:
        score = round(item.score, 3)
        if held := item.held:
            events = list(dict.fromkeys(evidence.event for evidence in held.memory.evidence))
            return Hit(
                held.text, events, score, "memory", None, item.when, held.memory.id, held.strength(corpus.mind.lived)
            )
        view = corpus.viewpoint.view(item.view)
        return Hit(view.text, [view.event], score, view.kind, view.speaker, item.when)

    return list(map(hit, recalled(corpus, ranking)))


class Recalled(NamedTuple):
    passage: int
    score: float
    view: int  # below zero for a core memory
    held: Held | None
    when: str | None


def recalled(corpus: Corpus, ranking: Ranking) -> list[Recalled]:
    """What was found, each memory once. A passage whose memories have all been pressed gives way to their gist."""
    memories, last = corpus.mind.memories, len(corpus.viewpoint) - 1
    found: dict[Held | int, tuple[int, float, int, Held | None]] = {}
    for passage, score in ranking.found:
        view = corpus.views.item(passage)
        held = memories.searched[passage] if view < 0 else memories.gists.get(view)
        found.setdefault(held or view, (passage, score, min(max(held.views, default=-1), last) if held else view, held))
    labels = when(corpus, [item[2] for item in found.values()])
    return [Recalled(*item, label) for item, label in zip(found.values(), labels, strict=True)]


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
