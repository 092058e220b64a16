"""Who says what in a draft."""

from collections.abc import Iterator
from itertools import pairwise

from storyken.audit.case import Voiced
from storyken.knowledge.cast import Viewer
from storyken.knowledge.gate import Gate
from storyken.knowledge.inferring import moment_of
from storyken.knowledge.perceiving.manner import speech_and_action
from storyken.knowledge.perceiving.private import private_spans
from storyken.knowledge.placing import quotes
from storyken.story.events import MARKS
from storyken.story.inferred import Span


def voiced(gate: Gate, draft: str, speaker: Viewer | None) -> list[Voiced]:
    """A character's reply is all theirs. In narration, each has their own speech, thoughts and `Name:` lines."""
    stretches = _reply(gate, draft, 0, speaker) if speaker else _narration(gate, draft)
    return [stretch for stretch in stretches if stretch.text.strip(MARKS)]


def _reply(gate: Gate, text: str, offset: int, speaker: Viewer) -> Iterator[Voiced]:
    assert speaker.character
    moment = moment_of(gate.timeline, gate.presence, gate.cast, gate.now + 1, "line", speaker.character.id, text)
    for span in _covering(len(text), private_spans(moment, ()), speech_and_action(text, True)):
        if span.kind != "ooc":
            yield Voiced(offset + span.start, text[span.start : span.stop], speaker, span.kind != "action")


def _narration(gate: Gate, draft: str) -> Iterator[Voiced]:
    at = told = 0
    for line in draft.splitlines(keepends=True):
        label, colon, _ = line[:250].partition(":")
        people = gate.cast.roster.exactly(label.strip(" *_")) if colon else []
        if len(people) == 1:
            yield from _prose(gate, draft[told:at], told)
            yield from _reply(gate, line[len(label) + 1 :], at + len(label) + 1, gate.cast.viewer(people[0]))
            told = at + len(line)
        at += len(line)
    yield from _prose(gate, draft[told:], told)


def _prose(gate: Gate, text: str, offset: int) -> Iterator[Voiced]:
    if not text.strip():
        return
    cast = gate.cast
    moment = moment_of(gate.timeline, gate.presence, cast, gate.now + 1, "narration", None, text)
    speech = quotes.attribute(moment)
    for span in _covering(len(text), private_spans(moment, speech), speech):
        person = cast.identify(span.by) if span.by and span.kind != "action" else None
        known, spoken = person in cast.characters, span.kind != "action"
        if span.kind != "ooc":
            viewer = cast.viewer(person if person and known else "@narrator")
            yield Voiced(offset + span.start, text[span.start : span.stop], viewer, spoken, known or not spoken)


def _covering(size: int, private: tuple[Span, ...], others: list[Span]) -> Iterator[Span]:
    """All of the text, once. A private span wins over any other, and what is in none is action."""
    edges = sorted({0, size, *(edge for span in (*private, *others) for edge in span[:2])})
    layers = [iter(private), iter(others)]
    current = [next(layer, None) for layer in layers]
    for start, stop in pairwise(edges):
        for number, layer in enumerate(layers):
            while (span := current[number]) and span.stop <= start:
                current[number] = next(layer, None)
        over = next((span for span in current if span and span.start <= start), Span(start, stop, "action"))
        yield over._replace(start=start, stop=stop)
