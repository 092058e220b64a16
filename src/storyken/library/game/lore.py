"""Bios and facts, which every save shares."""

from storyken.library.engine import Engine


class Bios:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine


class Facts:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
