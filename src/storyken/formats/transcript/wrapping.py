"""Tells a line break that an editor made from one that the writer meant."""

from itertools import pairwise

from storyken.formats.transcript.lines import Line

_NARROWEST, _WIDEST = 30, 140


class Wrapping:
    def __init__(self, lines: list[Line]) -> None:
        cut = [
            above.length
            for above, line in pairwise(lines)
            if not (line.after_blank or line.cue or line.stamped or above.finished) and line.heading is None
            if line.text[0].islower() and _NARROWEST <= above.length <= _WIDEST
        ]
        width = sorted(cut)[-1 - len(cut) // 20] if cut else 0  # the very longest may have been edited since
        # A few long lines are addresses and the like. Many mean that nothing wrapped this file.
        overlong = sum(line.length > width + 15 for line in lines)
        self._width = width if overlong <= len(cut) // 4 else 0

    def at_margin(self, above: Line, line: Line) -> bool:
        """Whether this line's first word would not have fitted on the line above."""
        if not self._width or line.after_blank or above.heading is not None:
            return False
        return above.length + 1 + len(line.text[: self._width].split()[0]) > self._width

    def mid_sentence(self, above: Line, line: Line) -> bool:
        """Whether the line above broke off for lack of room."""
        if above.finished or line.after_blank:
            return False
        return self.at_margin(above, line) if self._width else not above.cue and above.length >= _NARROWEST + 10
