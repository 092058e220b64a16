"""How a character came by the words that show what they know."""

from collections.abc import Sequence

from storyken.knowledge.gate import Gate
from storyken.knowledge.perceiving.manner import speech_and_action
from storyken.library.results import How, Knower, Quote
from storyken.story.events import Event
from storyken.story.inferred import Span


def how_known(gate: Gate, found: Sequence[tuple[int, str]]) -> Knower:
    """`found` has the position and the words of each telling that reached the gate's viewer, earliest first."""

    name = gate.cast.name
    events = [gate.timeline.events[position] for position, _ in found]
    how, teller = _how(gate, *found[0])
    quotes = [Quote(words, e.id, name(e.details.speaker)) for e, (_, words) in zip(events, found, strict=True)]
    return Knower(
        gate.viewer.name, gate.controls.granted_events.get(events[0].id, events[0].id), how, name(teller), quotes
    )


def _how(gate: Gate, position: int, words: str) -> tuple[How, str | None]:
    event = gate.timeline.events[position]
    if event.kind == "disclose":
        return "disclosed", event.details.speaker
    if event.id in gate.controls.granted_events:
        return "learned", None
    span = _span_of(event, words)
    voices = set(event.details.placing.voices)
    speaker = span.by or event.details.speaker or (voices.pop() if len(voices) == 1 else None)
    if span.kind in ("thought", "action"):
        return "thought" if span.kind == "thought" else "saw", None
    if speaker in gate.viewer.ids:
        return "said", None
    overheard = not gate.viewer.ids.isdisjoint(gate.presence.companies.values[gate.sight.company[position]].hearing)
    return ("told" if speaker and not overheard else "heard"), speaker


def _span_of(event: Event, words: str) -> Span:
    """The part of a passage that holds most of these words."""
    start = max(0, event.text.find(words))
    stop = start + len(words)
    spans = event.details.parts or [*event.details.private, *speech_and_action(event.text, event.kind == "line")]

    def share(span: Span) -> float:
        overlap = min(stop, span.stop) - max(start, span.start)
        return overlap * (3 if span in event.details.private else 1)

    return max(spans, key=share, default=Span(0, 0, "action"))
