"""Reading and editing a story's timeline."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from storyken.cli.commands.history import moved
from storyken.cli.parameters import AsOf, EventId, OwnId, StoryKey, Yes, changes, given, listed
from storyken.cli.report import Report, counted
from storyken.cli.shell import Shell
from storyken.cli.streams import text_or_input
from storyken.cli.topic import Topic
from storyken.errors import InvalidInputError

if TYPE_CHECKING:
    from storyken import StoryEvent

topic = Topic("Events")

_TEXT = "The words, or - to read them from standard input."

Present = Annotated[list[str] | None, typer.Option(metavar="NAMES", help='Who was there, or "" for nobody.')]


def _wording(event: "StoryEvent") -> str:
    text = ", ".join(filter(None, (event.text, event.place, event.date)))
    said = f"{event.speaker}: {text}" if event.speaker else text
    return said if event.kind in ("line", "narration") else f"[{event.kind}] {said}"


def _script(events: Iterable["StoryEvent"]) -> Iterator[str]:
    """A line for each event, and one wherever the company changes."""
    company = None
    for event in events:
        if event.kind != "note" and set(event.present) != company:
            company = set(event.present)
            yield f"-- present: {', '.join(event.present) or 'nobody'}"
        yield f"{event.id}  {_wording(event)}".replace("\n", "\n" + " " * (len(event.id) + 2))


@topic.command("events")
def list_events(
    shell: Shell,
    story: StoryKey,
    after: Annotated[str | None, typer.Option(metavar="EVENT", help="Start just after this event.")] = None,
    limit: Annotated[int | None, typer.Option(metavar="N", help="The most events to list.")] = None,
    as_of: AsOf = None,
) -> Report:
    """List a story's events, with their ids and who was there."""
    events = shell.library.story(story).events(after, limit, as_of=as_of)
    return Report({"events": events}, _script(events) if events else "There are no events to list.")


@topic.command("add")
def add(
    shell: Shell,
    story: StoryKey,
    text: Annotated[str, typer.Argument(metavar="TEXT", help=_TEXT)] = "",
    speaker: Annotated[str | None, typer.Option(metavar="NAME", help="Who says it.")] = None,
    present: Present = None,
    kind: Annotated[
        Literal["line", "narration", "scene", "time", "note"] | None,
        typer.Option(
            "--kind",
            metavar="KIND",
            help="scene, time or note. Otherwise it is a line if it has a speaker, or narration.",
        ),
    ] = None,
    place: Annotated[str | None, typer.Option(metavar="TEXT", help="Where a scene is set.")] = None,
    date: Annotated[str | None, typer.Option(metavar="TEXT", help="When a scene is set, in any words.")] = None,
    before: Annotated[str | None, typer.Option(metavar="EVENT", help="Insert it before this event.")] = None,
    after: Annotated[str | None, typer.Option(metavar="EVENT", help="Insert it after this event.")] = None,
    id: OwnId = None,
) -> Report:
    """Add an event at the end, or insert one.

    Without `--present`, the scene's company carries on. To add many events, use `storyken import --into`.
    """
    event = given(
        id=id, kind=kind, speaker=speaker, text=text_or_input(text), present=listed(present), place=place, date=date
    )
    added = shell.library.story(story).add(event, before=before, after=after)
    return Report(added, _script(added), added.warnings)


@topic.command("revise")
def revise(
    shell: Shell,
    story: StoryKey,
    event: EventId,
    text: Annotated[str | None, typer.Argument(metavar="TEXT", help=_TEXT)] = None,
    present: Present = None,
    carry: Annotated[bool, typer.Option("--carry", help="Let the company carry on from the event before.")] = False,
) -> Report:
    """Change an event's text, or who was there."""
    if carry and present is not None:
        raise InvalidInputError("Give --present or --carry, not both.")
    wanted = changes(["present"], text=text and text_or_input(text), present="" if carry else listed(present))
    revised = shell.library.story(story).revise(event, **wanted)
    return Report(revised, _script([revised.event]), revised.warnings)


@topic.command("retract")
def retract(shell: Shell, story: StoryKey, event: EventId) -> Report:
    """Take one event off the timeline. This can be undone."""
    return moved("Retracted", shell.library.story(story).retract(event))


@topic.command("purge")
def purge(shell: Shell, story: StoryKey, event: EventId, yes: Yes = False) -> Report:
    """Erase an event for good, from every fork and checkpoint."""
    found = shell.library.story(story)
    shell.confirm(f"every version of the event {event!r} from {found.info().title!r} and its forks", yes)
    purged = found.purge(event)
    touched = ", ".join(f"{summary.title!r} ({summary.id})" for summary in purged.stories)
    return Report(purged, f"Erased {counted(purged.versions, 'version')} of the event from {touched}.")
