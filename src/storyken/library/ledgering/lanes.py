"""A story at a glance: where each character was, and when they came to know things."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from storyken.errors import InvalidInputError
from storyken.knowledge import claims
from storyken.knowledge.gate import Gate
from storyken.knowledge.sight import NONE
from storyken.library.ledgering.sections import Outline, StoryPart, shown
from storyken.library.ledgering.showing import Moment
from storyken.recall.tokens import clip
from storyken.story.columns import Ints
from storyken.story.events import LEAVE, SCENE

Whereabouts = Literal["away", "there", "hearing", "asleep", "forgotten", "partly"]
_STATES: tuple[Whereabouts, ...] = get_args(Whereabouts)
_AWAY, _THERE, _HEARING, _ASLEEP, _FORGOTTEN, _PARTLY = range(6)
_COLUMNS, _MARKS, _TEXTS, _PARTS = 240, 40, 3, 60


@dataclass(slots=True)
class Run:
    """Events from `start` up to `stop`, counted from 0, of which `event` is the first. Absences are not listed.

    `partly` is for a stretch too fine to show, in which they come and go. It is `given` if the author stated who was
    there, at each of its events.
    """

    start: int
    stop: int
    event: str
    state: Whereabouts
    given: bool


@dataclass(slots=True)
class Learning:
    """`count` claims, disclosures and lessons that came at `event` or soon after. `texts` are the first few."""

    position: int
    event: str
    where: str
    texts: list[str]
    count: int


@dataclass(slots=True)
class Lane:
    """`there` is how many of the events they were there for, or within hearing of."""

    character: str
    there: int
    runs: list[Run]
    learned: list[Learning]


@dataclass(slots=True)
class Located:
    """`where` is the title of the event's chapter or scene."""

    position: int
    where: str


@dataclass(slots=True)
class Lanes:
    """The events from `start` up to `stop`, counted from 0. `located` has those that were asked for and still stand."""

    start: int
    stop: int
    parts: list[StoryPart]
    lanes: list[Lane]
    located: dict[str, Located]


def lanes(
    now: Moment, people: Sequence[str] | None, first: str | None, last: str | None, locate: Sequence[str]
) -> Lanes:
    timeline, outline = now.live.timeline, Outline(now.live)
    start, stop = timeline.position(first) if first else 0, timeline.end(last)
    if first and start >= stop:
        raise InvalidInputError(f"first ({first!r}) comes after last ({last!r}).")

    def lane(gate: Gate) -> Lane:
        states, given = (column[start:stop] for column in _presence(gate))
        learned = _marks(gate, outline, sorted(_learned(now, gate), key=lambda item: item[0]), start, stop)
        there = int(np.count_nonzero((states != _AWAY) & (states != _ASLEEP)))
        return Lane(gate.viewer.name, there, list(_runs(gate, states, given, start)), learned)

    # One gate at a time, since each holds arrays as long as the story.
    gates = (now.live.lenses.gate(viewer, None) for viewer in shown(now.live, people, start, stop))
    places = {event: timeline.position(event) for event in locate if event in timeline.by_id}
    located = {event: Located(at, outline.title(at)) for event, at in places.items()}
    return Lanes(start, stop, outline.parts(start, stop, _PARTS), list(map(lane, gates)), located)


def _presence(gate: Gate) -> tuple[Ints, Ints]:
    """A state for each event, and whether it was given. What the author does happens nowhere, so it changes neither."""
    ids, seen, timeline = gate.viewer.ids, gate.sight, gate.timeline
    by_company = [
        _THERE if ids & here else _HEARING if ids & hearing else _ASLEEP if ids & asleep else _AWAY
        for here, hearing, asleep in gate.presence.companies.values
    ]
    states = np.array(by_company, np.intp)[seen.company]
    states[seen.there & seen.missed] = _FORGOTTEN
    kind, given = timeline.kind.values, timeline.given.values
    source = np.maximum.accumulate(np.where(kind <= LEAVE, np.arange(gate.end), 0))
    # A scene starts with nobody unless that is given, which is no absence: its heading goes with what follows.
    headings = np.flatnonzero((kind == SCENE)[:-1] & ~given[:-1])
    source[headings] = source[headings + 1]
    return states[source], given[source].astype(np.intp)


def _runs(gate: Gate, states: Ints, given: Ints, start: int) -> Iterator[Run]:
    if not (size := len(states)):
        return
    edges = np.arange(0, size, -(-size // _COLUMNS))
    least, most = np.minimum.reduceat(states, edges), np.maximum.reduceat(states, edges)
    states, given = np.where(least == most, most, _PARTLY), np.minimum.reduceat(given, edges)
    changes = np.flatnonzero(np.diff(2 * states + given, prepend=-1)).tolist()
    bounds = [*(start + edges[changes]).tolist(), start + size]
    for column, begins, ends in zip(changes, bounds, bounds[1:], strict=False):
        if states[column] != _AWAY:
            yield Run(begins, ends, gate.timeline.events[begins].id, _STATES[states[column]], bool(given[column]))


def _learned(now: Moment, gate: Gate) -> Iterator[tuple[int, str]]:
    """What they know now and did not at the start, each with the position at which it came."""
    timeline, ruled = gate.timeline, gate.controls
    for claim in now.claims:
        if claim.held_by and claims.holds(gate, claim) and (since := claims.since(gate, claim)):
            taught = ruled.granted_events.get(since) if not claims.given(gate, claim) else None
            yield timeline.position(taught or since), claim.text
    for position in ruled.disclosures:
        if gate.sight.text[position] != NONE:
            yield position, timeline.events[position].text
    for key, rule in ruled.granted.items():
        if ruled.entries[key] and (entry := now.setting.entries.get(key)):
            yield timeline.position(rule), entry.title or entry.text
    for event, rule in ruled.granted_events.items():
        if timeline.by_id[rule].kind == "learn" and (view := gate.sight.text[timeline.position(event)]) != NONE:
            yield timeline.position(rule), timeline.texts.values[view]


def _marks(gate: Gate, outline: Outline, learned: list[tuple[int, str]], start: int, stop: int) -> list[Learning]:
    slots = defaultdict[int, dict[str, int]](dict)
    for position, text in learned:
        if start <= position < stop:
            slots[(position - start) * _MARKS // (stop - start)].setdefault(text, position)
    marks = []
    for near in slots.values():
        at, texts = min(near.values()), [clip(text, 50) for text in list(near)[:_TEXTS]]
        marks.append(Learning(at, gate.timeline.events[at].id, outline.title(at), texts, len(near)))
    return marks
