"""How much of an event the gate lets through, and which of its words."""

from bisect import bisect_right
from itertools import pairwise

from storyken.knowledge.cast import Cast
from storyken.knowledge.gate import Gate
from storyken.knowledge.sight import NONE
from storyken.knowledge.views import reached
from storyken.library.window.results import Reach, TextSpan
from storyken.story.events import MARKS, PASSAGES, PLACED, Event


def spans(event: Event, position: int, cast: Cast, gate: Gate | None) -> list[TextSpan]:
    had, private = _had(event, position, gate), event.details.private
    cuts = {0, len(event.text), *(at for pair in had for at in pair), *(at for s in private for at in s[:2])}
    starts, private_starts = [start for start, _ in had], [span.start for span in private]
    found: list[TextSpan] = []
    for start, stop in pairwise(sorted(cuts)):
        text, at, part = event.text[start:stop], bisect_right(starts, start), bisect_right(private_starts, start)
        missed = not (at and start < had[at - 1][1]) and (not had or bool(text.strip(MARKS)))
        if part and start < (span := private[part - 1]).stop:
            found.append(TextSpan(text, missed, span.kind, cast.name(span.by), cast.names(span.to)))
        elif found and found[-1].kind is None and found[-1].missed == missed:
            found[-1].text += text
        else:
            found.append(TextSpan(text, missed, None, None, []))
    return found


def _had(event: Event, position: int, gate: Gate | None) -> list[tuple[int, int]]:
    if gate is None:
        return [(0, len(event.text))]
    text, viewer = gate.by_rule.text[position], gate.viewer
    if text == NONE:
        return []
    if event.kind in PASSAGES and text != gate.timeline.text.values[position]:
        return reached(event, viewer.ids, bool(gate.by_rule.sees[position]))
    if event.kind == "enter" and event.text.strip() not in gate.timeline.texts.values[text]:
        return []
    aside = [] if event.kind in PASSAGES else [span for span in event.details.private if span.kind != "whisper"]
    edges = [0, *(at for span in aside for at in span[:2]), len(event.text)]
    return list(zip(edges[::2], edges[1::2], strict=True))


def reach(event: Event, position: int, gate: Gate, cut: list[TextSpan]) -> Reach:
    seen = gate.sight
    if seen.text[position] != NONE:
        if event.kind not in PASSAGES or not any(span.missed for span in cut):
            return "whole"
        return "part" if seen.sees[position] or not seen.there[position] else "heard"
    if gate.by_rule.text[position] != NONE:
        return "unwritten" if seen.missed[position] else "private"
    if event.kind not in PLACED:
        return "offstage"
    if seen.there[position]:
        return "barred" if seen.missed[position] else "private"
    return (
        "away"
        if gate.viewer.ids.isdisjoint(gate.presence.companies.values[seen.company[position]].asleep)
        else "asleep"
    )
