"""One character's summary, diary and proposed facts in one story."""

from storyken.library.engine import Engine


class Notes:
    def __init__(self, engine: Engine, story: str, character: str) -> None:
        self._engine, self._story, self._character = engine, story, character

    def summary(self) -> str:
        """The story so far as their contexts have it, or nothing. It makes no request."""
        with self._engine.reading(self._story) as live:
            return "\n\n".join(live.lenses.lens(live.cast.viewer(self._character), None).mind.so_far)
