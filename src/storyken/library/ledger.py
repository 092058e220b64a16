"""`story.ledger`."""

from storyken.library.engine import Engine
from storyken.library.ledgering.parts import Claims, Relations, States
from storyken.library.ledgering.problems import Problem, Validation
from storyken.library.ledgering.validating import problems
from storyken.recall.encoder import Encoder

__all__ = ["Ledger", "Problem", "problems"]


class Ledger:
    def __init__(self, engine: Engine, story: str) -> None:
        self._engine, self._story = engine, story
        self.claims, self.states = Claims(engine, story), States(engine, story)
        self.relations = Relations(engine, story)

    def validate(self) -> Validation:
        """Leaked secrets, states that know too much, claims that contradict, and anchors that dangle."""

        def work(encoder: Encoder, warnings: list[str]) -> Validation:
            with self._engine.reading(self._story) as live:
                found = problems(live, encoder)
            return Validation(all(problem.severity != "error" for problem in found), found, warnings)

        return self._engine.encoders.run(work)
