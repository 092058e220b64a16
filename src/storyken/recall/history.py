"""The recent stretch of a viewpoint, counted in turns and written as lines."""

from collections.abc import Iterator

import numpy as np

from storyken.knowledge.viewpoint import View
from storyken.recall.context import GAP, Item, inert
from storyken.recall.corpus import Corpus
from storyken.recall.moments import when
from storyken.recall.offers import Offer, offer

_LONGEST_TURN = 12


def missed() -> Offer:
    return offer("recent", Item("gap", None, GAP), "missed")


def turns_back(corpus: Corpus, turns: int) -> int:
    """The passage at which the last few turns start. A turn opens with the player's message, or is two passages."""
    viewpoint = corpus.viewpoint
    player = [code for code, person in viewpoint.voices.items() if person.id == viewpoint.player]
    start = corpus.count
    window = max(0, start - turns * _LONGEST_TURN)
    openings = (window + np.flatnonzero(np.isin(corpus.voice[window:], player))).tolist() if player else []
    for _ in range(min(turns, start)):
        start = openings.pop() if openings and start - openings[-1] <= _LONGEST_TURN else max(0, start - 2)
    return start


def latest_first(corpus: Corpus, turns: int) -> Iterator[list[Offer]]:
    """The lines of each view in the last few turns."""
    start = turns_back(corpus, turns)
    first = corpus.views.item(start - 1) + 1 if start else 0
    return (lines(corpus, index) for index in reversed(range(first, len(corpus.viewpoint) if turns else 0)))


def line(view: View) -> str:
    if view.kind in ("scene", "time"):
        return f"<when>{inert(view.text or 'A new scene.')}</when>"
    if view.kind == "note":
        return f"<note>{inert(view.text)}</note>"
    return inert(f"{view.speaker}: {view.text}" if view.speaker else view.text)


def lines(corpus: Corpus, index: int) -> list[Offer]:
    """One view's line, after a gap line if the viewer missed something just before it."""
    view = corpus.viewpoint.view(index)
    own = offer("recent", Item(view.kind, view.event, line(view)), "recent")
    return [missed(), own] if corpus.viewpoint.after_gap[index] else [own]


def opening(corpus: Corpus, index: int) -> list[Offer]:
    """Says when it is, if the history starts in the middle of a scene."""
    if index >= len(corpus.viewpoint) or corpus.viewpoint.view(index).kind == "scene":
        return []
    labels = filter(None, when(corpus, [index]))
    return [offer("recent", Item("when", None, f"<when>{inert(label)}</when>"), "recent") for label in labels]
