"""`story.ledger`."""

from storyken.library.engine import Engine


class Ledger:
    def __init__(self, engine: Engine, story: str) -> None:
        self._engine, self._story = engine, story
