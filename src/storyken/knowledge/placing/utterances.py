"""Which stretches of a narration are spoken, going by its marks alone."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from storyken.knowledge.quoting import quoted

_PUNCTUATION = frozenset(".,!?…—–-;:~。！？、")
_LONGEST_TERM = 40  # a quote in mid-sentence that is no longer, and unpunctuated, is a term or a title


class Utterance(NamedTuple):
    start: int
    stop: int
    label: tuple[int, int] | None = None  # where the name is, in `Name: words`


@lru_cache(maxsize=128)
def labels(text: str) -> tuple[Utterance, ...]:
    """Each line of the form `Label: words`, whether or not the label is a person."""
    if ":" not in text and "：" not in text:
        return ()
    return tuple(Utterance(*line.span(2), line.span(1)) for line in _labelled().finditer(text))


def marked(text: str) -> list[Utterance]:
    """Speech in quotation marks or, in a text with none, after a dash."""
    found = [Utterance(start, stop) for start, stop in quoted(text) if not _is_term(text, start, stop)]
    if found or ("—" not in text and "―" not in text and "–" not in text):
        return found
    for line in _dashed().finditer(text):
        # Further dashes set the tag apart: "—Come in —said Mira—. It is late."
        cuts = [line.start(1), *(dash.start() for dash in _inner_dash().finditer(text, *line.span(2))), line.end()]
        if len(cuts) == 2 and (tag := _bare_tag().search(text, *line.span(2))):
            cuts[1:] = [tag.start(), tag.end(), line.end()]
        found += [
            Utterance(start, stop) for start, stop in zip(cuts[::2], cuts[1::2], strict=False) if stop > start + 2
        ]
    return found


def _is_term(text: str, start: int, stop: int) -> bool:
    before = text[max(0, start - 3) : start].rstrip(" ")[-1:]
    inside = text[start + 1 : stop - 1]
    if not (before.isalpha() and before.isascii()) or len(inside) > _LONGEST_TERM:
        return False
    return inside[:1].islower() or inside[-1:] not in _PUNCTUATION


@cache
def _labelled() -> re.Pattern[str]:
    return re.compile(
        r"^[ \t>*_\[]{0,6}([^\W\d_][\w.'’ -]{0,40}?)[*_\]]{0,3}(?: ?\([^()\n]{0,60}\))?[*_]{0,3} ?"
        r"(?::(?:\*\*|__|[*_](?= ))?[ \t]|：)[ \t]{0,8}(\S[^\n]*)",
        re.MULTILINE,
    )


@cache
def _dashed() -> re.Pattern[str]:
    return re.compile(r"^[ \t]{0,8}([—―–]) ?([^\s—―–][^\n]*)", re.MULTILINE)


@cache
def _inner_dash() -> re.Pattern[str]:
    return re.compile(r"(?<=\s)[—―–]|[—―–](?=[\s.,])")


@cache
def _bare_tag() -> re.Pattern[str]:
    """A tag that no mark sets apart: "—Come in, said Mira." or "—Come in, Mira said."."""
    return re.compile(r"(?<=[,?!]) (?:(?:said|asked) [^.\n]{1,60}|[^.,?!\n]{1,30} (?:said|asked)\b[^.\n]{0,60})\.?")
