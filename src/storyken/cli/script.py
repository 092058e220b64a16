"""Events as lines of text."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from storyken import StoryEvent

_WITH_COMPANY = ("line", "narration", "scene", "time", "enter", "leave")


def script(events: Iterable["StoryEvent"], why: bool = False) -> Iterator[str]:
    """A line for each event, and one wherever the company changes, or how it is known."""
    last = None
    for event in events:
        if (there := company(event)) and there != last:
            yield (last := there)
        lines = [wording(event), *(f"  ~ {note}" for note in (_notes(event) if why else ()))]
        yield f"{event.id}  " + "\n".join(lines).replace("\n", "\n" + " " * (len(event.id) + 2))


def company(event: "StoryEvent") -> str | None:
    if event.kind not in _WITH_COMPANY:
        return None
    people = [f"{name} (only hears)" if name in event.hearing else name for name in event.present]
    people += [f"{name} (asleep)" for name in event.asleep]
    return f"-- present{' (inferred)' * (event.presence == 'inferred')}: {', '.join(people) or 'nobody'}"


def wording(event: "StoryEvent") -> str:
    text = ", ".join(
        filter(None, (event.text or event.entry, event.place, event.date, event.group, *(event.events or ())))
    )
    said = f"{event.speaker}: {text}" if event.speaker else text
    if event.kind in ("line", "narration"):
        return said
    return f"[{event.kind}{': ' + ', '.join(event.who) if event.who else ''}] {said}".rstrip()


def _notes(event: "StoryEvent") -> Iterator[str]:
    yield from event.reasons
    for part in event.parts:
        if part.kind not in ("speech", "action"):
            people = (f" by {part.by}" if part.by else "") + (f" to {', '.join(part.to)}" if part.to else "")
            yield f"{part.kind}{people} ({event.perception}): {part.text}"
