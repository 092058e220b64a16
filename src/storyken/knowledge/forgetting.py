"""Forgettings that were learned from the story. They close the gate as the author's Forget does."""

from typing import NamedTuple

import numpy as np

from storyken.knowledge.cast import Cast, Viewer
from storyken.knowledge.controls import Controls
from storyken.story.columns import Ints
from storyken.story.learned import LEARNED, Forgetting, Learned, Words, fingerprint
from storyken.story.timeline import Timeline


class Forgotten(NamedTuple):
    memory: str  # the id of the memory that stands for it
    cause: int  # a position
    quote: str
    lost: list[int]  # positions. None are, if the author has removed the memory.


def forgetting_key(person: str) -> str:
    return fingerprint("forgetting", person)


def forgettings(
    timeline: Timeline, cast: Cast, viewer: Viewer, ruled: Controls, views: Ints, learned: Learned
) -> list[Forgotten]:
    """A forgetting rests on its cause alone, so that no edit elsewhere brings a secret back for a while."""
    if not viewer.character or not learned.counts["forgetting"]:
        return []

    def holding(words: Words) -> list[int]:
        """A story that was told again may have the same words under another id."""
        same = np.flatnonzero(np.isin(views, timeline.texts.known([words.text]))).tolist()
        return [at for at in same if timeline.events[at].id == words.event] or same

    def lost(words: Words, cause: int) -> list[int]:
        places = [timeline.position(words.event)] if words.event in timeline.by_id else holding(words)
        return [at for at in places if at <= cause and not taught_again(at, cause)]

    def taught_again(position: int, cause: int) -> bool:
        rule = ruled.granted_events.get(timeline.events[position].id)
        return rule is not None and timeline.position(rule) > cause

    found: dict[int, Forgotten] = {}
    for result in learned.under(forgetting_key(viewer.character.id), "forgetting"):
        body: Forgetting = result.body
        for cause in holding(body.cause)[:1] if body.lost else ():
            memory = LEARNED + fingerprint(viewer.character.id, "forgot", body.cause.text)[:12]
            edited = cast.setting.memories.get(memory)
            gone = [] if edited and edited.status == "removed" else [at for w in body.lost for at in lost(w, cause)]
            found.setdefault(cause, Forgotten(memory, cause, body.quote, gone))
    return [found[cause] for cause in sorted(found)]
