"""The parts of a passage that not everyone present perceives."""

from collections.abc import Sequence

from storyken.knowledge.moment import Moment
from storyken.story.inferred import Span


def private_spans(moment: Moment, speech: Sequence[Span]) -> tuple[Span, ...]:
    return ()
