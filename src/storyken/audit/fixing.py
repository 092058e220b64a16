"""The least change that takes a draft's errors out."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cache
from operator import itemgetter
from typing import NamedTuple

from storyken.audit.findings import Finding
from storyken.knowledge.quoting import quoted
from storyken.recall.tokens import SENTENCE
from storyken.story.events import MARKS

_Span = tuple[int, int]
_ACTION = re.compile(r"(\*{1,3})[^*\n]+\1|(?<!\w)(_{1,2})[^_\n]+\2(?!\w)")
_ASIDE = re.compile(r"\([^()\n]+\)|\[[^\[\]\n]+\]")
_LABEL = re.compile(r"^[ *_]*(\w[\w .'’-]{0,60})[*_]*:(?:[*_]+(?= ))? *", re.MULTILINE)
_ABBREVIATION = re.compile(r"\b(Mrs?|Ms|Mx|Dr|St|Prof|Capt|[A-HJ-Z])\.(?= )")
_CLOSING = "\"”“»«›」』＂'’"
_TAG = re.compile(r" (?:[A-Z]\w* ){1,2}(?:said|asked|replied|whispered|cried|shouted|muttered)\.")
_TAG_WORDS = 6  # no more than this around a quote that has gone is only "she said"
_CUT = "\0"  # stands where words have gone. No text holds it.
_EMPTIED = re.compile(r"""(?<![^\s\0])(?:["“'‘(\[]|\*{1,3}) *\0[ \0]*(?:["”'’)\]]|\*{1,3})(?![^\s\0])""")


class _Marked(NamedTuple):
    """A quote, an action or an aside, with its marks."""

    start: int
    stop: int
    opening: int = 1  # the width of the mark
    closing: int = 1


def mended(draft: str, errors: Sequence[Finding]) -> str:
    """Swap the words where a finding offers others, and otherwise take out the sentence. It adds nothing else."""
    names = {word for f in errors for word in (f.character or "").casefold().split()}
    labels = [match for match in _LABEL.finditer(draft) if names.issuperset(match[1].casefold().split()[-1:])]
    cutter = _Cutter(draft, [match.end() for match in labels])
    cuts = [(f.start, f.stop, f.replacement) for f in errors if f.replacement is not None]
    cuts += [(*span, _CUT) for span in cutter.cuts((f.start, f.stop) for f in errors if f.replacement is None)]
    pieces, at = [], 0
    for start, stop, words in sorted(cuts, key=lambda cut: (cut[0], -cut[1])):
        if start >= at:
            pieces += [draft[at:start], words]
        at = max(at, stop)
    return _tidied("".join([*pieces, draft[at:]]), {match[0].strip(MARKS) for match in labels})


def _tidied(text: str, labels: set[str]) -> str:
    """Only the lines that lost something are touched. One goes if no more than marks or a speaker's name is left."""
    lines = []
    for line in text.split("\n"):
        if _CUT not in line:
            lines.append(line)
            continue
        words = _EMPTIED.sub(_CUT, line).replace(_CUT, "").strip()
        if words.strip(MARKS) not in labels and words.strip(MARKS):
            indent, ending = line[: len(line) - len(line.lstrip())], "\r" * line.endswith("\r")
            lines.append(indent + re.sub(" {2,}", " ", words) + ending)
    return re.sub(r"(\r?\n)(?:\r?\n){2,}", r"\1\1", "\n".join(lines)).strip()


class _Cutter:
    """Reads a draft once, to say what must go with any words of it. Marks stay in pairs, and `Name:` with its line."""

    def __init__(self, draft: str, label_ends: Iterable[int]) -> None:
        self._draft = draft
        plain = _ABBREVIATION.sub(r"\1x", draft)
        quotes = [_Marked(a, b, 1, int(b - a > 1 and draft[b - 1] in _CLOSING)) for a, b in quoted(draft)]
        actions = [_Marked(*m.span(), len(m[1] or m[2]), len(m[1] or m[2])) for m in _ACTION.finditer(draft)]
        asides = [_Marked(*match.span()) for match in _ASIDE.finditer(draft)]
        self._layers = quotes, actions, asides
        self._inside = cache(lambda span: _sentences(plain, span.start + span.opening, span.stop - span.closing))
        # What is marked is blanked, so that a full stop inside it ends a sentence only where it ends that too.
        letters, ends = list(plain), []
        for layer in self._layers:
            for start, stop, _, closing in layer:
                letters[start:stop] = "x" * (stop - start)
                closed = layer is actions or draft[stop - closing - 1] in ".!?…。！？"
                tagged = layer is quotes and _TAG.match(draft, stop)
                goes_on = draft[stop : stop + 2].strip().islower() or draft.startswith(tuple(".,;:!?"), stop)
                if closed and not tagged and not goes_on:
                    ends.append(stop)
        for stop in ends:
            if not any(_holding(layer, stop - 1, stop + 1) for layer in self._layers):
                letters[stop - 1] = "." if draft[stop : stop + 1].isspace() else "。"
        for stop in label_ends:
            letters[stop - 1] = "。"
        self._outside = _sentences("".join(letters), 0, len(draft))

    def cuts(self, errors: Iterable[_Span]) -> list[_Span]:
        """Neighbouring sentences within the same marks are cut as one, since together they may be all there is."""
        runs: list[tuple[int, int, _Marked | None]] = []
        for error in sorted(errors):
            holding = filter(None, (_holding(layer, *error) for layer in self._layers))
            marked = min(holding, key=lambda span: span.stop - span.start, default=None)
            start, stop = (marked and _touched(self._inside(marked), *error)) or error
            if marked and runs and runs[-1][2] == marked and start <= runs[-1][1]:
                start, before, _ = runs.pop()
                stop = max(stop, before)
            runs.append((start, stop, marked))
        return [self._around(*run) for run in runs]

    def _around(self, start: int, stop: int, marked: _Marked | None) -> _Span:
        draft = self._draft
        if marked:
            inside = self._inside(marked)
            if (hit := _touched(inside, start, stop)) and hit != (inside[0][0], inside[-1][1]):
                first, last = hit
                if last != inside[-1][1]:
                    return hit
                # The last sentence goes with the space before it, and leaves its comma if a tag follows.
                first = len(draft[:first].rstrip())
                return (first - 1, last - 1) if draft[last - 1] == "," and draft[first - 1] == "." else (first, last)
            start, stop = marked[:2]
        first, last = _touched(self._outside, start, stop) or (start, stop)
        # Line breaks stay, so that paragraphs do.
        if (broken := draft.find("\n", first + len(draft[first:last].rstrip()), last)) >= 0:
            last = broken - (draft[broken - 1] == "\r")
        rest = draft[first:start] + " " + draft[stop:last]
        if marked and len(rest.split()) > _TAG_WORDS and draft[stop - marked.closing - 1] in ".!?":
            return start, stop
        return last - len(draft[first:last].lstrip()), last


def _holding(layer: Sequence[_Marked], start: int, stop: int) -> _Marked | None:
    at = bisect_right(layer, start, key=itemgetter(0))
    return layer[at - 1] if at and stop <= layer[at - 1].stop else None


def _touched(sentences: Sequence[_Span], start: int, stop: int) -> _Span | None:
    """From the first sentence that has any of these words to the last."""
    first, end = bisect_right(sentences, start, key=itemgetter(1)), bisect_left(sentences, stop, key=itemgetter(0))
    return (sentences[first][0], sentences[end - 1][1]) if first < end else None


def _sentences(text: str, start: int, stop: int) -> list[_Span]:
    return [match.span() for match in SENTENCE.finditer(text, start, stop) if match[0].strip()]
