"""Changes to the timeline: adding, revising and taking away events."""

from collections.abc import Sequence
from dataclasses import replace

from storyken.errors import ConflictError
from storyken.knowledge.cast import Cast
from storyken.library.draft import Draft
from storyken.library.live import LiveStory
from storyken.library.results import Added, Moved, Revised, StoryEvent
from storyken.story.authoring import new_id
from storyken.story.events import Details, Event, NewEvent
from storyken.story.fields import checked


def shown(live: LiveStory, positions: Sequence[int], cast: Cast | None = None) -> list[StoryEvent]:
    cast = cast or live.cast
    names: dict[frozenset[str], list[str]] = {}
    events = []
    for position in positions:
        event, people = live.timeline.events[position], live.presence.at(position)
        if people not in names:
            names[people] = cast.names(people)
        details = event.details
        declared = details.speaker and cast.setting.characters.get(cast.identify(details.speaker))
        speaker = declared.name if declared else details.name
        given = details.present is not None
        present = names[people].copy()
        events.append(
            StoryEvent(
                event.id,
                event.kind,
                speaker,
                event.text,
                present,
                "given" if given else "carried",
                details.place,
                details.date,
            )
        )
    return events


def insert(draft: Draft, start: int, sent: Sequence[NewEvent]) -> Added:
    live = draft.live
    cast, warnings = live.cast.joined_by(sent), dict[str, None]()
    resolved: dict[object, Details] = {}
    new: dict[str, Event] = {}
    ids = []
    for item in sent:
        people = (item.kind == "note", item.speaker, item.present, item.place, item.date)
        if people not in resolved:
            resolved[people], problems = cast.details(item)
            warnings.update(dict.fromkeys(problems))
        event = Event(0, 0, item.id or new_id(), item.kind, item.text, resolved[people])
        existing = live.timeline.by_id.get(event.id) or new.setdefault(event.id, event)
        if existing is not event and _content(existing, cast) != _content(event, cast):
            raise ConflictError(
                f"The id {event.id!r} belongs to an event with other content. Revise that event, or use another id."
            )
        ids.append(event.id)
    draft.put_events(start, start, list(new.values()))
    draft.save()
    positions = {event_id: position for position, event_id in enumerate(new, start)}
    return Added(shown(live, [positions[i] if i in positions else live.timeline.position(i) for i in ids]), [*warnings])


def _content(event: Event, cast: Cast) -> object:
    details = event.details
    speaker = details.speaker and cast.identify(details.speaker)
    present = None if details.present is None else {speaker, *map(cast.identify, details.present)}
    return event.kind, event.text, speaker, present, details.place, details.date


def revise(draft: Draft, event_id: str, changes: dict[str, object]) -> Revised:
    live = draft.live
    position = live.timeline.position(event_id)
    old = live.timeline.events[position]
    fields = {"kind": old.kind, "speaker": old.details.name, "text": old.text, **changes}
    wanted: NewEvent = checked(NewEvent, fields, "event")
    present, warnings = live.cast.placed(wanted.present) if "present" in changes else (old.details.present, [])
    if (wanted.text, present) != (old.text, old.details.present):
        draft.put_events(
            position, position + 1, [old._replace(text=wanted.text, details=replace(old.details, present=present))]
        )
        draft.save()
    return Revised(shown(live, [position])[0], warnings)


def remove(draft: Draft, start: int, stop: int) -> Moved:
    draft.put_events(start, stop, [])
    return moved(draft)


def moved(draft: Draft) -> Moved:
    previous = draft.live.current.revision
    draft.save()
    return Moved(draft.live.current.revision, previous, len(draft.live.timeline))
