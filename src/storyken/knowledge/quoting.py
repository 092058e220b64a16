"""Find the quoted stretches of a text, whatever marks it uses."""

import re
from functools import cache, lru_cache

_CLOSERS = {
    '"': '"”',
    "“": '”"',
    "„": '“”"',
    "”": "”",
    "«": "»",
    "»": "«",
    "‹": "›",
    "「": "」",
    "『": "』",
    "＂": "＂",
    "'": "'’",
    "‘": "’'",
}
_SINGLE = "'‘"
_MARKS = frozenset(_CLOSERS)


@lru_cache(maxsize=64)
def quoted(text: str) -> tuple[tuple[int, int], ...]:
    """The start and stop of each quoted stretch, marks included, in order.

    A quote inside another is part of it. A double quote left open ends with its paragraph, which
    is how speech that runs over several paragraphs is printed.
    """
    if _MARKS.isdisjoint(text):
        return ()
    found: list[tuple[int, int]] = []
    for paragraph in _paragraph().finditer(text):
        found.extend(_in_paragraph(text, *paragraph.span()))
    return tuple(found)


def _in_paragraph(text: str, at: int, end: int) -> list[tuple[int, int]]:
    found: list[tuple[int, int]] = []
    singles_close = True
    while opening := _opening().search(text, at, end):
        mark, start, at = opening.group(), opening.start(), opening.end()
        if mark in _SINGLE:
            closing = _closing(mark).search(text, at, end) if singles_close else None
            if closing is None:
                singles_close = False
                continue
            at = closing.end()
        else:
            closing = _closing(mark).search(text, at, end)
            at = closing.end() if closing else end
        found.append((start, at))
    return found


@cache
def _paragraph() -> re.Pattern[str]:
    """A line, with the next if that was wrapped from it in the middle of a sentence."""
    return re.compile(r"[^\n]+(?:\n(?=[^\W\dA-Z_])[^\n]+|(?<=[\w,;])\n(?=\w)[^\n]+)*")


@cache
def _opening() -> re.Pattern[str]:
    """An opening mark, and not an inch sign or an apostrophe. Starting with the marks makes the search quick."""
    return re.compile(
        r"""[“„«‹「『＂"”»'‘](?:(?<=[“„«‹「『＂])|(?<=")(?<!\d.)|(?<=[”»])(?<!\S.)(?=\w)"""
        r"""|(?<=['‘])(?<![^\s(\[*_—–:].)(?!(?:[Tt]is|[Tt]was|em|til|cause|bout|n|\d\ds?)\b)(?=[^\s'’]))"""
    )


@cache
def _closing(mark: str) -> re.Pattern[str]:
    if mark in _SINGLE:
        # After a letter it may be an apostrophe ("the boys' room", "goin' home").
        return re.compile(r"(?<=[^\w\s])['’](?!\w)|(?<=\w)(?<!s)(?<!in)['’](?!\w)|(?<=\w)['’](?=[.,]|$)")
    return re.compile(f"[{_CLOSERS[mark]}]")
