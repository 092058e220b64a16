"""What the character and entry commands share. Each works in the same way on a story and on a world."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from storyken.cli.parameters import listed
from storyken.cli.report import Report
from storyken.cli.shell import Shell

if TYPE_CHECKING:
    from storyken import Story, World

PANEL = "Characters and worlds"
AUDIENCES = ("everyone", "owner", "author")

HolderKey = Annotated[str, typer.Argument(metavar="STORY", help="A story's id or title, or with `--world` a world's.")]
KnownTo = Annotated[str | None, typer.Option("--as", metavar="NAME", help="Only what this character knows.")]
InWorld = Annotated[bool, typer.Option("--world", help="The first argument is a world.")]


def holder(shell: Shell, key: str, world: bool) -> "Story | World":
    return shell.library.world(key) if world else shell.library.story(key)


def audience(values: Iterable[str] | None) -> str | list[str] | None:
    """A `--known-by` as the library takes it: one of its three words, or a list of characters."""
    names = listed(values)
    return names[0].casefold() if names and len(names) == 1 and names[0].casefold() in AUDIENCES else names


class Names:
    """Ids are what is stored, and names are what people read."""

    def __init__(self, held: "Story | World") -> None:
        self._names = {character.id: character.name for character in held.characters}

    def one(self, person: str) -> str:
        return self._names.get(person, person.removeprefix("@"))

    def audience(self, known_by: str | tuple[str, ...]) -> str:
        return known_by if isinstance(known_by, str) else ", ".join(map(self.one, known_by)) or "author"


def remove(shell: Shell, held: "Story | World", kind: str, key: str, yes: bool) -> Report:
    """A story keeps a removed part in its history. A world has none, so there it is erased."""
    from storyken import World

    parts = held.characters if kind == "character" else held.entries
    part = parts.get(key)
    named = f"the {kind} {getattr(part, 'name', key)!r}"
    if isinstance(held, World):
        shell.confirm(f"{named} from the world {held.info().name!r}", yes)
    parts.remove(part.id)
    return Report({"deleted": part.id}, f"Removed {named}.")
