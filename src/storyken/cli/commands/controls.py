"""Comings and goings, time, and the author's say over who knows what. Each adds one event."""

from typing import Annotated

import typer

from storyken.cli.commands.events import After, Before, Duration, tell
from storyken.cli.parameters import OwnId, StoryKey, listed
from storyken.cli.report import Report
from storyken.cli.shell import Shell
from storyken.cli.streams import text_or_input
from storyken.cli.topic import Topic

_PANEL = "Direct a story"

topic = Topic(_PANEL)
groups = Topic(_PANEL, "group", "Have characters join or quit a group.")

People = Annotated[str, typer.Argument(metavar="NAMES", help="One character, or several with commas.")]
Sleepers = Annotated[str | None, typer.Argument(metavar="NAMES", help="Who sleeps, with commas. If left out, all.")]
Audience = Annotated[str, typer.Argument(metavar="WHO", help='Characters, or a group as "#Name", with commas.')]
EntryKey = Annotated[str | None, typer.Option("--entry", metavar="ENTRY", help="An entry's id or title.")]
Events = Annotated[list[str] | None, typer.Option("--event", metavar="EVENTS", help="The ids of earlier events.")]


@topic.command("enter")
def enter(
    shell: Shell,
    story: StoryKey,
    who: People,
    note: Annotated[str, typer.Argument(metavar="NOTE", help="An arrival note, which only they get.")] = "",
    before: Before = None,
    after: After = None,
    id: OwnId = None,
) -> Report:
    """Bring characters into the scene."""
    return tell(shell, story, before, after, id=id, kind="enter", who=listed([who]), text=text_or_input(note))


@topic.command("leave")
def leave(
    shell: Shell, story: StoryKey, who: People, before: Before = None, after: After = None, id: OwnId = None
) -> Report:
    """Take characters out of the scene."""
    return tell(shell, story, before, after, id=id, kind="leave", who=listed([who]))


@topic.command("time")
def time(
    shell: Shell,
    story: StoryKey,
    text: Annotated[str, typer.Argument(metavar="TEXT", help='Such as "Two days later".')] = "",
    duration: Duration = None,
    before: Before = None,
    after: After = None,
    id: OwnId = None,
) -> Report:
    """Move the story's clock."""
    return tell(shell, story, before, after, id=id, kind="time", text=text_or_input(text), duration=duration)


@topic.command("sleep")
def sleep(
    shell: Shell, story: StoryKey, who: Sleepers = None, before: Before = None, after: After = None, id: OwnId = None
) -> Report:
    """Mark that characters sleep, which ends their chapter.

    It only adds the event. `storyken mind sleep` also waits for the work that follows.
    """
    return tell(shell, story, before, after, id=id, kind="sleep", who=None if who is None else listed([who]))


@topic.command("disclose")
def disclose(
    shell: Shell,
    story: StoryKey,
    who: Audience,
    text: Annotated[str, typer.Argument(metavar="TEXT", help="What they come to know, unless it is an entry.")] = "",
    entry: EntryKey = None,
    teller: Annotated[str | None, typer.Option("--from", metavar="NAME", help="Who told them.")] = None,
    before: Before = None,
    after: After = None,
    id: OwnId = None,
) -> Report:
    """Give characters some text, or an entry as it now reads."""
    told = {"text": text_or_input(text), "entry": entry, "speaker": teller}
    return tell(shell, story, before, after, id=id, kind="disclose", who=listed([who]), **told)


def _rule(kind: str, help: str) -> None:
    def rule(
        shell: Shell,
        story: StoryKey,
        who: Audience,
        entry: EntryKey = None,
        events: Events = None,
        before: Before = None,
        after: After = None,
        id: OwnId = None,
    ) -> Report:
        return tell(
            shell, story, before, after, id=id, kind=kind, who=listed([who]), entry=entry, events=listed(events)
        )

    rule.__doc__ = f"{help}\n\nIt overrides presence and `--known-by`, and the later rule wins."
    topic.command(kind.replace("_", "-"))(rule)


_rule("learn", "Let characters know an entry or some events.")
_rule("never_learn", "Keep an entry or some events from characters.")


@topic.command("forget")
def forget(
    shell: Shell,
    story: StoryKey,
    who: Audience,
    events: Annotated[list[str], typer.Argument(metavar="EVENTS", help="The ids of the events that they forget.")],
    before: Before = None,
    after: After = None,
    id: OwnId = None,
) -> Report:
    """Have characters forget events, from here on."""
    return tell(shell, story, before, after, id=id, kind="forget", who=listed([who]), events=listed(events))


def _membership(kind: str, help: str) -> None:
    def change(
        shell: Shell,
        story: StoryKey,
        who: People,
        group: Annotated[str, typer.Argument(metavar="GROUP", help="The group's name.")],
        before: Before = None,
        after: After = None,
        id: OwnId = None,
    ) -> Report:
        return tell(shell, story, before, after, id=id, kind=kind, who=listed([who]), group=group)

    change.__doc__ = help
    groups.command(kind)(change)


_membership("join", "Put characters in a group, from here on.")
_membership("quit", "Take characters out of a group, from here on.")
