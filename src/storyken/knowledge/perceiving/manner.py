"""Which parts of a passage are said, and which are done."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from storyken.knowledge.perceiving.cues import forms, words
from storyken.knowledge.quoting import quoted
from storyken.story.inferred import PartKind, Span

Stretch = tuple[int, int]

_NEAR = 60  # how far beside a mark its meaning is looked for
_ENDS = ".!?…~—–-。！？"


class _Patterns:
    def __init__(self) -> None:
        self.mark = re.compile(r"[*_\[(]")
        self.marked = re.compile(
            r"(?<![*\d\\])\*{1,3}(?![\s*])(?:[^*\n]|\n(?!\s*\n)|(?<=\w )\*\w[^*\n]{0,30}\w\*(?=[^*\n]{0,300}\S\*(?!\w)))++\*{1,3}"
            r"|(?<!\S)\* [^*\n]++\*(?!\w)"
            r"|(?:^|(?<=[.!?\"”] ))\*(?=[^\W\d])[^*\n]++$"
            r"|(?<!\w)_{1,2}(?![\s_])[^_\n]++_{1,2}(?!\w)"
            r"|\[[^\[\]\n]++\](?!\()|\([^()\n]++\)",
            re.MULTILINE,
        )
        self.word = re.compile(r"[^\W\d_]+")
        self.script = re.compile(r"^[ \t]*\**(?:[^\W\d_a-z][\w'’.-]* ?){1,3}(?:\([^()\n]*\))?\**:\**[ \t]+(\S.*)", re.M)


patterns = cache(_Patterns)


def speech_and_action(text: str, is_line: bool) -> list[Span]:
    """Spans that cover the text, in order. Quotation marks belong to the speech and asterisks to the action."""
    return list(_covered(text, is_line))


@lru_cache(maxsize=32)
def _covered(text: str, is_line: bool) -> tuple[Span, ...]:
    quotes = quoted(text)
    if not is_line:
        return _cover(text, _narrated_speech(text, quotes), "speech")
    actions = stage_business(text, quotes)
    bare = outside(quotes, actions)
    if any(_is_dialogue(text, *quote) for quote in bare) or (not actions and _is_prose(_without(text, quotes))):
        return _cover(text, _less(quotes, _within(text, quotes)), "speech")
    inner = [quote for quote in sorted(set(quotes) - set(bare)) if _is_utterance(text, *quote)]
    return _cover(text, _less(actions, inner), "action")


def stage_business(text: str, quotes: Sequence[Stretch] = ()) -> list[Stretch]:
    """What is set in asterisks, underscores or brackets outside the quotes, and is more than a stressed word."""
    if not patterns().mark.search(text):
        return []
    found = [match.span() for match in patterns().marked.finditer(text)]
    return [mark for mark in outside(found, quotes) if _is_business(text, *mark)]


def outside(stretches: Iterable[Stretch], others: Sequence[Stretch]) -> list[Stretch]:
    """The stretches that do not begin inside any of the others, which are in order."""
    starts = [start for start, _ in others]
    return [s for s in stretches if not (i := bisect_right(starts, s[0])) or others[i - 1][1] <= s[0]]


def _is_business(text: str, start: int, stop: int) -> bool:
    inner = patterns().word.findall(text[start : min(stop, start + 200)].lower())
    if not inner:
        return False
    before = text[max(0, start - _NEAR) : start].rstrip(" \t")
    after = text[stop : stop + _NEAR].lstrip(" \t")
    verb = inner[1] if inner[1:] and (inner[0].endswith("ly") or inner[0] in ("he", "she")) else inner[0]
    gesture = verb in forms("gestures", "", "s", "ed", "ing")
    acted = gesture or verb in forms("doings", "s")
    if text[start] == "(":
        return acted or (len(inner) <= 2 and not before and inner[0].endswith(("ly", "ing")))
    if text[start] == "[":
        return True
    mid_sentence = before[-1:].isalnum() or before[-1:] == ","
    runs_on = after[:1].islower() or after[:1] in tuple(",.?!;:'’")
    if acted:
        return not (runs_on and before.lower().endswith((" he", " she", " it", " who", " to", " you", " i")))
    if len(inner) > 5 or (inner[0] in ("i", "he", "she") and len(inner) > 1 and not mid_sentence):
        return True
    return not (runs_on or mid_sentence or text.startswith("**", start))


def _is_utterance(text: str, start: int, stop: int) -> bool:
    return text[start:stop].rstrip("\"”’'»«“」』*_ ")[-1:] in (*_ENDS, ",")


def _is_dialogue(text: str, start: int, stop: int) -> bool:
    """Whether a quote in a line is the speaker's own voice, and not a title or someone's words repeated."""
    before = text[max(0, start - _NEAR) : start].rstrip(" \t")
    after = text[stop : stop + _NEAR].lstrip(" \t")
    following = patterns().word.findall(after.lower())[:3]
    if not before or before[-1] in _ENDS + '\n*_)]"”':
        alone = not after or after[0] in "\n*_"
        acts = words("saying") | forms("gestures", "", "s", "ed")
        return alone or _is_utterance(text, start, stop) or not acts.isdisjoint(following)
    leading = patterns().word.findall(before.lower())[-3:]
    present = [word for word in leading if word in words("saying") and not word.endswith("d")]
    return bool(present) and before[-1] in ",:" and not {"always", "to", "they", "people"} & set(leading)


def _is_prose(text: str) -> bool:
    """Whether unmarked words tell what someone does, in the third person."""
    opening = patterns().word.findall(text[:80])[:5]
    if len(opening) < 2 or "?" in text:
        return False
    subject = opening[0].lower() in ("he", "she", "his", "her") or opening[0].istitle()
    rest = [word for word in opening[1:] if word.islower() and not word.endswith("ly")]
    if not subject or not rest or opening[0].lower() in words("not_names"):
        return False
    if rest[0] not in forms("gestures", "s", "ed") and rest[0] not in forms("doings", "s"):
        return False
    return rest[0] not in words("saying") and words("first_person").isdisjoint(patterns().word.findall(text.lower()))


def _narrated_speech(text: str, quotes: Sequence[Stretch]) -> list[Stretch]:
    said = list(quotes)
    for line in patterns().script.finditer(text) if ":" in text else ():
        parts = [part for part in _covered(line[1], True) if part.kind == "speech"]
        said += [(line.start(1) + part.start, line.start(1) + part.stop) for part in parts]
        if parts:
            said.append((line.start(), line.start(1)))
    return sorted(said)


def _within(text: str, quotes: Sequence[Stretch]) -> list[Stretch]:
    """Actions set inside quotation marks, as in "Well *sighs* fine"."""
    return [
        (start + a, start + b)
        for start, stop in quotes
        for a, b in stage_business(text[start:stop])
        if text[start + a : start + b].strip("*_[]()").partition(" ")[0] in forms("gestures", "s")
    ]


def _without(text: str, stretches: Sequence[Stretch]) -> str:
    return " ".join(text[start:stop] for start, stop in _less([(0, len(text))], stretches))


def _less(stretches: Sequence[Stretch], holes: Sequence[Stretch]) -> list[Stretch]:
    left, i = [], 0
    for start, stop in stretches:
        while i < len(holes) and holes[i][0] < stop:
            if holes[i][0] > start:
                left.append((start, holes[i][0]))
            start = max(start, holes[i][1])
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
