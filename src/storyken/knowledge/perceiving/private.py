"""The parts of a passage that not everyone present perceives."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from storyken.knowledge.moment import Moment
from storyken.knowledge.perceiving.inner_life import narrated_thoughts
from storyken.knowledge.perceiving.labels import labelled
from storyken.knowledge.perceiving.manner import less
from storyken.knowledge.perceiving.narrator import known_to, narrators_mind
from storyken.knowledge.perceiving.passage import Passage, joined
from storyken.knowledge.perceiving.thoughts import set_off_thoughts, tagged_thoughts
from storyken.knowledge.perceiving.whispers import whispers
from storyken.story.inferred import Span


def private_spans(moment: Moment, speech: Sequence[Span]) -> tuple[Span, ...]:
    """Thoughts, whispers and out-of-character remarks, in order. `speech` says who speaks in a narration.

    The most plainly marked come out first, and each rule reads only what the rules before it have left.
    """
    passage = Passage(moment)
    hidden: list[Span] = []
    for rule in (labelled, tagged_thoughts, set_off_thoughts, whispers, narrators_mind, narrated_thoughts):
        # Speakers that were worked out with a thought still in the text might give it away.
        found = whispers(passage, None if hidden else speech) if rule is whispers else rule(passage)
        if found:
            found = joined(found, passage.text)
            hidden = sorted(hidden + _in_the_whole(found, hidden, len(moment.text)), key=lambda span: span.start)
            passage = passage.without(found)
    # A narrator tells even of what others think, and so knows it.
    teller = moment.people.narrator if moment.kind == "narration" else None
    return tuple(known_to(teller, span) for span in hidden) if teller else tuple(hidden)


def _in_the_whole(found: Sequence[Span], hidden: Sequence[Span], size: int) -> list[Span]:
    """Spans of the shortened text as spans of the whole, split where they straddle something hidden."""
    kept = less([(0, size)], [span[:2] for span in hidden])
    offsets = [0, *accumulate(stop - start for start, stop in kept)]
    spans = []
    for span in found:
        for i in range(bisect_right(offsets, span.start) - 1, bisect_right(offsets, span.stop - 1)):
            shift = kept[i][0] - offsets[i]
            start, stop = max(span.start, offsets[i]), min(span.stop, offsets[i + 1])
            spans.append(span._replace(start=start + shift, stop=stop + shift))
    return spans
