"""Placing people from what is said."""

from storyken.knowledge.moment import Moment
from storyken.story.inferred import Placing


def from_line(moment: Moment) -> Placing:
    return Placing()
