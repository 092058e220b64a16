"""Who comes and who goes in a stretch of events, whether or not a marker says so."""

from collections import defaultdict

import numpy as np

from storyken.knowledge.moment import REACH
from storyken.knowledge.sight import moved_by
from storyken.library.live import LiveStory
from storyken.library.window.results import Arrival
from storyken.story.events import LEAVE, Event


def _opens(event: Event) -> bool:
    return event.kind == "scene" or event.details.placing.new_scene


def _placed(live: LiveStory, start: int, stop: int) -> list[int]:
    return [start + at for at in np.flatnonzero(live.timeline.kind.values[start:stop] <= LEAVE).tolist()]


def arrivals(live: LiveStory, start: int, stop: int) -> dict[int, list[Arrival]]:
    """They are the bridges that each one's own context has."""
    found, cast = defaultdict[int, list[Arrival]](list), live.cast
    for person in sorted(_comers(live, start, stop) & cast.characters.keys(), key=lambda p: cast.characters[p].name):
        lens = live.lenses.lens(cast.viewer(person), None)
        first, last = lens.gate.positions.searchsorted([start, stop]).tolist()
        for index in (first + np.flatnonzero(lens.viewpoint.arrives[first:last])).tolist():
            position, bridge = lens.gate.positions.item(index), lens.viewpoint.bridge(index)
            event, company = live.timeline.events[position], [other.name for other in bridge.company]
            takes_note = bridge.note is not None or not (_opens(event) or bridge.woke)
            name = lens.gate.viewer.name
            found[position].append(
                Arrival(name, bridge.first, bridge.woke, bridge.seconds, company, bridge.note, takes_note)
            )
    return found


def _comers(live: LiveStory, start: int, stop: int) -> set[str]:
    """Whoever may have a bridge here. A crowd that never stirs needs no viewpoints built."""
    codes, companies = live.presence.codes(len(live.timeline)), live.presence.companies.values

    def awake(first: int) -> list[frozenset[str]]:
        return [companies[c].here | companies[c].hearing for c in np.unique(codes[_placed(live, first, stop)]).tolist()]

    if not (here := awake(start)):
        return set()
    entering = (
        p for event in live.timeline.events[start:stop] if event.kind == "enter" for p in event.details.who or ()
    )
    throughout = frozenset.intersection(*awake(max(0, start - REACH)))
    return set[str]().union(*here).difference(throughout).union(map(live.cast.identify, entering))


def exits(live: LiveStory, start: int, stop: int) -> dict[int, list[str]]:
    """The end of a scene is nobody's exit."""
    presence, events = live.presence, live.timeline.events
    codes, companies = presence.codes(len(events)), presence.companies.values
    placed = _placed(live, start, stop)
    following: list[int | None] = [*placed[1:], next(iter(_placed(live, stop, len(events))[:1]), None)]
    found = {}
    for position, then in zip(placed, following, strict=False):
        event = events[position]
        if event.kind == "leave":
            found[position] = live.cast.names(moved_by(event, presence, position))
            continue
        goes_on = then is not None and not _opens(events[then])
        after = companies[codes[then]] if then is not None and goes_on else presence.before(position + 1).after
        if after is not None:
            found[position] = live.cast.names(set[str]().union(*companies[codes[position]]).difference(*after))
    return found
