"""Named states of a story."""

from typing import Annotated

import typer

from storyken.cli.commands import history
from storyken.cli.parameters import StoryKey
from storyken.cli.report import Report, Table, counted, local_time
from storyken.cli.shell import Shell
from storyken.cli.topic import Topic

topic = Topic(history.topic.panel, "checkpoint", "Save, list, restore and delete named states of a story.")

Name = Annotated[str, typer.Argument(metavar="NAME", help="The checkpoint's name.")]
Replace = Annotated[bool, typer.Option("--replace", help="Move the name here if it is in use.")]


@topic.command("save")
def save(
    shell: Shell,
    story: StoryKey,
    name: Name,
    replace: Replace = False,
) -> Report:
    """Name the story as it stands."""
    saved = shell.library.story(story).checkpoints.save(name, replace=replace)
    return Report(saved, f"Saved {saved.name!r}, with {counted(saved.events, 'event')}, at revision {saved.revision}.")


@topic.command("list")
def list_checkpoints(shell: Shell, story: StoryKey) -> Report:
    """List a story's checkpoints."""
    saved = shell.library.story(story).checkpoints.list()
    rows = [(point.name, point.revision, point.events, local_time(point.created)) for point in saved]
    none = "There are no checkpoints yet. Make one with `storyken checkpoint save`."
    return Report({"checkpoints": saved}, Table(("Name", "Revision", "Events", "Saved"), rows, none))


@topic.command("restore")
def restore(shell: Shell, story: StoryKey, name: Name) -> Report:
    """Return to a checkpoint. This can be undone.

    Later events, edits and changes to the setting are taken back.
    """
    return history.moved("Restored", shell.library.story(story).checkpoints.restore(name))


@topic.command("delete")
def delete(shell: Shell, story: StoryKey, name: Name) -> Report:
    """Forget a checkpoint's name.

    The story and its history are untouched.
    """
    shell.library.story(story).checkpoints.delete(name)
    return Report({"deleted": name}, f"Forgot the checkpoint {name!r}.")
