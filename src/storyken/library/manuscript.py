"""`story.manuscript`."""

from storyken.library.engine import Engine


class Manuscript:
    def __init__(self, engine: Engine, story: str) -> None:
        self._engine, self._story = engine, story
