"""Worlds: characters and entries that many stories can start from."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from storyken.cli.commands import parts
from storyken.cli.parameters import WorldKey, Yes, listed
from storyken.cli.report import Report, Table, local_time
from storyken.cli.saving import Force, Output, deliver
from storyken.cli.shell import Shell
from storyken.cli.topic import Topic

if TYPE_CHECKING:
    from storyken import World

topic = Topic(parts.PANEL, "world", "Keep characters and entries that many stories can start from.")

Name = Annotated[str, typer.Argument(metavar="NAME", help="What to call the world.")]


def _described(world: "World") -> Report:
    info, characters, entries = world.info(), world.characters.list(), world.entries.list()
    fields = {
        "Id": info.id,
        "Name": info.name,
        "Characters": ", ".join(character.name for character in characters),
        "Entries": f"{len(entries):,}",
        "Created": local_time(info.created),
    }
    return Report({**asdict(info), "characters": characters, "entries": entries}, Table.of(fields))


@topic.command("new")
def new(
    shell: Shell,
    name: Name,
    cast: Annotated[list[str] | None, typer.Option(metavar="NAMES", help="Its first characters.")] = None,
) -> Report:
    """Make a world.

    Fill it with `storyken character add --world` and `storyken entry add --world`.
    """
    return _described(shell.library.create_world(name, characters=listed(cast) or ()))


@topic.command("list")
def list_worlds(shell: Shell) -> Report:
    """List the worlds."""
    worlds = shell.library.worlds()
    rows = [(world.id, world.name, local_time(world.created)) for world in worlds]
    none = "There are no worlds yet. Make one with `storyken world new`."
    return Report({"worlds": worlds}, Table(("Id", "Name", "Created"), rows, none))


@topic.command("show")
def show(shell: Shell, world: WorldKey) -> Report:
    """Show what a world holds."""
    return _described(shell.library.world(world))


@topic.command("rename")
def rename(shell: Shell, world: WorldKey, name: Name) -> Report:
    """Rename a world."""
    found = shell.library.world(world)
    found.rename(name)
    return _described(found)


@topic.command("export")
def export(shell: Shell, world: WorldKey, output: Output = None, force: Force = False) -> Report | None:
    """Write a whole world as JSON that `storyken import` reads."""
    return deliver(shell.library.world(world).export(), output, force)


@topic.command("delete")
def delete(shell: Shell, world: WorldKey, yes: Yes = False) -> Report:
    """Erase a world for good.

    Stories keep their own copies. One that follows the world must stop first: `storyken set STORY --no-follow`.
    """
    found = shell.library.world(world)
    name = found.info().name
    shell.confirm(f"the world {name!r}", yes)
    found.delete()
    return Report({"deleted": found.id}, f"Erased the world {name!r}.")
