"""`story.ledger`."""

from storyken.library.engine import Engine
from storyken.library.ledgering.parts import Claims, Relations, States


class Ledger:
    def __init__(self, engine: Engine, story: str) -> None:
        self._engine, self._story = engine, story
        self.claims, self.states = Claims(engine, story), States(engine, story)
        self.relations = Relations(engine, story)
