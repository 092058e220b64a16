"""The author's controls, as they bear on one viewer: disclosures, rules, forgettings, groups and sleep."""

from dataclasses import dataclass, field

import numpy as np

from storyken.knowledge.cast import Cast, Viewer
from storyken.knowledge.chronology import story_order
from storyken.story.columns import Flags, Ints
from storyken.story.events import DISCLOSE
from storyken.story.names import GROUP, group_id
from storyken.story.timeline import Timeline


@dataclass
class Controls:
    """Where two rules are about the same thing, the later has replaced the earlier."""

    groups: set[str]
    disclosures: list[int] = field(default_factory=list)  # positions
    sleeps: list[int] = field(default_factory=list)
    entries: dict[str, bool] = field(default_factory=dict)  # known or not, whatever *known by* says
    events: dict[int, bool] = field(default_factory=dict)  # by record number: known or not, whoever was there
    # The id of the latest rule on each entry and each event, by their ids.
    granted: dict[str, str] = field(default_factory=dict)
    granted_events: dict[str, str] = field(default_factory=dict)


def controls(
    timeline: Timeline,
    viewer: Viewer,
    end: int,
    past: Flags | None = None,
    forgotten: frozenset[str] = frozenset(),
    order: Ints | None = None,
) -> Controls:
    """`past` marks the events that have happened in story time, if not all have. They apply in its `order`."""
    found = Controls({group_id(name) for name in viewer.character.groups} if viewer.character else set())
    ruled: dict[str, tuple[int, bool]] = {}
    positions = np.flatnonzero(timeline.kind.values[:end] >= DISCLOSE)
    for position in (positions if order is None else positions[order[positions].argsort()]).tolist():
        event = timeline.events[position]
        details = event.details
        # A control for a group is for those who belong to it at that point. Only a sleep can be for everyone.
        named = not viewer.ids.isdisjoint(details.who or ()) or not found.groups.isdisjoint(details.who or ())
        if not named and (details.who or event.kind != "sleep"):
            continue
        if event.id in forgotten or (past is not None and not past[position]):
            continue
        if event.kind == "disclose":
            found.disclosures.append(position)
        elif event.kind == "sleep":
            found.sleeps.append(position)
        elif details.group:
            (found.groups.add if event.kind == "join" else found.groups.discard)(group_id(details.group))
        elif details.entry:
            found.entries[details.entry], found.granted[details.entry] = event.kind == "learn", event.id
            if event.kind == "never_learn":
                events = timeline.events
                found.disclosures = [at for at in found.disclosures if events[at].details.entry != details.entry]
        else:
            ruled.update(dict.fromkeys(details.events or (), (position, event.kind == "learn")))
    found.sleeps.sort()
    found.disclosures.sort()
    rules = {target.number: rule for event_id, rule in ruled.items() if (target := timeline.by_id.get(event_id))}
    numbers, lessons = timeline.number.values[:end], set[str]()
    for position in np.flatnonzero(np.isin(numbers, list(rules))).tolist() if rules else ():
        made, known = rules[numbers.item(position)]
        if position < made:  # an id can be used again, and a rule is not about an event that comes after it
            found.events[numbers.item(position)] = known
            found.granted_events[timeline.events[position].id] = timeline.events[made].id
            if not known and timeline.events[position].kind == "learn":
                lessons.add(timeline.events[position].id)
    # To forget a lesson is to forget what it taught.
    return found if lessons <= forgotten else controls(timeline, viewer, end, past, forgotten | lessons, order)


def membership(timeline: Timeline, cast: Cast, end: int) -> dict[str, list[str]]:
    """Each group's members by name, under the group's name as it was first written."""
    written = [name for character in cast.characters.values() for name in character.groups]
    written += filter(
        None, (timeline.events[at].details.group for at in np.flatnonzero(timeline.kind.values[:end] > DISCLOSE))
    )
    names = {group_id(name): name.removeprefix(GROUP) for name in reversed(written)}
    members: dict[str, list[str]] = {name: [] for name in sorted(names.values())}
    order = story_order(timeline)
    for person, character in cast.characters.items() if names else ():
        for group in controls(timeline, cast.viewer(person), end, order=order).groups:
            members[names[group]].append(character.name)
    return members
