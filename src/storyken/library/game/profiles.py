"""Profiles: how an NPC is prompted, and by which model and voice."""

from storyken.library.engine import Engine


class Profiles:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
