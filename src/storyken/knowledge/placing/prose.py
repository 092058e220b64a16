"""Placing people from what is narrated."""

from collections.abc import Sequence

from storyken.knowledge.moment import Moment
from storyken.story.inferred import Placing, Span


def from_narration(moment: Moment, speech: Sequence[Span]) -> Placing:
    return Placing()
