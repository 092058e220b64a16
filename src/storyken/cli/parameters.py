"""Arguments and options that several commands share, and how their values are read."""

import re
from collections.abc import Iterable
from typing import Annotated, Any

import typer

from storyken.errors import InvalidInputError

StoryKey = Annotated[str, typer.Argument(metavar="STORY", help="A story's id or title.")]
WorldKey = Annotated[str, typer.Argument(metavar="WORLD", help="A world's id or name.")]
EventId = Annotated[str, typer.Argument(metavar="EVENT", help="An event's id, as `storyken events` lists it.")]
AsOf = Annotated[str | None, typer.Option(metavar="EVENT", help="Answer as if this event were the last.")]
Person = Annotated[str, typer.Argument(metavar="CHARACTER", help="Their id or name.")]
OwnId = Annotated[str | None, typer.Option("--id", metavar="ID", help="Your own id. Made for you if left out.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Erase without asking.")]

_COMMA = re.compile(r"(?<!\\),")


def listed(values: Iterable[str] | None) -> list[str] | None:
    """A list given by repeating an option, or with commas, or both. An empty value is an empty list."""
    if values is None:
        return None
    items = (item.replace(r"\,", ",").strip() for value in values for item in _COMMA.split(value))
    return list(filter(None, items))


def given(**fields: object) -> dict[str, Any]:
    """Only what the user gave, so that the library's own defaults apply to the rest."""
    return {name: value for name, value in fields.items() if value is not None}


def changes(clearable: Iterable[str] = (), **fields: object) -> dict[str, Any]:
    """The fields to change, of which there must be some. An empty value clears one that is `clearable`."""
    if not (changed := given(**fields)):
        raise InvalidInputError("Nothing to change was given. Add --help to see what can be changed.")
    return changed | {name: None for name in clearable if changed.get(name) == ""}
