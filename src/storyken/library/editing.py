"""Changes to the timeline: adding, revising and taking away events."""

from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from storyken.errors import ConflictError, InvalidInputError
from storyken.knowledge.cast import Cast
from storyken.knowledge.standing import following
from storyken.knowledge.stating import stated
from storyken.library.draft import NEW_BATCH, Draft
from storyken.library.live import LiveStory
from storyken.library.results import Added, Moved, Revised
from storyken.library.showing import shown
from storyken.store import turns
from storyken.story import clock
from storyken.story.authoring import new_id
from storyken.story.events import PASSAGES, PLACED, Details, Event
from storyken.story.fields import checked
from storyken.story.sent import NewEvent
from storyken.story.timeline import Timeline

_REVISABLE = ("present", "hearing", "asleep", "parts", "duration", "flashback")


def insert(draft: Draft, start: int, sent: Sequence[NewEvent]) -> Added:
    live = draft.live
    cast, warnings = live.cast.joined_by(sent), dict[str, None]()
    plain: dict[object, Details] = {}
    new: dict[str, Event] = {}
    ids = []
    for item in sent:
        text, key = item.text, (item.kind, item.speaker, item.present, item.hearing, item.asleep, item.flashback)
        is_plain = not (item.parts is not None or item.who or item.place or item.date or item.duration is not None)
        if not (details := plain.get(key) if is_plain else None):
            again = item.id in live.timeline.by_id  # a rule may be sent again after what it is about has gone
            named = (*(item.events or ()), *filter(None, [item.flashback]))
            earlier = {e for e in named if again or e in new or _stands_before(live.timeline, e, start)}
            text, details, problems = as_stated(live, item, cast, earlier)
            warnings.update(dict.fromkeys(problems))
            if is_plain:
                plain[key] = details
        event = Event(0, 0, item.id or new_id(), item.kind, text, details, NEW_BATCH * (len(sent) > 1))
        existing = live.timeline.by_id.get(event.id) or new.setdefault(event.id, event)
        if existing is not event and _content(existing, cast) != _content(event, cast):
            raise ConflictError(
                f"The id {event.id!r} belongs to an event with other content. Revise that event, or use another id."
            )
        ids.append(event.id)
    draft.put_events(start, start, list(new.values()))
    draft.save()
    positions = {event_id: position for position, event_id in enumerate(new, start)}
    events = shown(live, [positions[i] if i in positions else live.timeline.position(i) for i in ids])
    unseen = sum(e.kind in PASSAGES and e.presence == "inferred" and not e.present for e in events)
    # Scene-setting before anyone appears is usual. Much of a batch reaching nobody is worth a word.
    if unseen * 3 > len(events) and not live.options.shared_history:
        warning = f"Nobody could be placed at {unseen:,} of the passages, so only the reader has them. Send `present`."
        warnings[warning] = None
    return Added(events, [*warnings])


def as_stated(live: LiveStory, item: NewEvent, cast: Cast, earlier: Container[str]) -> tuple[str, Details, list[str]]:
    text, details, problems = stated(item, cast, earlier)
    written = item.kind in PASSAGES and live.options.mode == "perspectives"
    return text, replace(details, take=1) if written else details, problems


def _stands_before(timeline: Timeline, event_id: str, position: int) -> bool:
    return event_id in timeline.by_id and (position == len(timeline) or timeline.position(event_id) < position)


def _content(event: Event, cast: Cast) -> object:
    """What the sender stated. A disclosed entry may have been reworded since, and is still the same disclosure."""
    d = event.details
    speaker = d.speaker and cast.identify(d.speaker)
    present = None if d.present is None else {speaker, *map(cast.identify, d.present)}
    others = (d.hearing, d.asleep, d.parts, d.place, d.date, d.duration, d.who, d.events, d.group, d.flashback)
    return event.kind, d.entry or event.text, speaker, present, others


def revise(draft: Draft, event_id: str, changes: Mapping[str, object]) -> Revised:
    """`changes` may hold `text` and any of `_REVISABLE`. None hands a field back to inference."""
    live = draft.live
    position = live.timeline.position(event_id)
    old = live.timeline.events[position]
    if old.details.parts and changes.get("text", old.text) != old.text and "parts" not in changes:
        raise InvalidInputError(
            "The event's parts were stated exactly. Send new `parts`, or null to have them inferred."
        )
    if old.kind not in PLACED and not old.text:
        raise InvalidInputError(f"A {old.kind} event cannot be revised. Retract it, and add another.")
    # The event's own people are already resolved, so these stand in for them while the rest is checked.
    speaker, who = old.details.name if old.kind in PLACED else None, ["someone"] if old.details.who else None
    changes = _with_time_in_step(old, changes)
    fields = {"kind": old.kind, "speaker": speaker, "who": who, "text": old.text, **changes}
    wanted: NewEvent = checked(
        NewEvent, fields | {"text": changes.get("text", "")} if changes.get("parts") else fields, "event"
    )
    if wanted.parts and "text" not in changes:
        with suppress(InvalidInputError):  # parts that only split the text leave its spacing as it is
            wanted = checked(NewEvent, fields, "event")
    details, warnings = old.details, list[str]()
    if not who and (changed := [name for name in _REVISABLE if name in changes]):
        bare = wanted.model_copy(update={"speaker": None})
        earlier = [e for e in [wanted.flashback] if e and _stands_before(live.timeline, e, position)]
        _, given, warnings = stated(bare, live.cast, earlier)
        parts = given.parts and tuple(part._replace(by=part.by or details.speaker) for part in given.parts)
        details = replace(details, **{name: getattr(replace(given, parts=parts), name) for name in changed})
    if (wanted.text, details.dump()) != (old.text, old.details.dump()):
        draft.put_events(position, position + 1, [old._replace(text=wanted.text, details=details)])
        draft.save()
    return Revised(shown(live, [position])[0], warnings)


def _with_time_in_step(old: Event, changes: Mapping[str, object]) -> Mapping[str, object]:
    """Where a time event's words were written from its duration, a change to either carries to the other."""
    if old.details.duration is None or old.text != clock.later(old.details.duration):
        return changes
    if changes.get("duration") is not None:
        return {"text": "", **changes}
    text = changes.get("text")
    restated = isinstance(text, str) and text != old.text and clock.read(text) is not None
    return {"duration": None, **changes} if restated else changes


def correct(
    draft: Draft, first: str, last: str, present: Sequence[str] | None, add: Sequence[str], remove: Sequence[str]
) -> Added:
    """State who was at every event of a range: these people, or those now placed there with some added or removed."""
    live, cast = draft.live, draft.live.cast
    start, stop = live.timeline.position(first), live.timeline.end(last)
    if stop <= start:
        raise InvalidInputError(f"The event {last!r} comes before {first!r}.")
    (given, warnings), (added, more) = cast.placed(present), cast.placed(add)
    removed = {cast.roster.one(name) for name in remove}
    codes, versions = live.presence.codes(len(live.timeline)), []
    for position, event in enumerate(live.timeline.events[start:stop], start):
        if event.kind in PLACED and not event.details.who:
            company = live.presence.companies.values[codes[position]]
            people = set(added or ()).union(*company if given is None else [given]) - removed
            # Whoever is added is there in full, and whoever is removed does not listen in.
            hearing, asleep = (tuple(sorted(people.intersection(s).difference(added or ()))) for s in company[1:])
            senses = (hearing, asleep) if company.hearing or company.asleep else (None, None)
            details = replace(event.details, present=tuple(sorted(people)), hearing=senses[0], asleep=senses[1])
            event = event._replace(details=details)
        versions.append(event)
    if [event.details.dump() for event in versions] != [e.details.dump() for e in live.timeline.events[start:stop]]:
        draft.put_events(start, stop, versions)
        draft.save()
    return Added(shown(live, range(start, stop)), [*warnings, *more])


def cut_out(draft: Draft, position: int) -> None:
    """Take an event away. Wherever that would let someone into what follows, state who was there."""
    presence, events = draft.live.presence, draft.live.timeline.events
    codes, standing = presence.codes(len(events)), presence.before(position)
    pinned: dict[int, Event] = {}
    for at in range(position + 1, len(events)):
        was = presence.before(at)
        if (standing.after, standing.crowded) == (was.after, was.crowded):
            break
        event, now = events[at], presence.companies.values[codes[at]]
        details = event.details
        would = following(standing, event.kind, details, presence.identify).during
        lets_in = not (would.here <= now.here and would.hearing <= now.here | now.hearing)
        if lets_in and event.kind in PLACED and not details.who:
            hearing, asleep = (tuple(sorted(people)) or None for people in now[1:])
            details = replace(details, present=tuple(sorted(frozenset().union(*now))), hearing=hearing, asleep=asleep)
            pinned[at] = event._replace(details=details)
        standing = following(standing, event.kind, details, presence.identify)
    stop = max(pinned, default=position) + 1
    draft.put_events(position, stop, [pinned.get(at, events[at]) for at in range(position + 1, stop)])
    draft.save()


def remove(draft: Draft, start: int, stop: int) -> Moved:
    turns.advance_all(draft.connection, draft.live.id)
    draft.put_events(start, stop, [])
    return moved(draft)


def moved(draft: Draft) -> Moved:
    previous = draft.live.current.revision
    draft.save()
    return Moved(draft.live.current.revision, previous, len(draft.live.timeline))
