"""Who comes and who goes in a stretch of events, whether or not a marker says so."""

from collections import defaultdict

import numpy as np

from storyken import limits
from storyken.knowledge.moment import REACH
from storyken.knowledge.sight import moved_by
from storyken.library.live import LiveStory
from storyken.library.window.results import Arrival
from storyken.story.events import LEAVE, Event


def _opens(event: Event) -> bool:
    return event.kind == "scene" or event.details.placing.new_scene


def _placed(live: LiveStory, start: int, stop: int) -> list[int]:
    return [start + at for at in np.flatnonzero(live.timeline.kind.values[start:stop] <= LEAVE).tolist()]


def arrivals(live: LiveStory, start: int, stop: int) -> tuple[dict[int, list[Arrival]], dict[int, int]]:
    """The bridges that each one's own context has, and the size of any crowd that comes in their place."""
    found, cast = defaultdict[int, list[Arrival]](list), live.cast
    comers, crowds = _comers(live, start, stop)
    for person in sorted(comers & cast.characters.keys(), key=lambda p: cast.characters[p].name):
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
    return {position: listed for position, listed in found.items() if position not in crowds}, crowds


def _comers(live: LiveStory, start: int, stop: int) -> tuple[set[str], dict[int, int]]:
    """Whoever may have a bridge here, and where crowds come in. A viewpoint for each of a crowd would take too long."""
    codes, companies = live.presence.codes(len(live.timeline)), live.presence.companies.values
    comers, present, crowds, earlier = set[str](), set[str](), {}, None
    # A bridge waits for their first view, which may be a little after they come.
    for position in _placed(live, max(0, start - REACH), stop):
        event, company = live.timeline.events[position], companies[codes[position]]
        awake = company.here | company.hearing
        new = set[str]() if earlier is None else set(awake - earlier)
        new.update(moved_by(event, live.presence, position) if event.kind == "enter" else ())
        if len(new) > limits.ARRIVALS_AT_ONCE:
            crowds[position] = len(new)
        else:
            comers |= new
        present.update(awake if position >= start else ())
        earlier = awake if awake or event.kind != "scene" else earlier
    return comers & present, crowds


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
