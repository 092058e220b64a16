"""System text amid the history may be narration, lore or an instruction. Only who comes and goes in it is kept."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from storyken import limits
from storyken.knowledge.cast import Cast
from storyken.knowledge.inferring import told_afresh
from storyken.knowledge.standing import Standing, following
from storyken.library import editing
from storyken.library.draft import Draft
from storyken.story.chat import digest
from storyken.story.events import ENTER, LEAVE, Details, Event
from storyken.story.sent import NewEvent

MARKER = "aside."
_HELD = 10_000
Step = tuple[Literal["leave", "enter"], tuple[str, ...]]


class Reading(NamedTuple):
    steps: tuple[Step, ...] = ()
    private: bool = False  # it holds a whisper or a thought


class Reader:
    """Asides come again at every turn, so what they say is held, under a fingerprint of their words."""

    def __init__(self) -> None:
        self._held: dict[str, Reading] = {}

    def read(self, cast: Cast, text: str, speaker: str | None, spoken: bool) -> Reading:
        """`speaker` says it if it is `spoken`. Otherwise they spoke last, and may be who "he" or "she" means."""
        key = digest(text, f"{spoken} {speaker}", *cast.roster.names, *cast.roster.names.values(), *cast.pair or ())
        if (reading := self._held.get(key)) is None:
            if len(self._held) >= _HELD:
                self._held = {}
            reading = self._held[key] = _read(cast, text[: limits.TEXT_CHARACTERS], speaker, spoken)
        return reading


def _read(cast: Cast, text: str, speaker: str | None, spoken: bool) -> Reading:
    def told(present: tuple[str, ...]) -> tuple[Details, frozenset[str]]:
        by = speaker if speaker in present else None
        before = Details(speaker=by, name=cast.name(by), present=present, pair=cast.pair)
        events = [Event(0, 0, "a", "line" if by else "narration", "…", before)]
        voice = by if spoken else None
        own = Details(speaker=voice, name=cast.name(voice), pair=cast.pair)
        events = told_afresh(cast, [*events, Event(0, 0, "b", "line" if voice else "narration", text, own)])
        standing = Standing()
        for event in events:
            standing = following(standing, event.kind, event.details, cast.identify)
        return events[-1].details, standing.after.here if standing.after else frozenset()

    everyone = tuple(cast.characters)
    details, staying = told(everyone)
    gone = tuple(person for person in everyone if person not in staying)
    # Lore names people who are not there, so it takes plain words to bring someone in.
    moves = told(())[0].placing.moves
    come = {m.person for m in moves if m.to == "here" and m.sure and m.person in staying}
    steps: tuple[Step, ...] = (("leave", gone), ("enter", tuple(sorted(come))))
    return Reading(tuple(step for step in steps if step[1]), bool(details.private))


def mark(draft: Draft, messages: Sequence[int], steps: Mapping[int, Sequence[Step]], first: int) -> None:
    """Put entrances and exits before the messages that they precede.

    `messages` are positions on the timeline, and `steps` and `first` count in them. A marker is named for the
    message after it. It goes when that does, unless it is before `first`, where the request shows nothing.
    """
    timeline = draft.live.timeline
    events = timeline.events

    def name(event: Event) -> str:
        return f"{MARKER}{digest(event.id, event.text)}."

    wanted = {
        f"{name(event)}{digest(str(order), kind, *who)}": (event.id, kind, who)
        for place, made in steps.items()
        if place < len(messages)
        for event in [events[messages[place]]]
        for order, (kind, who) in enumerate(made)
    }
    start = messages[first] if first < len(messages) else len(events)
    found = np.flatnonzero(np.isin(timeline.kind.values[start:], (ENTER, LEAVE))) + start
    for at in found.tolist()[::-1]:
        place = bisect_left(messages, at)
        if (marker := events[at].id).startswith(MARKER) and marker not in wanted:
            after = (events[n] for n in range(at + 1, len(events)) if events[n].kind in ("line", "narration"))
            owner = next(after, None) if place < len(messages) else None
            restated = place in steps and events[at].kind == "enter"  # an exit that is not shown may only be hidden
            if owner is None or restated or not marker.startswith(name(owner)):
                editing.remove(draft, at, at + 1)
    for marker, (message, kind, who) in wanted.items():
        if marker not in timeline.by_id:
            editing.insert(draft, timeline.position(message), [NewEvent(id=marker, kind=kind, who=who)])
