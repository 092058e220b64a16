"""Turns what an event states into its stored form: names become ids, and what it points at must exist."""

from collections.abc import Container
from dataclasses import replace

from storyken.errors import InvalidInputError, NotFoundError
from storyken.knowledge.cast import Cast
from storyken.story.events import PLACED, START, Details
from storyken.story.inferred import Span
from storyken.story.names import GROUP, group_id
from storyken.story.sent import NewEvent


def stated(event: NewEvent, cast: Cast, earlier: Container[str]) -> tuple[str, Details, list[str]]:
    """The event's text and details, and a warning for each name that placed nobody."""
    try:
        return (_passage if event.kind in PLACED and not event.who else _control)(event, cast, earlier)
    except NotFoundError as error:
        raise InvalidInputError(f"In a {event.kind} event: {error}") from None


def _passage(event: NewEvent, cast: Cast, earlier: Container[str]) -> tuple[str, Details, list[str]]:
    if event.flashback not in (None, START) and event.flashback not in earlier:
        raise NotFoundError(f"There is no earlier event {event.flashback!r} for the flashback to happen before.")
    (present, a), (hearing, b), (asleep, c) = map(cast.placed, (event.present, event.hearing, event.asleep))
    speaker, name = cast.voice(event.speaker)
    parts = None
    if event.parts is not None:
        parts = tuple(
            Span(
                start,
                stop,
                part.kind,
                cast.roster.one(part.by) if part.by else speaker,
                tuple(map(cast.roster.one, part.to)),
            )
            for (start, stop), part in zip(event.stretches(), event.parts, strict=True)
        )
    details = Details(
        speaker, name, present, hearing, asleep, parts, cast.pair, event.place, event.date, event.duration
    )
    if event.flashback:
        details = replace(details, flashback=event.flashback)
    return event.text, details, [*a, *b, *c]


def _control(event: NewEvent, cast: Cast, earlier: Container[str]) -> tuple[str, Details, list[str]]:
    def person(written: str) -> str:
        if not written.startswith(GROUP) or cast.roster.exactly(written):
            return cast.roster.one(written)
        if event.kind in PLACED:
            raise InvalidInputError(f"A group cannot {event.kind}. Name its members.")
        return group_id(written)

    for event_id in event.events or ():
        if event_id not in earlier:
            raise NotFoundError(f"There is no earlier event {event_id!r}.")
    entry = cast.setting.entry(event.entry) if event.entry else None
    details = Details(
        pair=cast.pair if event.kind in PLACED else None,
        who=event.who and tuple(sorted({person(written) for written in event.who})),
        entry=entry.id if entry else None,
        events=event.events,
        group=event.group,
    )
    if event.kind != "disclose":
        return event.text, details, []
    if event.speaker:
        teller = cast.characters[cast.roster.one(event.speaker)]
        details = replace(details, speaker=teller.id, name=teller.name)
    return entry.wording if entry else event.text, details, []
