"""A manuscript's chapters, places and flashbacks."""

from typing import Annotated

import typer

from storyken.cli.commands import files, history
from storyken.cli.parameters import EventId, StoryKey
from storyken.cli.report import Report, Table
from storyken.cli.shell import Shell
from storyken.cli.topic import Topic

topic = Topic(
    files.topic.panel, "manuscript", "List a book's chapters, find an event in its file, and mark flashbacks."
)


@topic.command("chapters")
def chapters(shell: Shell, story: StoryKey) -> Report:
    """List a story's chapters."""
    found = shell.library.story(story).manuscript.chapters()
    rows = [(c.number, c.title, len(c.scenes), c.words, f"{c.file}:{c.line}" if c.line else "", c.event) for c in found]
    headings = ("Chapter", "Title", "Scenes", "Words", "Starts at", "Event")
    return Report({"chapters": found}, Table(headings, rows, "The story has no chapters."))


@topic.command("locate")
def locate(shell: Shell, story: StoryKey, event: EventId) -> Report:
    """Say where an event is in its file.

    In a DOCX or an EPUB, the line is the number of the paragraph.
    """
    place = shell.library.story(story).manuscript.place(event)
    return Report(place, f"{place.file}:{place.line}" if place.line else "The event did not come from a file.")


@topic.command("flashback")
def flashback(
    shell: Shell,
    story: StoryKey,
    event: EventId,
    before: Annotated[
        str, typer.Option(metavar="EVENT", help="The earlier event that it happens just before.")
    ] = "start",
    off: Annotated[bool, typer.Option("--off", help="Put the scene back in the present.")] = False,
) -> Report:
    """Mark the scene that holds an event as a flashback.

    What characters know then follows story time.
    """
    revised = shell.library.story(story).manuscript.mark_flashback(event, None if off else before)
    return Report(revised, f"The scene {revised.event.id} is {'not ' * off}a flashback.", revised.warnings)


@topic.command("reread")
def reread(
    shell: Shell,
    story: StoryKey,
    narrator: Annotated[str | None, typer.Option(metavar="NAME", help='Who says "I". Empty for nobody.')] = None,
) -> Report:
    """Infer presence and speakers again, after correcting the cast.

    What you stated yourself is kept.
    """
    manuscript = shell.library.story(story).manuscript
    return history.moved("Read again", manuscript.reread(... if narrator is None else narrator or None))


TOPICS = [topic]
