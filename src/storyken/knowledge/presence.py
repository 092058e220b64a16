"""Who is there at each event of a timeline, kept in step with it."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from storyken.knowledge.moment import REACH, Company
from storyken.knowledge.standing import Identify, Standing, company, following, senses, speaking
from storyken.story.columns import Column, Ints, Numbering
from storyken.story.events import LEAVE, PLACED, Details, Kind
from storyken.story.inferred import Move
from storyken.story.timeline import Timeline


def _spanned(kinds: Ints) -> int:
    """How many of these events a move can span. Notes and controls do not count, however many lie between."""
    size = 2 * REACH
    while size < len(kinds) and np.count_nonzero(kinds[:size] <= LEAVE) <= REACH:
        size *= 4
    return min(size, len(kinds))


class Presence:
    """A fold going forward, and over it the moves by which later events of a batch correct earlier ones."""

    def __init__(self, timeline: Timeline, identify: Identify) -> None:
        self._timeline, self._identify = timeline, identify
        self._identified: dict[str, str] = {}
        self._standings, self.companies = Numbering[Standing](), Numbering[Company]()
        self._standings.number(Standing())
        self._company_of = Column()  # by standing
        self._standing, self._company = Column(), Column()  # by position
        self._steps: dict[tuple[int, Kind, Details], int] = {}
        self._companies_with = defaultdict[str, list[int]](list)  # awake, so here or hearing
        self._listed = 0

    def identify(self, person: str) -> str:
        if person not in self._identified:
            self._identified[person] = self._identify(person)
        return self._identified[person]

    def can_take(self, identify: Identify) -> bool:
        """Take a new cast's way of telling who is who, unless it merges or parts anyone who was placed."""
        self._identify = identify
        return all(identify(person) == known for person, known in self._identified.items())

    def follow(self, start: int, kept: int) -> None:
        """The timeline has changed from `start` on, but for its last `kept` events. Redo only what that changes."""
        events, old, steps = self._timeline.events, self._standing.values, self._steps
        code, codes = int(old[start - 1]) if start else 0, []
        shift, settled = len(old) - len(events), len(events) - kept
        for position in range(start, len(events)):
            event = events[position]
            step = (code, event.kind, event.details)
            if step not in steps:
                steps[step] = self._standings.number(following(self._standings.values[code], *step[1:], self.identify))
            code = steps[step]
            if position >= settled and code == old[position + shift]:
                break
            codes.append(code)
        stop = start + len(codes)
        self._standing.splice(start, stop + shift, codes)
        fresh = self._standings.values[len(self._company_of.values) :]
        self._company_of.extend(self.companies.numbers(standing.during for standing in fresh))
        first = self._reach_before(start)
        self._company.splice(first, stop + shift, self._corrected(first, stop, len(events)))

    def before(self, position: int) -> Standing:
        """What the events before this position pass on."""
        return self._standings.values[self._standing.values.item(position - 1) if position else 0]

    def passed_on(self, positions: Ints) -> Ints:
        """A number for what `before` gives at each position: the same number for the same standing."""
        return np.where(positions > 0, self._standing.values[positions - 1], 0)

    def codes(self, end: int) -> Ints:
        """For each of the first `end` events, its place in `companies`, were the story to end there."""
        if not self._timeline.reaches_back.values[end : self._reach_after(end)].any():
            return self._company.values[:end]
        first = self._reach_before(end)
        return np.concatenate([self._company.values[:first], self._corrected(first, end, end)])

    def companies_with(self, people: Iterable[str]) -> list[int]:
        """The places in `companies` of those in which any of these people sees or hears."""
        for code, new in enumerate(self.companies.values[self._listed :], self._listed):
            for person in (*new.here, *new.hearing):
                self._companies_with[person].append(code)
        self._listed = len(self.companies.values)
        return [code for person in people for code in self._companies_with.get(person, ())]

    def everyone(self) -> frozenset[str]:
        """Whoever is there at any event."""
        codes = np.flatnonzero(np.bincount(self._company.values)).tolist()
        return frozenset(person for code in codes for people in self.companies.values[code] for person in people)

    def _reach_before(self, position: int) -> int:
        return position - _spanned(self._timeline.kind.values[:position][::-1])

    def _reach_after(self, position: int) -> int:
        return position + _spanned(self._timeline.kind.values[position:])

    def _corrected(self, start: int, stop: int, end: int) -> Ints:
        codes: Ints = self._company_of.values[self._standing.values[start:stop]]
        reaching = start + np.flatnonzero(self._timeline.reaches_back.values[start : min(end, self._reach_after(stop))])
        for position in reaching.tolist():
            for move in self._timeline.events[position].details.placing.moves:
                for earlier in self._reached(position, move):
                    if start <= earlier < stop:
                        people = senses(self.companies.values[codes[earlier - start]])
                        people[self.identify(move.person)] = move.to
                        codes[earlier - start] = self.companies.number(company(people))
        return codes

    def _reached(self, position: int, move: Move) -> list[int]:
        events, person = self._timeline.events, self.identify(move.person)
        reached, later, left = [], events[position], -move.when
        for earlier in range(position - 1, -1, -1):
            event = events[earlier]
            if event.kind not in PLACED:
                continue
            other_scene = later.kind == "scene" or later.details.placing.new_scene
            marked = person in map(self.identify, event.details.who or ())
            if left <= 0 or marked or (other_scene and move.to != "away"):
                break
            details = event.details
            stated = details.present is not None or person in map(
                self.identify, (*(details.hearing or ()), *(details.asleep or ()))
            )
            if move.to in ("away", "asleep"):
                stays = person in map(self.identify, speaking(details))
            else:
                stays = person in self.before(earlier + 1).sent_off
            if not stated and not stays:
                reached.append(earlier)
            later, left = event, left - 1
        return reached
