"""`story.rewrites`."""

from storyken.library.engine import Engine


class Rewrites:
    def __init__(self, engine: Engine, story: str) -> None:
        self._engine, self._story = engine, story
