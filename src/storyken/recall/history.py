"""The recent stretch of a viewpoint, counted in turns and written as lines."""

from collections.abc import Iterator

import numpy as np

from storyken.knowledge.viewpoint import Bridge, View, Viewpoint
from storyken.recall.context import GAP, Item, inert
from storyken.recall.corpus import Corpus
from storyken.recall.moments import when
from storyken.recall.offers import Offer, offer
from storyken.story import clock
from storyken.story.events import NARRATION

_LONGEST_TURN = 12
_PRESENT = "<when>That was the past. The flashback ends here.</when>"
_TAGS = {"scene": "when", "time": "when", "enter": "marker", "leave": "marker", "note": "note", "disclose": "known"}


def missed() -> Offer:
    return offer("recent", Item("gap", None, GAP), "missed")


def turns_back(corpus: Corpus, turns: int) -> int:
    """The passage at which the last few turns start. A turn opens with the player's message, or is two passages."""
    viewpoint = corpus.viewpoint
    player = [code for code, person in viewpoint.voices.items() if person.id == viewpoint.player]
    start = corpus.count
    window = max(corpus.first, start - turns * _LONGEST_TURN)
    openings = (window + np.flatnonzero(np.isin(corpus.voice[window:], player))).tolist() if player else []
    for _ in range(min(turns, start - corpus.first)):
        start = openings.pop() if openings and start - openings[-1] <= _LONGEST_TURN else max(corpus.first, start - 2)
    return start


def latest_first(corpus: Corpus, turns: int, by_line: bool) -> Iterator[list[Offer]]:
    """The lines of each view in the last few turns, or the last few passages."""
    start = max(corpus.first, corpus.count - turns) if by_line else turns_back(corpus, turns)
    first = corpus.views.item(start - 1) + 1 if start else 0
    return (lines(corpus.viewpoint, index) for index in reversed(range(first, len(corpus.viewpoint) if turns else 0)))


def line(viewpoint: Viewpoint, index: int, view: View) -> str:
    if view.kind == "disclose" and view.speaker:
        written = f"<known>From {inert(view.speaker)}: {inert(view.text)}</known>"
    elif tag := _TAGS.get(view.kind):
        written = f"<{tag}>{inert(view.text or 'A new scene.')}</{tag}>"
    else:
        written = inert(f"{view.speaker}: {view.text}" if view.speaker else view.text)
    unaware, partly = viewpoint.unaware(index)
    guide = [
        f"{what} {', '.join(who)}."
        for what, who in (("Not known to", unaware), ("Only partly known to", partly))
        if who
    ]
    return f"{written} <guide>{inert(' '.join(guide))}</guide>" if guide else written


def lines(viewpoint: Viewpoint, index: int) -> list[Offer]:
    """One view's line. Before it: a gap line if the viewer missed something, and a bridge if they have just come."""
    view = viewpoint.view(index)
    written = [missed()] if viewpoint.after_gap[index] else []
    if viewpoint.arrives[index]:
        bridge = viewpoint.bridge(index)
        written.append(bridge_line(bridge, view))
        if bridge.note is not None:  # the view is their own entrance, and the bridge says it all
            return written
    written.append(offer("recent", Item(view.kind, view.event, line(viewpoint, index, view)), "recent"))
    if viewpoint.ends_flashback[index]:
        written.append(offer("recent", Item("when", None, _PRESENT), "recent"))
    return written


def bridge_line(bridge: Bridge, view: View) -> Offer:
    if bridge.first:
        words = ["You are here for the first time in this story."]
    else:
        after = f", after {clock.say(bridge.seconds)}" if bridge.seconds else ""
        words = [f"You are awake again{after}." if bridge.woke else f"You are back{after}."]
    if bridge.company:
        words.append(f"With you: {', '.join(person.name for person in bridge.company)}.")
    text = inert(" ".join([*words, bridge.note] if bridge.note else words))
    return offer(
        "recent", Item("bridge", None if bridge.note is None else view.event, f"<bridge>{text}</bridge>"), "arrival"
    )


def unanswered_arrival(viewpoint: Viewpoint) -> int | None:
    """The view at which the viewer last arrived, if they have not spoken since."""
    arrivals = np.flatnonzero(viewpoint.arrives)
    if not len(arrivals):
        return None
    latest = arrivals.item(-1)
    own = [code for code, person in viewpoint.voices.items() if person.id in viewpoint.viewer.ids]
    spoken = np.isin(viewpoint.voice[latest:], own) & (viewpoint.kind[latest:] <= NARRATION)
    return None if spoken.any() else latest


def opening(corpus: Corpus, index: int) -> list[Offer]:
    """Says when it is, if the history starts in the middle of a scene."""
    if index >= len(corpus.viewpoint) or corpus.viewpoint.view(index).kind == "scene":
        return []
    labels = filter(None, when(corpus, [index]))
    return [offer("recent", Item("when", None, f"<when>{inert(label)}</when>"), "recent") for label in labels]
