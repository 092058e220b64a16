"""Changes to the timeline: adding, revising and taking away events."""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import replace

from storyken.errors import ConflictError, InvalidInputError
from storyken.knowledge.cast import Cast
from storyken.knowledge.standing import following as following_from
from storyken.knowledge.stating import stated
from storyken.library.draft import NEW_BATCH, Draft
from storyken.library.results import Added, Moved, Revised
from storyken.library.showing import shown
from storyken.story.authoring import new_id
from storyken.story.events import PASSAGES, PLACED, Details, Event
from storyken.story.fields import checked
from storyken.story.sent import NewEvent

_REVISABLE = ("present", "hearing", "asleep", "parts", "duration")


def insert(draft: Draft, start: int, sent: Sequence[NewEvent]) -> Added:
    live = draft.live
    cast, warnings = live.cast.joined_by(sent), dict[str, None]()
    plain: dict[object, Details] = {}
    new: dict[str, Event] = {}
    ids = []
    for item in sent:
        text, key = item.text, (item.kind, item.speaker, item.present, item.hearing, item.asleep)
        is_plain = not (item.parts is not None or item.who or item.place or item.date or item.duration is not None)
        if not (details := plain.get(key) if is_plain else None):
            text, details, problems = stated(item, cast, ChainMap(new, live.timeline.by_id))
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
    if unseen and not live.options.shared_history:
        warnings[
            f"Nobody could be placed at {unseen:,} of the passages, so only the reader has them. Send `present`."
        ] = None
    return Added(events, [*warnings])


def _content(event: Event, cast: Cast) -> object:
    """What the sender stated. A disclosed entry may have been reworded since, and is still the same disclosure."""
    d = event.details
    speaker = d.speaker and cast.identify(d.speaker)
    present = None if d.present is None else {speaker, *map(cast.identify, d.present)}
    others = (d.hearing, d.asleep, d.parts, d.place, d.date, d.duration, d.who, d.events, d.group)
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
    text = "" if changes.get("parts") else old.text
    fields = {"kind": old.kind, "speaker": speaker, "who": who, "text": text, **changes}
    wanted: NewEvent = checked(NewEvent, fields, "event")
    details, warnings = old.details, list[str]()
    if not who and (changed := [name for name in _REVISABLE if name in changes]):
        bare = wanted.model_copy(update={"speaker": None})
        _, given, warnings = stated(bare, live.cast, ())
        parts = given.parts and tuple(part._replace(by=part.by or details.speaker) for part in given.parts)
        details = replace(details, **{name: getattr(replace(given, parts=parts), name) for name in changed})
    if (wanted.text, details.dump()) != (old.text, old.details.dump()):
        draft.put_events(position, position + 1, [old._replace(text=wanted.text, details=details)])
        draft.save()
    return Revised(shown(live, [position])[0], warnings)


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
    """Take an event away without letting anyone into what follows, as its `present` or its exit may have kept them out."""
    live, events = draft.live, draft.live.timeline.events
    following = next((at for at in range(position + 1, len(events)) if events[at].kind in PLACED), None)
    kept: list[Event] = []
    if following is not None and (details := events[following].details).present is None and not details.who:
        now = live.presence.companies.values[live.presence.codes(len(events))[following]]
        without = following_from(
            live.presence.before(position), events[following].kind, details, live.presence.identify
        )
        if not (without.during.here <= now.here and without.during.hearing <= now.here | now.hearing):
            present, (hearing, asleep) = (
                tuple(sorted(frozenset().union(*now))),
                (tuple(sorted(s)) or None for s in now[1:]),
            )
            pinned = events[following]._replace(
                details=replace(details, present=present, hearing=hearing, asleep=asleep)
            )
            kept = [*events[position + 1 : following], pinned]
    draft.put_events(position, position + 1 + len(kept), kept)
    draft.save()


def remove(draft: Draft, start: int, stop: int) -> Moved:
    draft.put_events(start, stop, [])
    return moved(draft)


def moved(draft: Draft) -> Moved:
    previous = draft.live.current.revision
    draft.save()
    return Moved(draft.live.current.revision, previous, len(draft.live.timeline))
