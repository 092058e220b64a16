"""Placing people from narrated comings and goings."""

from storyken.knowledge.moment import Moment
from storyken.story.inferred import Placing


def from_actions(moment: Moment) -> Placing:
    return Placing()
