"""The least change that takes a draft's errors out."""

import re
from collections.abc import Sequence

from storyken.audit.findings import Finding
from storyken.knowledge.quoting import quoted
from storyken.recall.tokens import SENTENCE
from storyken.story.events import MARKS

_ACTION = re.compile(r"\*[^*\n]+\*")
_TAG_WORDS = 6  # no more than this around a quote that has gone is only "she said"


def mended(draft: str, errors: Sequence[Finding]) -> str:
    """Swap the words where a finding offers others, and otherwise take out the sentence. It adds nothing else."""
    cuts = [(f.start, f.stop, f.replacement) for f in errors if f.replacement is not None]
    cuts += [(*span, "") for f in errors if f.replacement is None for span in sentences_around(draft, f.start, f.stop)]
    pieces, at = [], 0
    for start, stop, words in sorted(cuts, key=lambda cut: (cut[0], -cut[1])):
        if start >= at:
            pieces += [draft[at:start], words]
        at = max(at, stop)
    text = "".join([*pieces, draft[at:]])
    text = re.sub(r'(?<!\S)(?:"\s*"|“\s*”|\*\s*\*)(?!\S)', "", text) if len(cuts) > 1 else text
    lines = (re.sub(r"(?<=\S) {2,}", " ", line).rstrip() for line in text.split("\n"))
    kept = "\n".join(line for line in lines if not line or line.strip(MARKS) or line in draft.split("\n"))
    return re.sub(r"\n{3,}", "\n\n", kept).strip()


def sentences_around(draft: str, start: int, stop: int) -> list[tuple[int, int]]:
    """What must go with these words. Quotation marks and asterisks stay in pairs."""
    marked = [*quoted(draft), *(match.span() for match in _ACTION.finditer(draft))]
    around = min(
        ((a, b) for a, b in marked if a <= start and stop <= b), key=lambda span: span[1] - span[0], default=None
    )
    if around:
        inside = _sentences(draft, around[0] + 1, around[1] - 1)
        hit = [span for span in inside if span[0] < stop and start < span[1]]
        if hit and len(hit) < len(inside):
            first, last = hit[0][0], hit[-1][1]
            if hit[-1] != inside[-1]:
                return [(first, last)]
            # The last sentence goes with the space before it, and leaves its comma if a tag follows.
            first = len(draft[:first].rstrip())
            return [(first - 1, last - 1)] if draft[last - 1] == "," and draft[first - 1] == "." else [(first, last)]
        start, stop = around
    # Marks are blanked, so that a full stop inside them ends a sentence only where it ends them too.
    letters = list(draft)
    for a, b in marked:
        letters[a : b - 2] = "x" * max(0, b - 2 - a)
        if draft[a] == "*":
            letters[b - 1] = "\n"
        elif draft[b : b + 2].strip().islower():
            letters[b - 2 : b] = "xx"
    hit = [span for span in _sentences("".join(letters), 0, len(draft)) if span[0] < stop and start < span[1]]
    first, last = (hit[0][0], hit[-1][1]) if hit else (start, stop)
    last -= draft[last - 1 : last] == "\n"
    rest = draft[first:start] + " " + draft[stop:last]
    if around and len(rest.split()) > _TAG_WORDS and draft[stop - 2] in ".!?":
        return [(start, stop)]
    return [(first, last)]


def _sentences(text: str, start: int, stop: int) -> list[tuple[int, int]]:
    return [match.span() for match in SENTENCE.finditer(text, start, stop) if match[0].strip()]
