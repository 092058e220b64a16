"""JSON Lines of events, as they are sent to a story or as a story lists them."""

from collections.abc import Iterable, Iterator
from typing import Any

from storyken.errors import InvalidInputError
from storyken.formats.telling import Telling
from storyken.story.fields import checked
from storyken.story.sent import NewEvent

FORMAT = "jsonl"

_FIELDS = frozenset(NewEvent.model_fields)
_PAGE_FIELDS = ("events", "next", "warnings")


def read(values: Iterable[tuple[int, Any]]) -> Telling:
    events: list[NewEvent] = []
    first_with: dict[str, tuple[str, NewEvent]] = {}
    for place, item in _items(values):
        try:
            event = _event(item)
        except InvalidInputError as error:
            raise InvalidInputError(f"{place}: {error}.") from None
        if event.id is not None:
            earlier, other = first_with.setdefault(event.id, (place, event))
            if other is not event and other != event:
                raise InvalidInputError(f"{place}: the id {event.id!r} is taken by the event at {earlier.lower()}.")
        events.append(event)
    return Telling(FORMAT, events, [])


def _items(values: Iterable[tuple[int, Any]]) -> Iterator[tuple[str, Any]]:
    """Each event, with words for where it is."""
    for line, value in values:
        if isinstance(value, dict) and isinstance(value.get("events"), list):
            if others := [key for key, held in value.items() if key not in _PAGE_FIELDS and held]:
                raise InvalidInputError(f"Line {line}: {others[0][:40]!r} is not a known field beside 'events'.")
            value = value["events"]
        if isinstance(value, list):
            yield from ((f"Event {number} of the list on line {line}", item) for number, item in enumerate(value, 1))
        else:
            yield f"Line {line}", value


def _event(item: object) -> NewEvent:
    if not isinstance(item, dict):
        raise InvalidInputError('an event is an object, such as {"speaker": "Mira", "text": "Hello."}')
    fields = {key: value for key, value in item.items() if value is not None or key not in _FIELDS}
    presence = fields.pop("presence", None)
    if presence == "carried":
        fields.pop("present", None)
    elif presence not in (None, "given"):
        raise InvalidInputError("presence: must be 'given' or 'carried'; the names go in `present`")
    elif presence and "present" not in fields:
        raise InvalidInputError("presence is 'given', but `present` is missing")
    event: NewEvent = checked(NewEvent, fields, "")
    return event
