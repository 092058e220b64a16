"""What each character says aloud, in their lines and inside narration."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from storyken.knowledge.claims import state_in_force, states_of
from storyken.knowledge.gate import Gate
from storyken.knowledge.inferring import moment_of
from storyken.knowledge.perceiving.manner import speech_and_action
from storyken.knowledge.placing import quotes
from storyken.knowledge.quoting import quoted
from storyken.story.events import PASSAGES, Event
from storyken.story.inferred import Span
from storyken.story.ledger import State

_ALOUD = ("speech", "whisper")
_QUOTE_MARKS = " \t\r\n*_\"“”„«»‹›「」『』＂'‘’"
_OPENS_SENTENCE = re.compile(r"(?!I\b)[A-Z]")


class Said(NamedTuple):
    """All that one character says in one passage."""

    event: str
    position: int
    scene: int
    text: str


def speech(gate: Gate, only: Collection[str] | None = None) -> dict[str, list[Said]]:
    """By the speaker's id, in the order of telling."""
    found: defaultdict[str, list[Said]] = defaultdict(list)
    scene = 0
    for position, event in enumerate(gate.timeline.events[: gate.told]):
        details = event.details
        scene += event.kind == "scene"
        voices = {gate.cast.identify(person) for person in (details.speaker, *details.placing.voices) if person}
        if event.kind in PASSAGES and voices and (only is None or not voices.isdisjoint(only)):
            for person, text in said_in(gate, position, event).items():
                if person in gate.cast.characters and (only is None or person in only):
                    found[person].append(Said(event.id, position, scene, text))
    return found


def said_in(gate: Gate, position: int, event: Event) -> dict[str, str]:
    """Each speaker's words in a passage that stands, or would stand, at this position."""
    unspoken = [span for span in event.details.private if span.kind not in _ALOUD]
    letters = list(event.text) if unspoken else []
    for span in unspoken:
        letters[span.start : span.stop] = " " * (span.stop - span.start)
    text = "".join(letters) or event.text
    pieces: defaultdict[str, list[str]] = defaultdict(list)
    for span in _spans(gate, position, event, text):
        if span.kind in _ALOUD and (person := span.by or event.details.speaker):
            pieces[gate.cast.identify(person)].append(text[span.start : span.stop])
    return {person: words for person, theirs in pieces.items() if (words := joined(theirs))}


def _spans(gate: Gate, position: int, event: Event, text: str) -> Sequence[Span]:
    details = event.details
    if details.parts is not None:
        return details.parts
    if event.kind == "line":
        return speech_and_action(text, True)
    # The event keeps who spoke but not where. With one quote there is no need to read it again.
    if len(details.placing.voices) == 1 and len(marked := quoted(text)) == 1:
        return [Span(*marked[0], "speech", details.placing.voices[0])]
    return quotes.attribute(moment_of(gate.timeline, gate.presence, gate.cast, position, "narration", None, text))


def joined(pieces: Iterable[str]) -> str:
    """One speaker's stretches as running text. A comma before a tag ends the sentence, unless the speech goes on."""
    kept: list[str] = []
    for piece in filter(None, (" ".join(piece.strip(_QUOTE_MARKS).split()) for piece in pieces)):
        if kept and kept[-1][-1] not in ".!?…" and _OPENS_SENTENCE.match(piece):
            kept[-1] = kept[-1].removesuffix(",") + "."
        kept.append(piece)
    return " ".join(kept)


def by_state(gate: Gate, person: str, said: Sequence[Said]) -> list[tuple[State | None, list[Said]]]:
    """Their speech under each state that has any, in story time. None stands for wherever no state is in force."""
    states = states_of(gate, person)
    edges = sorted(gate.when(event) for state in states for event in state.events if event in gate.timeline.by_id)
    between: defaultdict[int, list[Said]] = defaultdict(list)
    for item in said:
        when = item.position if gate.order is None else gate.order.item(item.position)
        between[bisect_right(edges, when)].append(item)
    groups: dict[str | None, tuple[State | None, list[Said]]] = {}
    for _, items in sorted(between.items()):
        state = state_in_force(replace(gate, told=items[0].position + 1), person) if states else None
        groups.setdefault(state.id if state else None, (state, []))[1].extend(items)
    return [(state, sorted(items, key=lambda item: item.position)) for state, items in groups.values()]
