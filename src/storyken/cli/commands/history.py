"""Going back: rewinds, revisions and undo."""

from typing import TYPE_CHECKING, Annotated

import typer

from storyken.cli.parameters import StoryKey, given
from storyken.cli.report import Report, Table, counted, local_time
from storyken.cli.shell import Shell
from storyken.cli.topic import Topic
from storyken.errors import InvalidInputError

if TYPE_CHECKING:
    from storyken import Moved

topic = Topic("Go back")


def moved(done: str, result: "Moved") -> Report:
    outcome = "Nothing changed" if result.revision == result.previous else done
    return Report(result, f"{outcome}. The story has {counted(result.events, 'event')}, at revision {result.revision}.")


@topic.command("rewind")
def rewind(
    shell: Shell,
    story: StoryKey,
    to: Annotated[str | None, typer.Argument(metavar="EVENT", help="The last event to keep.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Keep no event.")] = False,
) -> Report:
    """Take back every event after one. This can be undone.

    Edits to the rest are kept.
    """
    if everything == (to is not None):
        raise InvalidInputError("Give either the last event to keep, or --all to keep none.")
    return moved("Rewound", shell.library.story(story).rewind(to))


@topic.command("undo")
def undo(shell: Shell, story: StoryKey) -> Report:
    """Take back the latest change.

    Each use goes one further back. To redo, find the revision with `history` and `restore` it.
    """
    return moved("Undone", shell.library.story(story).undo())


@topic.command("history")
def history(
    shell: Shell,
    story: StoryKey,
    limit: Annotated[int | None, typer.Option(metavar="N", help="How many of the latest to list.")] = None,
) -> Report:
    """List a story's latest revisions, oldest first."""
    changes = shell.library.story(story).history(**given(limit=limit))
    rows = [(c.revision, local_time(c.made), c.action, c.added or None, c.removed or None) for c in changes]
    return Report({"changes": changes}, Table(("Revision", "Made", "Action", "Events added", "Removed"), rows))


@topic.command("restore")
def restore(
    shell: Shell,
    story: StoryKey,
    revision: Annotated[int, typer.Argument(metavar="REVISION", help="A number from `storyken history`.")],
) -> Report:
    """Return to any revision. This can be undone."""
    return moved("Restored", shell.library.story(story).restore(revision))
