"""Story time, where flashbacks make it differ from the order of telling."""

import numpy as np

from storyken.story.columns import Flags, Ints
from storyken.story.events import SCENE, START
from storyken.story.timeline import Timeline


def story_order(timeline: Timeline) -> Ints | None:
    """For each event, its place in story time. None if that is the order of telling.

    A flashback runs to the next scene heading, and happens just before the event that it names. If that event is gone,
    it stays where it is told, so that nobody comes to know it sooner.
    """
    if timeline.bygone is None:
        return None
    headings = np.append(np.flatnonzero(timeline.kind.values == SCENE), len(timeline))
    order = list(range(len(timeline)))
    earliest = 0
    for start in np.flatnonzero(timeline.flashback.values).tolist():
        before, stop = timeline.events[start].details.flashback, headings.item(headings.searchsorted(start, "right"))
        if before == START:
            place = earliest
        elif before in timeline.by_id and timeline.position(before) < start:
            place = order.index(timeline.position(before))
        else:
            continue
        earliest += (stop - start) * (before == START or place < earliest)
        # Only earlier scenes have moved, and those only further back, so this one is still where it is told.
        order[place:stop] = [*order[start:stop], *order[place:start]]
    ranks: Ints = np.argsort(order)
    return ranks


def recalled(timeline: Timeline, told: int, end: int) -> Flags | None:
    """Which of the first `end` events are in a flashback that the story has left, once `told` have been told."""
    if timeline.bygone is None:
        return None
    flags: Flags = ~np.isin(timeline.bygone[:end], (-1, timeline.bygone[told - 1] if told else -1))
    return flags


def happened(order: Ints | None, now: int, end: int) -> Flags | None:
    """Which of the first `end` events have happened by the one at `now`. None if all have."""
    if order is None:
        return None if now >= end - 1 else np.arange(end) <= now
    past: Flags = order[:end] <= (order[now] if now >= 0 else -1)
    return None if past.all() else past
