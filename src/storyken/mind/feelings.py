"""How a character feels about people. Trust rises slowly and falls fast."""

from collections.abc import Mapping

from storyken.recall.held import Feeling, Held
from storyken.story.names import fold

_RISE, _FALL = 0.1, 0.3  # for one step
_FROM_THE_START = 0.4  # for one step in a core memory, which stands for years
_CLOSE_TRUST, _CLOSE_TIMES = 0.35, 3
_WORDS = (
    (0.7, "You trust {} completely."),
    (0.35, "You trust {}."),
    (0.08, "You are starting to trust {}."),
    (-0.08, ""),
    (-0.4, "You are wary of {}."),
    (-0.7, "You distrust {}."),
    (-2, "You do not trust {} at all."),
)


class Feelings:
    """Takes relationship memories in the order that they were lived."""

    def __init__(self, traits: Mapping[str, float]) -> None:
        self._rise = _RISE * (1 + traits.get("trust", 0) / 5)
        self._fall = _FALL * (1 - traits.get("forgiveness", 0) / 8)
        self.toward: dict[str, Feeling] = {}
        self._times: dict[str, int] = {}

    def take(self, held: Held) -> None:
        steps = held.memory.trust
        for name in held.memory.about:
            old = self.toward.pop(fold(name), None)
            trust = old.trust if old else 0
            if not held.views:
                trust += steps * _FROM_THE_START
            else:
                trust += steps * (self._rise * (1 - max(0, trust)) if steps > 0 else self._fall * (1 + max(0, trust)))
            self.toward[fold(name)] = Feeling(name, round(max(-1, min(1, trust)), 3), held)
            self._times[fold(name)] = self._times.get(fold(name), 0) + (1 if held.views else _CLOSE_TIMES)

    def is_close(self, name: str) -> bool:
        """For good or ill."""
        feeling = self.toward.get(fold(name))
        return feeling is not None and (abs(feeling.trust) >= _CLOSE_TRUST or self._times[fold(name)] >= _CLOSE_TIMES)


def in_words(feeling: Feeling) -> str:
    trust = next(words for least, words in _WORDS if feeling.trust >= least).format(feeling.person)
    return f"{trust} Your thoughts of {feeling.person}: {feeling.latest.text}".lstrip()
