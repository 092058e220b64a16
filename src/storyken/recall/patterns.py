"""Keys written `/pattern/flags`, in JavaScript's syntax. They come from strangers, so their cost is bounded."""

import re
from functools import lru_cache
from time import thread_time

import regex

from storyken import limits

_WRITTEN = re.compile(r"/(.+)/([gimsuy]*)", re.DOTALL)
_FLAGS = {"i": regex.IGNORECASE, "m": regex.MULTILINE, "s": regex.DOTALL}
_TOKEN = re.compile(
    r"""\\[pPu]\{[\w=]+\} | \\k<\w+> | \\. | \[(?:\\.|[^\]\\])*\] | \((?:\?(?:[:=!]|<[=!]|<\w+>)|(?![?*]))
    | \{(?P<least>[0-9]+)(?:,[0-9]*)?\} | .""",
    re.VERBOSE | re.DOTALL,
)
_TRANSLATED = {"[^]": r"[\s\S]", "[]": "(?!)", "{": r"\{", **{f"\\{c}": f"(?a:\\{c})" for c in "bBwWdD"}}
_MOST_STEPS = 2_000  # compiling writes out each repeat that must match, so nested ones multiply
_SECONDS_EACH = 0.01


def is_pattern(key: str) -> bool:
    return _WRITTEN.fullmatch(key) is not None


@lru_cache(maxsize=2 * limits.KEY_PATTERNS)
def compiled(key: str) -> "regex.Pattern[str] | None":
    """None if it is not valid, or would be costly to compile."""
    written = _WRITTEN.fullmatch(key)
    source = written and _translated(written[1])
    if not written or not source:
        return None
    flags = sum(flag for letter, flag in _FLAGS.items() if letter in written[2])
    try:
        return regex.compile(source, flags | regex.V0, cache_pattern=False)
    except (regex.error, OverflowError, ValueError, RecursionError):
        return None


def _translated(source: str) -> str | None:
    """Only JavaScript's constructs get through: the library's own, such as recursion, have no bound here."""
    pieces, steps, last = [], [0], 0
    for token in _TOKEN.finditer(source):
        piece = token[0]
        if piece == "[" or (piece == "(" and source.startswith(("?", "*"), token.end())):
            return None
        if piece.startswith("("):
            steps.append(0)
        elif piece == "+" or token["least"]:
            more = last * int(token["least"] or 1)
            steps[-1] += more
            last += more
        elif piece not in ("*", "?"):
            last = steps.pop() + 1 if piece == ")" and len(steps) > 1 else 1
            steps[-1] += last
        if sum(steps) > _MOST_STEPS:
            return None
        pieces.append(_TRANSLATED.get(piece) or _respelt(piece))
    return "".join(pieces)


def _respelt(piece: str) -> str:
    if piece.startswith("["):
        return "[" + re.sub(r"\\.|\[", lambda found: found[0].rjust(2, "\\"), piece[1:])
    if piece.startswith("\\k<"):
        return f"(?P={piece[3:-1]})"
    return f"\\U{piece[3:-1]:0>8}" if piece.startswith("\\u{") else piece


class Allowance:
    """The time that one request may spend on patterns. One that runs out of its own share joins `slow`."""

    def __init__(self, slow: set[str]) -> None:
        self._slow, self._left = slow, limits.PATTERN_SECONDS

    def finds(self, key: str, pattern: "regex.Pattern[str]", text: str) -> bool | None:
        """None if there was no time to tell."""
        if self._left <= 0 or key in self._slow:
            return None
        began = thread_time()
        try:
            return pattern.search(text, timeout=_SECONDS_EACH) is not None
        except (TimeoutError, MemoryError):
            # The library's clock counts other threads' work too, which is no fault of the pattern's.
            if thread_time() - began > _SECONDS_EACH / 2:
                self._slow.add(key)
            return None
        finally:
            self._left -= thread_time() - began
