"""A game's options, example and saves."""

from typing import Annotated

import typer

from storyken.cli.commands import checkpoints, lore
from storyken.cli.paging import Limit, Offset, Search, paged
from storyken.cli.parameters import given, listed
from storyken.cli.report import Report, Table, counted, glimpse, local_time
from storyken.cli.shell import Shell
from storyken.cli.topic import Group, Topic, help_if_bare

topic = Topic("Games", "game", "Set up a game's NPCs: bios, facts, options, saves and checkpoints.")
points = Topic("Games", "checkpoint", "Save, list, restore and delete named states of a save game.")

Session = Annotated[str, typer.Argument(metavar="SESSION", help="The `session_id` that the game sends.")]
_COST = "Run this command alone to see what it costs."


@topic.command("example")
def example(shell: Shell) -> Report:
    """Add two example NPCs and a few facts.

    Only what is missing is added, so no edit is overwritten.
    """
    added = shell.library.game.add_example()
    said = f"Added {counted(len(added.bios), 'bio')} and {counted(len(added.facts), 'fact')}."
    said = said if added.bios or added.facts else "The example is there already, and was left as it is."
    return Report(added, [said, "See it with `storyken game bio list` and `storyken game fact list`."])


@topic.command("options")
def options(
    shell: Shell,
    history_limit: Annotated[
        int | None, typer.Option(metavar="N", help="How many recent lines are prompted, from 0 to 50.")
    ] = None,
    actions: Annotated[
        list[str] | None, typer.Option("--action", metavar="NAMES", help="All the actions that an NPC may take.")
    ] = None,
    decisions: Annotated[
        bool | None, typer.Option("--decisions/--no-decisions", help=f"Let the model choose who answers. {_COST}")
    ] = None,
    auto_notes: Annotated[
        bool | None, typer.Option("--auto-notes/--no-auto-notes", help=f"Write summaries and diaries unasked. {_COST}")
    ] = None,
    auto_proposals: Annotated[
        bool | None, typer.Option("--auto-proposals/--no-auto-proposals", help=f"Propose facts unasked. {_COST}")
    ] = None,
) -> Report:
    """Show the game's options and what each costs, or change them for every save."""
    wanted = given(history_limit=history_limit, actions=listed(actions), decisions=decisions)
    wanted |= given(auto_notes=auto_notes, auto_proposals=auto_proposals)
    now = shell.library.game.update(**wanted) if wanted else shell.library.game.options()
    rows = [(name.replace("_", "-"), _shown(value), type(now).model_fields[name].description) for name, value in now]
    return Report(now, Table(("Option", "Value", "Meaning"), rows))


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return ", ".join(value) or "none" if isinstance(value, tuple) else str(value)


@topic.command("saves")
def saves(shell: Shell, search: Search = None, limit: Limit = None, offset: Offset = None) -> Report:
    """List the saves, with their NPCs."""
    listing = shell.library.game.saves(search, **given(limit=limit, offset=offset))
    rows = [(save.session_id, local_time(save.created), glimpse(", ".join(save.npcs))) for save in listing.items]
    return paged(listing, ("Session", "Begun", "NPCs"), rows, "There are none. A game's first turn makes its save.")


@topic.command("npcs")
def npcs(shell: Shell, session: Session, search: Search = None, limit: Limit = None, offset: Offset = None) -> Report:
    """List the NPCs who have appeared in a save."""
    listing = shell.library.game.npcs(session, search, **given(limit=limit, offset=offset))
    return paged(listing, ("Id", "Name"), [(npc.id, npc.name) for npc in listing.items], "There are none.")


def _story(shell: Shell, session: str) -> str:
    """Listing fails if there is no such save, so one with a like title is never taken for it."""
    save = shell.library.game.save(session)
    save.checkpoints.list()
    return save.id


@points.command("save")
def save_checkpoint(
    shell: Shell, session: Session, name: checkpoints.Name, replace: checkpoints.Replace = False
) -> Report:
    """Name a save as it stands."""
    return checkpoints.save(shell, _story(shell, session), name, replace)


@points.command("list")
def list_checkpoints(shell: Shell, session: Session) -> Report:
    """List a save's checkpoints."""
    return checkpoints.list_checkpoints(shell, _story(shell, session))


@points.command("restore")
def restore_checkpoint(shell: Shell, session: Session, name: checkpoints.Name) -> Report:
    """Return a save to a checkpoint.

    Its turns in flight become stale. Bios and facts stay as they are.
    """
    return checkpoints.restore(shell, _story(shell, session), name)


@points.command("delete")
def delete_checkpoint(shell: Shell, session: Session, name: checkpoints.Name) -> Report:
    """Forget the name of a save's checkpoint."""
    return checkpoints.delete(shell, _story(shell, session), name)


for _part in (lore.bios, lore.facts, points):
    topic.app.add_typer(
        _part.app, name=_part.group, cls=Group, help=_part.help, callback=help_if_bare, invoke_without_command=True
    )
