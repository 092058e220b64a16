"""What a first-person narrator tells of their own mind and their own past, which nobody in the scene perceives."""

from storyken.knowledge.perceiving.cues import pattern
from storyken.knowledge.perceiving.inner_life import continued
from storyken.knowledge.perceiving.passage import Passage
from storyken.knowledge.perceiving.persons import is_visible
from storyken.story.inferred import Span


def narrators_mind(passage: Passage) -> list[Span]:
    moment, text = passage.moment, passage.text
    if moment.kind != "narration" or not moment.people.narrator:
        return []
    spans: list[Span] = []
    for i, part in enumerate(passage.parts):
        if part.spoken or (spans and part.start < spans[-1].stop):
            continue
        if not (cue := pattern("own_mind").search(text, part.start, part.stop)):
            continue
        # What is seen before the thought, or tags a speech, stays in the open.
        seen = text[part.start].islower() or not (_dwells(passage, i) or cue.end() >= part.stop - 1)
        links = [*pattern("own_link").finditer(text, part.start, cue.start() + 1)] if seen else []
        start, last = links[-1].start() if links else part.start, continued(passage, i)
        while passage.adjoins(last) and _dwells(passage, last + 1):
            last = continued(passage, last + 1)
        spans.append(Span(*passage.widened(start, passage.parts[last].stop), "thought", moment.people.narrator))
    return spans


def _dwells(passage: Passage, i: int) -> bool:
    """A sentence that goes on with a thought tells how things are or were, and shows nobody doing anything."""
    part = passage.parts[i]
    stative = pattern("standing_fact").match(passage.text, part.start, part.stop)
    return bool(stative) and not part.spoken and not is_visible(passage, part.start, part.stop)


def known_to(narrator: str, span: Span) -> Span:
    if span.kind == "whisper" and narrator not in (span.by, *span.to):
        return span._replace(to=(*span.to, narrator))
    return span._replace(by=narrator) if span.kind == "thought" else span
