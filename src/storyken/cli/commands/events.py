"""Reading and editing a story's timeline."""

import json
from typing import Annotated, Literal

import typer

from storyken.cli.commands.history import moved
from storyken.cli.parameters import AsOf, EventId, OwnId, StoryKey, Yes, changes, given, listed
from storyken.cli.report import Report, counted
from storyken.cli.script import script
from storyken.cli.shell import Shell
from storyken.cli.streams import text_or_input
from storyken.cli.topic import Topic
from storyken.errors import InvalidInputError

topic = Topic("Events")

_TEXT = "The words, or - to read them from standard input."

Present = Annotated[list[str] | None, typer.Option(metavar="NAMES", help='Who was there, or "" for nobody.')]
Hearing = Annotated[list[str] | None, typer.Option(metavar="NAMES", help="Who hears but does not see.")]
Asleep = Annotated[list[str] | None, typer.Option(metavar="NAMES", help="Who is there and perceives nothing.")]
Parts = Annotated[
    str | None, typer.Option(metavar="JSON", help="The passage, split exactly: a list of `kind`, `text`, `by`, `to`.")
]
Duration = Annotated[str | None, typer.Option(metavar="TIME", help='How much time passes, such as "90 minutes".')]
Before = Annotated[str | None, typer.Option(metavar="EVENT", help="Insert it before this event.")]
After = Annotated[str | None, typer.Option(metavar="EVENT", help="Insert it after this event.")]

_INFERABLE = ("present", "hearing", "asleep", "parts", "duration")


def tell(shell: Shell, story: str, before: str | None, after: str | None, **fields: object) -> Report:
    """Add one event, made of the fields that were given."""
    added = shell.library.story(story).add(given(**fields), before=before, after=after)
    return Report(added, script(added), added.warnings)


def _stated(
    present: list[str] | None,
    hearing: list[str] | None,
    asleep: list[str] | None,
    parts: str | None,
    duration: str | None,
) -> dict[str, object]:
    try:
        split = None if parts is None else json.loads(parts)
    except (ValueError, RecursionError):
        raise InvalidInputError('--parts takes JSON, such as [{"kind": "thought", "text": "He lies."}].') from None
    return given(
        present=listed(present), hearing=listed(hearing), asleep=listed(asleep), parts=split, duration=duration
    )


@topic.command("events")
def list_events(
    shell: Shell,
    story: StoryKey,
    after: Annotated[str | None, typer.Option(metavar="EVENT", help="Start just after this event.")] = None,
    limit: Annotated[int | None, typer.Option(metavar="N", help="The most events to list.")] = None,
    as_of: AsOf = None,
    why: Annotated[bool, typer.Option("--why", help="Add why people were placed so, and what is private.")] = False,
) -> Report:
    """List a story's events, with their ids and who was there."""
    events = shell.library.story(story).events(after, limit, as_of=as_of)
    return Report({"events": events}, script(events, why) if events else "There are no events to list.")


@topic.command("add")
def add(
    shell: Shell,
    story: StoryKey,
    text: Annotated[str, typer.Argument(metavar="TEXT", help=_TEXT)] = "",
    speaker: Annotated[str | None, typer.Option(metavar="NAME", help="Who says it.")] = None,
    present: Present = None,
    hearing: Hearing = None,
    asleep: Asleep = None,
    parts: Parts = None,
    duration: Duration = None,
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
    before: Before = None,
    after: After = None,
    id: OwnId = None,
) -> Report:
    """Add an event at the end, or insert one.

    Without `--present`, who was there is inferred. To add many events, use `storyken import --into`.
    """
    fields = given(id=id, kind=kind, speaker=speaker, text=text_or_input(text), place=place, date=date)
    return tell(shell, story, before, after, **fields, **_stated(present, hearing, asleep, parts, duration))


@topic.command("revise")
def revise(
    shell: Shell,
    story: StoryKey,
    event: EventId,
    text: Annotated[str | None, typer.Argument(metavar="TEXT", help=_TEXT)] = None,
    present: Present = None,
    hearing: Hearing = None,
    asleep: Asleep = None,
    parts: Parts = None,
    duration: Duration = None,
    infer: Annotated[
        list[str] | None, typer.Option(metavar="FIELDS", help=f"Hand back to inference: {', '.join(_INFERABLE)}.")
    ] = None,
) -> Report:
    """Change an event's text, or state something about it."""
    stated, inferred = _stated(present, hearing, asleep, parts, duration), listed(infer) or []
    for name in inferred:
        if name not in _INFERABLE:
            raise InvalidInputError(f"--infer takes {', '.join(_INFERABLE)}, not {name[:40]!r}.")
        if name in stated:
            raise InvalidInputError(f"Give --{name} or --infer {name}, not both.")
    wanted = changes(inferred, text=text and text_or_input(text), **stated, **dict.fromkeys(inferred, ""))
    revised = shell.library.story(story).revise(event, **wanted)
    return Report(revised, script([revised.event]), revised.warnings)


@topic.command("correct")
def correct(
    shell: Shell,
    story: StoryKey,
    first: EventId,
    last: Annotated[str | None, typer.Argument(metavar="LAST", help="The last event of the range.")] = None,
    present: Present = None,
    add: Annotated[list[str] | None, typer.Option(metavar="NAMES", help="Who was there as well.")] = None,
    remove: Annotated[list[str] | None, typer.Option(metavar="NAMES", help="Who was not there.")] = None,
) -> Report:
    """State who was at an event, or a range of them."""
    wanted = changes(present=listed(present), add=listed(add), remove=listed(remove))
    corrected = shell.library.story(story).correct(first, last, **wanted)
    return Report(corrected, script(corrected), corrected.warnings)


@topic.command("place")
def place(
    shell: Shell,
    story: StoryKey,
    first: Annotated[str | None, typer.Argument(metavar="FIRST", help="The first event of the range.")] = None,
    last: Annotated[str | None, typer.Argument(metavar="LAST", help="Its last. If left out, the story's.")] = None,
) -> Report:
    """Have the model place people where the rules were unsure.

    With no range, it reads the latest 40 passages. Presence that was given is never touched. This can be undone.
    """
    placed = shell.library.story(story).place(first, last)
    return Report(placed, script(placed) if placed else "Nobody was placed differently.", placed.warnings)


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
