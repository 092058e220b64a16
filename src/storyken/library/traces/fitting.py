"""Each part of a trace has only so much room, however long the turn's own are."""

from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")
U = TypeVar("U")

_PER_ITEM = 50  # so that a long list of short things ends too


class Room:
    """Counts characters. The first thing that does not fit adds the part's name to `cut`."""

    def __init__(self, part: str, characters: int, cut: list[str]) -> None:
        self._part, self._left, self._cut = part, characters, cut

    def text(self, text: str, most: int | None = None) -> str:
        room = max(0, self._left if most is None else min(most, self._left))
        if len(text) > room:
            text = f"{text[:room]}…"
            self._full()
        self._left -= len(text)
        return text if text.isascii() else text.encode(errors="replace").decode()

    def each(self, items: Iterable[T], copy: Callable[[T], U]) -> list[U]:
        kept = []
        for item in items:
            if self._left <= 0:
                self._full()
                break
            self._left -= _PER_ITEM
            kept.append(copy(item))
        return kept

    def value(self, value: object) -> object:
        """A copy of a JSON value."""
        if isinstance(value, dict):
            return dict(self.each(value.items(), lambda pair: (self.text(pair[0]), self.value(pair[1]))))
        if isinstance(value, list | tuple):
            return self.each(value, self.value)
        return self.text(value) if isinstance(value, str) else value

    def _full(self) -> None:
        if self._part not in self._cut:
            self._cut.append(self._part)
