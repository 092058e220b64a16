"""`story.traces`: what each turn was given, and what came of it."""

from storyken.library.engine import Engine


class Traces:
    def __init__(self, engine: Engine, story: str) -> None:
        self._engine, self._story = engine, story
