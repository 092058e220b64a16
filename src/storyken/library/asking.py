"""Who knows a thing."""

from storyken.library.engine import Engine
from storyken.library.results import Knowledge


def who_knows(engine: Engine, story: str, text: str, as_of: str | None) -> Knowledge:
    raise NotImplementedError
