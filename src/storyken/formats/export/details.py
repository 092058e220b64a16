"""Checks what an exported event holds besides its words, so that no later read can trip over it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields

from storyken.errors import InvalidInputError
from storyken.knowledge.moment import REACH
from storyken.story.events import NOTHING_TO_PLACE, PASSAGES, PLACED, Details, Kind
from storyken.story.fields import Name, Text, checked
from storyken.story.inferred import AFTER, Span
from storyken.story.names import GROUP, refuse_reserved
from storyken.story.sent import Duration, NewEvent

_OPEN = ("speech", "action")
_FIELDS = tuple(field.name for field in fields(Details))
_SENT = tuple(name for name in _FIELDS if name in NewEvent.model_fields)


def read_details(kind: Kind, text: str, given: Mapping[str, object]) -> Details:
    for name in given:
        if name not in _FIELDS:
            raise InvalidInputError(f"{name[:40]}: is not a known field")
    details: Details = checked(Details, given, "")
    for person, view, of in details.views:
        checked(tuple[Name, Text, Name], (person, view, of), "views")
    if details.take < 0 or ((details.take or details.views) and kind not in PASSAGES):
        raise InvalidInputError("only a line or a narration has `views`, or a `take` above zero")
    for name in given.keys() - {"views"}:
        for word in _words(getattr(details, name)):
            checked(Name, word, name)
    _check_stated(kind, text, details)
    _check_inferred(kind, text, details)
    return details


def _words(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple):
        for item in value:
            yield from _words(item)


def _check_stated(kind: Kind, text: str, details: Details) -> None:
    """It must be an event that could have been sent."""
    if (details.speaker is None) != (details.name is None):
        raise InvalidInputError("a speaker has both an id, in `speaker`, and a `name`")
    refuse_reserved(details.name or "")
    sent = {name: getattr(details, name) for name in _SENT} | {"kind": kind, "text": text, "speaker": details.name}
    if kind == "disclose":  # it keeps its entry's words beside the entry's id
        sent["entry"] = None
    if details.parts:
        _check_spans("parts", details.parts, text)
        sent["parts"] = [{"kind": part.kind, "text": text[part.start : part.stop]} for part in details.parts]
    checked(NewEvent, sent, "")
    if kind in PLACED and any(person.startswith(GROUP) for person in details.who or ()):
        raise InvalidInputError(f"a group cannot {kind}")


def _check_inferred(kind: Kind, text: str, details: Details) -> None:
    placing = details.placing
    if (details.private or placing != NOTHING_TO_PLACE) and kind not in (*PASSAGES, "scene", "time"):
        raise InvalidInputError(f"a {kind} event has no {'private' if details.private else 'placing'}")
    if details.seconds is not None and kind != "time":
        raise InvalidInputError(f"a {kind} event has no seconds")
    checked(Duration, details.seconds or 0, "seconds")
    _check_spans("private", details.private, text)
    if any(span.kind in _OPEN for span in details.private):
        raise InvalidInputError("private: speech and action are not private")
    if details.parts is not None and details.private != tuple(part for part in details.parts if part.kind not in _OPEN):
        raise InvalidInputError("private: must repeat the thoughts, whispers and out-of-character remarks in `parts`")
    if any(not -REACH <= move.when <= AFTER for move in placing.moves):
        raise InvalidInputError(f"placing: a move's `when` must be from {-REACH} to {AFTER}")
    for _, name in placing.joins:
        refuse_reserved(name)


def _check_spans(field: str, spans: Sequence[Span], text: str) -> None:
    at = 0
    for span in spans:
        if not at <= span.start < span.stop <= len(text):
            raise InvalidInputError(f"{field}: the spans must be in order, and inside the text")
        at = span.stop
