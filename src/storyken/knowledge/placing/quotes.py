"""Who speaks inside a narration."""

from storyken.knowledge.moment import Moment
from storyken.story.inferred import Span


def attribute(moment: Moment) -> list[Span]:
    return []
