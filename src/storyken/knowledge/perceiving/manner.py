"""Which parts of a passage are said, and which are done."""

from storyken.story.inferred import Span


def speech_and_action(text: str, is_line: bool) -> list[Span]:
    return [Span(0, len(text), "speech" if is_line else "action")]
