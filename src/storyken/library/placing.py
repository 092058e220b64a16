"""`story.place`: a model's word on who came and went, written as stated presence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from storyken.errors import ConflictError, InvalidInputError
from storyken.knowledge.cast import Cast
from storyken.knowledge.inferring import retold
from storyken.knowledge.moment import REACH
from storyken.knowledge.presence import Presence
from storyken.knowledge.standing import Senses, company
from storyken.library.engine import Engine
from storyken.library.live import LiveStory
from storyken.library.results import Added
from storyken.library.showing import shown
from storyken.mind.placing import Shift, Stretch, is_open
from storyken.story.columns import Numbering
from storyken.story.events import NARRATION, PLACED, Event
from storyken.story.timeline import Timeline

_DEFAULT_PASSAGES = 40


def place(engine: Engine, story: str, first: str | None, last: str | None) -> Added:
    with engine.reading(story) as live:
        start, stop = _range(live.timeline, first, last)
        caller, version = engine.caller("organizer", live), _version(live)
        events, cast = list(live.timeline.events), Cast(live.cast.setting, live.options, live.cast.speakers)
    # The work is done on a copy, so that the story is free during the requests.
    timeline = Timeline(Numbering[str]())
    timeline.splice(0, 0, events)
    presence = Presence(timeline, cast.identify)
    presence.follow(0, 0)
    stretch = Stretch(timeline.events, presence, cast, start, stop)
    shifts, dropped = stretch.propose(caller)
    warnings = list(_warnings(stretch, shifts, dropped))
    before = presence.codes(len(events)).copy()
    stated = _state(timeline, stretch, shifts) if shifts else []
    changed = np.flatnonzero(presence.codes(len(events)) != before).tolist()

    with engine.changing(story, "place") as draft:
        if _version(draft.live) != version:
            raise ConflictError("The story changed while people were being placed, so nothing was written. Try again.")
        if stated:
            draft.put_events(min(stated), max(stated) + 1, timeline.events[min(stated) : max(stated) + 1])
            draft.save()
        return Added(shown(draft.live, sorted({*changed, *stated})), warnings)


def _range(timeline: Timeline, first: str | None, last: str | None) -> tuple[int, int]:
    stop = timeline.end(last)
    if first is None:
        passages = np.flatnonzero(timeline.kind.values[:stop] <= NARRATION)
        return (passages.item(-_DEFAULT_PASSAGES) if len(passages) > _DEFAULT_PASSAGES else 0), stop
    if stop <= timeline.position(first):
        raise InvalidInputError(f"The event {last!r} comes before {first!r}.")
    return timeline.position(first), stop


def _version(live: LiveStory) -> object:
    """What the organizer learns meanwhile is no change to the story."""
    return live.current.revision, live.current.epoch, live.current.world_version


def _warnings(stretch: Stretch, shifts: Sequence[Shift], dropped: int) -> Iterator[str]:
    if dropped:
        yield f"{dropped} of the model's moves did not pass the checks. The log of calls says why."
    for position, person, way in shifts:
        after = stretch.presence.before(position + 1).after
        is_last = not any(event.kind in PLACED for event in stretch.events[position + 1 : position + 1 + REACH])
        if way == "leaves" and is_last and after and person in after.here:
            yield f"{stretch.cast.name(person)} seems to leave in the last passage. If so, add a `leave` event."


def _state(timeline: Timeline, stretch: Stretch, shifts: Sequence[Shift]) -> list[int]:
    """State presence on the copy until it is within bounds, and return where.

    Stating one event changes what the rules make of its neighbours, so the outcome is checked and not assumed.
    """
    presence, size = stretch.presence, len(timeline)
    bounds = {position: (must, may) for position, must, may in stretch.bounds(shifts)}
    was, stated = presence.codes(size).copy(), list[int]()
    old = {code: stretch.there(at) for code, at in zip(*np.unique(was, return_index=True), strict=True)}

    def amiss() -> Iterator[tuple[int, Senses]]:
        for at in sorted({*bounds, *np.flatnonzero(presence.codes(size) != was).tolist()}):
            # Past the range a departure carries on, but nobody is let into what the model did not read.
            must, may = bounds.get(at) or ({} if at >= stretch.stop else old[was[at]], old[was[at]])
            now = stretch.there(at)
            wanted = {p: may[p] if sense == "here" else sense for p, sense in now.items() if p in may} | must
            if wanted != now and is_open(timeline.events[at]):
                yield at, wanted

    while found := next(amiss(), None):
        at, wanted = found
        version = _with_presence(timeline.events[at], wanted, stretch.there(at))
        splices = list(retold(timeline, presence, stretch.cast, at, at + 1, [version]))
        for start, stop, versions in splices:
            timeline.splice(start, stop, versions)
        presence.follow(at, size - splices[-1][1])
        stated.append(at)
    return stated


def _with_presence(event: Event, people: Senses, now: Senses) -> Event:
    details = replace(event.details, present=tuple(sorted(people)))
    if any(sense != "here" for sense in (*people.values(), *now.values())):
        _, hearing, asleep = company(people)
        details = replace(details, hearing=tuple(sorted(hearing)), asleep=tuple(sorted(asleep)))
    return event._replace(details=details)
