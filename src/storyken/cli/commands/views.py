"""What each character perceived of a passage."""

from typing import TYPE_CHECKING, Annotated

import typer

from storyken.cli.commands import work
from storyken.cli.parameters import EventId, Person, StoryKey
from storyken.cli.report import Report, Table
from storyken.cli.shell import Shell
from storyken.cli.streams import text_or_input
from storyken.cli.topic import Topic
from storyken.errors import InvalidInputError

if TYPE_CHECKING:
    from storyken import CharacterView

topic = Topic(work.PANEL, "view", "Show, write and redo what each character perceived of a passage.")

OneOrAll = Annotated[
    str | None, typer.Argument(metavar="EVENT", help="A passage's id. If left out, all that are unfinished.")
]


def _described(views: list["CharacterView"], event: str | None) -> Report:
    rows = [
        (v.event, v.character, v.by, v.state.replace("_", " "), v.error or ("(nothing)" if v.text == "" else v.text))
        for v in views
    ]
    none = "No character was there." if event else "No view is unfinished."
    return Report({"views": views}, Table(("Event", "Character", "By", "State", "View"), rows, none))


@topic.command("show")
def show(shell: Shell, story: StoryKey, event: EventId) -> Report:
    """Show the view of each character who was there."""
    return _described(shell.library.story(story).views.of(event), event)


@topic.command("unfinished")
def unfinished(shell: Shell, story: StoryKey) -> Report:
    """List the views that are missing, out of date or failed."""
    return _described(shell.library.story(story).views.unfinished(), None)


@topic.command("write")
def write(
    shell: Shell,
    story: StoryKey,
    event: EventId,
    character: Person,
    text: Annotated[
        str | None,
        typer.Argument(metavar="TEXT", help='What they perceived, "" for nothing, or - to read standard input.'),
    ] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Hand the view back to the model or the rules.")] = False,
) -> Report:
    """Write one character's view by hand."""
    if clear == (text is not None):
        raise InvalidInputError("Give either the view's text, or --clear to drop the one written by hand.")
    return _described(shell.library.story(story).views.write(event, character, text and text_or_input(text)), event)


@topic.command("redo")
def redo(shell: Shell, story: StoryKey, event: OneOrAll = None) -> Report:
    """Have the model write views again.

    A view written by hand is kept, unless it is out of date.
    """
    with shell.progress("Writing views") as progress:
        return _described(shell.library.story(story).views.redo(event, progress), event)


@topic.command("by-rule")
def by_rule(shell: Shell, story: StoryKey, event: OneOrAll = None) -> Report:
    """Have the rules make views, with no model."""
    return _described(shell.library.story(story).views.by_rule(event), event)
