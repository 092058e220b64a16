"""Who is there at each event: whoever was given, or else the scene's last known company."""

from typing import NamedTuple

import numpy as np

from storyken.knowledge.cast import NEWCOMER
from storyken.story.columns import Column, Numbering
from storyken.story.events import Details, Kind
from storyken.story.timeline import Timeline


class Company(NamedTuple):
    people: frozenset[str] | None  # None before anything has happened
    crowded: bool  # a third person has appeared, so this is no longer a one-character story


def following(before: Company, kind: Kind, details: Details) -> Company:
    """The company at an event, from the company at the one before."""
    if kind == "note":
        return before
    speaker = frozenset(filter(None, [details.speaker]))
    pair = frozenset(details.pair or ())
    named = speaker.union(person for person in details.present or () if not person.startswith(NEWCOMER))
    crowded = before.crowded or (bool(pair) and not named <= pair)
    if details.present is not None:
        return Company(speaker.union(details.present), crowded)
    if pair and not crowded:
        return Company(pair, crowded)
    if kind == "scene":
        return Company(frozenset(), crowded)
    return Company(speaker | (pair if before.people is None else before.people), crowded)


class Presence:
    """The company at every event of a timeline, kept in step with it."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self.companies = Numbering[Company]()
        self.companies.number(Company(None, False))
        self.company = Column()
        self._steps: dict[tuple[int, Kind, Details], int] = {}

    def follow(self, start: int, stop: int, count: int) -> None:
        """The timeline now has `count` events in place of `start` to `stop`. Redo only what that changes."""
        events, old, steps = self._timeline.events, self.company.values, self._steps
        code, codes = int(old[start - 1]) if start else 0, []
        shift, settled = stop - start - count, start + count
        for position in range(start, len(events)):
            event = events[position]
            step = (code, event.kind, event.details)
            if step not in steps:
                steps[step] = self.companies.number(following(self.companies.values[code], *step[1:]))
            code = steps[step]
            if position >= settled and code == old[position + shift]:
                break
            codes.append(code)
        self.company.splice(start, start + len(codes) + shift, codes)

    def everyone(self) -> frozenset[str]:
        """Whoever is there at any event."""
        codes = np.flatnonzero(np.bincount(self.company.values)).tolist()
        return frozenset(person for code in codes for person in self.companies.values[code].people or ())

    def at(self, position: int) -> frozenset[str]:
        if self._timeline.events[position].kind == "note":
            return frozenset()
        return self.companies.values[self.company.values[position]].people or frozenset()
