"""`lint`."""

from dataclasses import dataclass

from storyken.library.engine import Engine
from storyken.recall.index import Progress


@dataclass(slots=True)
class Lint:
    ok: bool


def lint(engine: Engine, story: str, progress: Progress | None) -> Lint:
    raise NotImplementedError
