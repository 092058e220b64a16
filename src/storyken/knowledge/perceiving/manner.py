"""Which parts of a passage are said, and which are done."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

from storyken.knowledge.perceiving.cues import forms, pattern, words
from storyken.knowledge.quoting import quoted
from storyken.story.inferred import PartKind, Span

Stretch = tuple[int, int]

_NEAR = 60  # how far beside a mark its meaning is looked for
_ENDS = ".!?…~—–-。！？"


class Layout(NamedTuple):
    quotes: tuple[Stretch, ...]  # outside any other marks
    marks: tuple[Stretch, ...]  # asterisks, underscores and brackets, outside any quote
    actions: tuple[Stretch, ...]  # those marks that hold more than a stressed word or a remark in passing
    inner_quotes: tuple[Stretch, ...]


class _Patterns:
    def __init__(self) -> None:
        self.mark = re.compile(r"[*_\[(]")
        stress = r"(?<=\w )\*\w[^*\n.!?]{0,30}(?<=\w)\*(?=[^*\n]{0,300}[^\s*]\*(?!\w))"
        self.marked = re.compile(
            rf"(?=[*_\[(])(?:(?<![*\w\\])\*{{1,3}}(?![\s*])(?:[^*\n]++|\n(?![ \t]*\n)|{stress})++\*{{1,3}}"
            r"|(?<=[^\W\d])\*[a-z]{3}[a-z ]*+\*(?!\w)"
            r"|(?<!\S)\* [^\W\d][^*\n]++\*(?!\w| \w+ \*)"
            r"|(?:^|(?<=[.!?\"”] ))\*(?=[^\W\d]+ )[^*\n]++$"
            r"|(?<!\w)_{1,2}(?![\s_])[^_\n]++_{1,2}(?!\w)"
            r"|\[[^\[\]\n]++\](?!\()|\([^()\n]++\))",
            re.MULTILINE,
        )
        self.word = re.compile(r"[^\W\d_]+")
        self.script = re.compile(
            r"^(\**(?:[^\W\d_a-z][\w'’.-]{0,30}+ ?){1,3})(?:\([^()\n]*+\))?\**:\**[ \t]+(\S.*)", re.MULTILINE
        )


_patterns = cache(_Patterns)


def speech_and_action(text: str, is_line: bool) -> list[Span]:
    """Spans that cover the text, in order. Quotation marks belong to the speech and asterisks to the action."""
    return list(_covered(text, is_line))


@lru_cache(maxsize=32)
def layout(text: str) -> Layout:
    """Where the marks are. A stray quotation mark between asterisks has no effect beyond them."""
    marks, at = [], 0
    # Going from one possible mark to the next is far quicker than trying the whole pattern at every character.
    while opening := _patterns().mark.search(text, at):
        match = _patterns().marked.match(text, opening.start())
        marks += [match.span()] if match else []
        at = (match or opening).end()
    if not marks:
        return Layout(quoted(text), (), (), ())
    pieces, at = [], 0
    for start, stop in marks:
        pieces += [text[at : start + 1], "x" * (stop - start - 2)]
        at = stop - 1
    quotes = quoted("".join(pieces) + text[at:])
    marks = outside(marks, quotes)
    actions = [mark for mark in marks if _is_business(text, *mark)]
    inner = [(start + a, start + b) for start, stop in marks for a, b in quoted(text[start : stop - 1])]
    return Layout(quotes, tuple(marks), tuple(actions), tuple(inner))


@lru_cache(maxsize=32)
def _covered(text: str, is_line: bool) -> tuple[Span, ...]:
    quotes, _, actions, inner = layout(text)
    if is_line and not any(_is_dialogue(text, *quote) for quote in quotes) and not _is_prose(text, actions, quotes):
        return _cover(text, less(actions, [quote for quote in inner if _is_spoken(text, *quote)]), "action")
    said = less(sorted([*quotes, *inner]), _within(text, quotes))
    if not is_line and ":" in text:
        lines = list(_patterns().script.finditer(text))
        said = sorted(outside(said, [line.span() for line in lines]) + [s for line in lines for s in _scripted(line)])
    return _cover(text, said, "speech")


def outside(stretches: Iterable[Stretch], others: Sequence[Stretch]) -> list[Stretch]:
    """The stretches that do not begin inside any of the others, which are in order."""
    starts = [start for start, _ in others]
    return [s for s in stretches if not (i := bisect_right(starts, s[0])) or others[i - 1][1] <= s[0]]


def _is_business(text: str, start: int, stop: int) -> bool:
    inner = [word[0].lower() for word in islice(_patterns().word.finditer(text, start, min(stop, start + 200)), 6)]
    if not inner:
        return False
    before = text[max(0, start - _NEAR) : start].rstrip(" \t")
    after = text[stop : stop + _NEAR].lstrip(" \t")
    verb = inner[1] if inner[1:] and (inner[0].endswith("ly") or inner[0] in ("he", "she")) else inner[0]
    gesture = verb in forms("gestures", "", "s", "ed", "ing")
    acted = gesture or verb in forms("doings", "s")
    if text[start] == "[" or pattern("direction").match(text[start:stop].strip("*_() ")):
        return True
    if text[start] == "(":
        return acted or (len(inner) <= 2 and not before and inner[0].endswith(("ly", "ing")))
    mid_sentence = before[-1:].isalnum() or before[-1:] == ","
    runs_on = after[:1].islower() or after[:1] in tuple(",.?!;:'’")
    if acted:
        return not (runs_on and before.lower().endswith((" he", " she", " it", " who", " to", " you", " i")))
    if len(inner) > 5 or (len(inner) > 1 and not before and text[start + 1].islower() and inner[0].endswith("s")):
        return True
    if inner[0] in ("i", "he", "she") and len(inner) > 1 and not mid_sentence:
        return True
    return not (runs_on or mid_sentence or text.startswith("**", start))


def _is_utterance(text: str, start: int, stop: int) -> bool:
    return text[start:stop].rstrip("\"”’'»«“」』*_ ")[-1:] in (*_ENDS, ",")


def _is_spoken(text: str, start: int, stop: int) -> bool:
    """Whether a quote between asterisks is said aloud, and is not a name or a label."""
    return _is_utterance(text, start, stop) or text[max(0, start - 2) : start] in (", ", ": ", ". ")


def _is_dialogue(text: str, start: int, stop: int) -> bool:
    """Whether a quote in a line is the speaker's own voice, and not a title or someone's words repeated."""
    before = text[max(0, start - _NEAR) : start].rstrip(" \t")
    after = text[stop : stop + _NEAR].lstrip(" \t")
    following = _patterns().word.findall(after.lower())[:3]
    if not before or before[-1] in _ENDS + '\n*_)]"”':
        alone = not after or after[0] in "\n*_"
        acts = words("saying") | forms("gestures", "", "s", "ed")
        return alone or _is_utterance(text, start, stop) or not acts.isdisjoint(following)
    if following[:1] == ["to"] and before.endswith(("whispers", "whispered")):
        return True
    leading = _patterns().word.findall(before.lower())[-3:]
    present = [word for word in leading if word in words("saying") and not word.endswith("d")]
    return bool(present) and before[-1] in ",:" and not {"always", "to", "they", "people"} & set(leading)


def _is_prose(text: str, actions: Sequence[Stretch], quotes: Sequence[Stretch]) -> bool:
    """Whether unmarked words tell what someone does, in the third person."""
    if actions:
        return False
    text = " ".join(text[start:stop] for start, stop in less([(0, len(text))], quotes)) if quotes else text
    opening = _patterns().word.findall(text[:80])[:5]
    if len(opening) < 2 or "?" in text:
        return False
    subject = opening[0].lower() in ("he", "she", "his", "her") or opening[0].istitle()
    rest = [word for word in opening[1:] if word.islower() and not word.endswith("ly")]
    if not subject or not rest or opening[0].lower() in words("not_names"):
        return False
    told = rest[0] in words("irregular_doings") and pattern("own_body").match(" ".join(rest[1:]))
    if not told and rest[0] not in forms("gestures", "s", "ed") and rest[0] not in forms("doings", "s"):
        return False
    return rest[0] not in words("saying") and words("first_person").isdisjoint(_patterns().word.findall(text.lower()))


def _scripted(line: re.Match[str]) -> list[Stretch]:
    """The speech in `Name: words`, with the name, since a voice is known by its sound."""
    at = line.start(2)
    said = [(at + part.start, at + part.stop) for part in _covered(line[2], True) if part.kind == "speech"]
    direction = line.string.find("(", line.end(1), at) >= 0
    return [line.span(1) if direction else (line.start(), at), *said] if said else []


def _within(text: str, quotes: Sequence[Stretch]) -> list[Stretch]:
    """Actions set inside quotation marks, as in "Well *sighs* fine"."""
    return [
        mark.span()
        for quote in quotes
        if _patterns().mark.search(text, *quote)
        for mark in _patterns().marked.finditer(text, *quote)
        if mark[0].strip("*_[]()").partition(" ")[0] in forms("gestures", "s") and _is_business(text, *mark.span())
    ]


def less(stretches: Sequence[Stretch], holes: Sequence[Stretch]) -> list[Stretch]:
    """The stretches with the holes taken out. Both are in order."""
    left, i = [], 0
    for start, stop in stretches:
        while i < len(holes) and holes[i][0] < stop:
            if holes[i][0] > start:
                left.append((start, holes[i][0]))
            start = max(start, holes[i][1])
            if holes[i][1] > stop:
                break
            i += 1
        if start < stop:
            left.append((start, stop))
    return left


def _cover(text: str, stretches: Sequence[Stretch], kind: PartKind) -> tuple[Span, ...]:
    """The stretches as one kind and the rest as the other. Bare spaces join the span before them."""
    other: PartKind = "action" if kind == "speech" else "speech"
    spans: list[Span] = []
    at = 0
    for start, stop in [*stretches, (len(text), len(text))]:
        for end, which in ((start, other), (stop, kind)):
            if end <= at:
                continue
            blank = text[at:end].isspace()
            if spans and (blank or spans[-1].kind == which):
                spans[-1] = spans[-1]._replace(stop=end)
            elif not blank or end == len(text):
                spans.append(Span(at if spans else 0, end, which))
            at = end
    return tuple(spans)
