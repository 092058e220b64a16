"""One NPC's summary, diary and proposed facts in one save."""

from storyken.library.engine import Engine


class Notes:
    def __init__(self, engine: Engine, story: str, npc: str) -> None:
        self._engine = engine
