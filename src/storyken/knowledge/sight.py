"""Which view, if any, one viewer has of each event."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from storyken.knowledge.cast import Cast, Viewer
from storyken.knowledge.controls import Controls
from storyken.knowledge.presence import Presence
from storyken.knowledge.views import perceived
from storyken.story.columns import Flags, Ints
from storyken.story.events import DISCLOSE, ENTER, LEAVE, NARRATION, NOTE, PASSAGES, SCENE, Event
from storyken.story.timeline import Timeline

NONE = -1
_STEERING = ("author", "narrator")  # they see direction as well as prose
_ABSENT, _HEARS, _SEES = range(3)


@dataclass(frozen=True)
class Sight:
    """Each array has one item per event."""

    text: Ints  # the number of the view's text, or NONE
    there: Flags  # they were there and awake, whatever they have been made to forget
    missed: Flags  # something happened that they do not know
    company: Ints
    sees: Flags  # they saw as well as heard


class PartialViews:
    """One viewer's views of passages that do not reach them whole. A record never changes, so these are kept."""

    def __init__(self, timeline: Timeline, viewer: Viewer, cast: Cast) -> None:
        self._timeline, self._ids, self._cast = timeline, viewer.ids, cast
        # In order of key: twice the record's number, and one more if they see. The last key stands for none.
        self._keys, self._texts = np.array([np.iinfo(np.int64).max]), np.array([NONE])

    def texts(self, positions: Ints, sees: Flags) -> Ints:
        keys = 2 * self._timeline.number.values[positions].astype(np.int64) + sees
        places = self._keys.searchsorted(keys)
        texts: Ints = self._texts[places]
        new = np.flatnonzero(self._keys[places] != keys)
        if len(new):
            new = new[keys[new].argsort()]
            for at in new.tolist():
                event = self._timeline.events[positions[at]]
                view = perceived(event, self._ids, bool(sees[at]), namer(event, self._cast))
                texts[at] = NONE if view is None else self._timeline.texts.number(view)
            self._keys = np.insert(self._keys, places[new], keys[new])
            self._texts = np.insert(self._texts, places[new], texts[new])
        return texts


def foreseen(event: Event, cast: Cast) -> list[str]:
    """The texts that views of this event are likely to have, so that they can be indexed before anyone asks."""
    private = event.details.private
    if not private or event.kind not in PASSAGES:
        return [event.wording] if event.wording else []
    insiders = dict.fromkeys(person for span in private for person in (span.by, *span.to) if person)
    audiences = [frozenset[str](), *(frozenset([person]) for person in insiders)]
    return [event.text, *filter(None, (perceived(event, ids, True, namer(event, cast)) for ids in audiences))]


def namer(event: Event, cast: Cast) -> Callable[[str], str | None]:
    """A newcomer's name may have been given out of this viewer's hearing, so it is used only on their own line."""

    def name(person: str) -> str | None:
        declared = cast.setting.characters.get(cast.identify(person))
        return declared.name if declared else event.details.name if person == event.details.speaker else None

    return name


def sight(
    timeline: Timeline, presence: Presence, cast: Cast, viewer: Viewer, end: int, ruled: Controls, partial: PartialViews
) -> Sight:
    kind, company = timeline.kind.values[:end], presence.codes(end)
    passages, placed = kind <= NARRATION, kind <= LEAVE
    if viewer.role or cast.options.shared_history:
        sense = placed * _SEES
    else:
        companies, codes = presence.companies.values, presence.companies_with(viewer.ids)
        by_company = np.full(len(companies), _ABSENT, np.int8)
        by_company[codes] = [_HEARS if viewer.ids.isdisjoint(companies[code].here) else _SEES for code in codes]
        sense = by_company[company] * placed
    there, sees, scenes = sense > _ABSENT, sense == _SEES, kind == SCENE

    known = there & (sees | ~scenes)
    known[ruled.disclosures] = True
    if viewer.role in _STEERING:
        known |= (kind == NOTE) | (kind == DISCLOSE)
    barred = np.zeros(end, bool)
    if ruled.events:
        numbers = timeline.number.values[:end]
        granted = np.isin(numbers, [number for number, knows in ruled.events.items() if knows]) & (kind <= DISCLOSE)
        barred = np.isin(numbers, [number for number, knows in ruled.events.items() if not knows])
        sense, known = np.where(granted, _SEES, sense), (known | granted) & ~barred

    text = np.where(known, timeline.text.values[:end], NONE)
    if not viewer.role:
        parted = np.flatnonzero(known & passages & (timeline.parted.values[:end] | (sense == _HEARS)))
        if len(parted):
            text[parted] = partial.texts(parted, sense[parted] == _SEES)

    def marked(position: int) -> int:
        wording = _marker(timeline.events[position], presence, position, cast, viewer)
        return NONE if wording is None else timeline.texts.number(wording)

    markers = np.flatnonzero(known & placed & (kind >= ENTER))
    text[markers] = np.where(sense[markers] == _SEES, for_each_marker(timeline, presence, markers, marked), NONE)

    # A scene with no `present` tells its place and date to whoever sees any of it.
    headings = scenes & ~known & ~barred & ~timeline.given.values[:end]
    if headings.any():
        starts = np.flatnonzero(scenes)
        headings[starts] &= np.logical_or.reduceat(sees & (text != NONE), starts)
        text[headings] = timeline.text.values[:end][headings]
    return Sight(text, there, passages & ~known & ~timeline.silent.values[:end], company, sees)


def for_each_marker(timeline: Timeline, presence: Presence, positions: Ints, work: Callable[[int], int]) -> Ints:
    """The result of `work` at each position. A game repeats the same few comings and goings, so each is done once."""
    if not len(positions):
        return positions
    alike = timeline.kind.values[positions].astype(np.int64)
    standings = presence.passed_on(positions), presence.passed_on(positions + 1)
    for column in (timeline.party.values[positions], timeline.text.values[positions], *standings):
        _, first, alike = np.unique(alike * (int(column.max()) + 1) + column, return_index=True, return_inverse=True)
    results: Ints = np.array([work(position) for position in positions[first].tolist()])[alike]
    return results


def moved_by(event: Event, presence: Presence, position: int) -> list[str]:
    """Those whom a marker really moves. Entering where one already is, as on reconnecting, is nothing."""
    before = presence.before(position)
    who = [presence.identify(person) for person in event.details.who or ()]
    if event.kind == "enter":
        return [person for person in who if before.after is None or person not in before.after.here]
    during = presence.before(position + 1).during
    return [person for person in who if person in during.here | during.asleep]  # nobody sees an eavesdropper go


def _marker(event: Event, presence: Presence, position: int, cast: Cast, viewer: Viewer) -> str | None:
    """Others see who came or went. Someone who arrives gets their arrival note instead."""
    who = moved_by(event, presence, position)
    if event.kind == "enter" and not viewer.ids.isdisjoint(who):
        return event.text.strip()
    if not (names := cast.names(who)):
        return None
    verb = "arrive" if event.kind == "enter" else "leave"
    note = f" Known only to them: {event.text.strip()}" if event.text.strip() and viewer.role in _STEERING else ""
    return f"{' and '.join(names)} {verb}{'s' * (len(names) == 1)}.{note}"
