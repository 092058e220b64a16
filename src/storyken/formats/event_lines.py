"""JSON Lines of events, as they are sent to a story or as a story lists them."""

from collections.abc import Iterable, Iterator
from typing import Any

from storyken.errors import InvalidInputError
from storyken.formats.telling import Telling
from storyken.story import clock
from storyken.story.events import PLACED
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
        if isinstance(value, dict) and isinstance(value.get("events"), list) and "kind" not in value:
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
    if "presence" in fields:
        _keep_what_was_given(fields)
    event: NewEvent = checked(NewEvent, fields, "")
    return event


def _keep_what_was_given(fields: dict[str, Any]) -> None:
    """Turn an event as a story lists it into the event as it was sent."""
    fields.pop("reasons", None)
    presence, perception = _how_known(fields, "presence"), _how_known(fields, "perception")
    kind = fields.get("kind", "line")
    if presence == "given" and "present" not in fields:
        raise InvalidInputError("presence is 'given', but `present` is missing")
    has_company = kind in PLACED and not fields.get("who")
    # A listing does not say whether these were given. Keeping them can only narrow what people perceive.
    for name in ("hearing", "asleep"):
        if not (has_company and fields.get(name)):
            fields.pop(name, None)
    if presence == "inferred" or not has_company:
        fields.pop("present", None)
    elif isinstance(present := fields.get("present"), list) and isinstance(asleep := fields.get("asleep"), list):
        fields["present"] = present + asleep  # a listing's `present` is only those who perceive

    if perception == "inferred":
        fields.pop("parts", None)
    elif isinstance(parts := fields.get("parts"), list):
        fields["parts"] = [{k: v for k, v in p.items() if k != "start"} if isinstance(p, dict) else p for p in parts]
    if isinstance(text := fields.get("text"), str) and text:
        if kind == "disclose":  # the text is the entry as it read then
            fields.pop("entry", None)
        if kind == "time" and fields.get("duration") == clock.read(text):
            fields.pop("duration", None)


def _how_known(fields: dict[str, Any], name: str) -> object:
    if (how := fields.pop(name, None)) not in (None, "given", "inferred"):
        raise InvalidInputError(
            f"{name}: must be 'given' or 'inferred'; the names go in `present`, and parts in `parts`"
        )
    return how
