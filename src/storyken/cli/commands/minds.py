"""What is on a character's mind, and having them learn or sleep now."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from storyken.cli.commands import work
from storyken.cli.commands.asking import Viewer
from storyken.cli.commands.controls import Sleepers
from storyken.cli.parameters import AsOf, StoryKey, listed
from storyken.cli.report import Report, Table
from storyken.cli.script import script
from storyken.cli.shell import Shell
from storyken.cli.topic import Topic

if TYPE_CHECKING:
    from storyken import MindInfo

topic = Topic(work.PANEL, "mind", "Show a mind, and have characters learn or sleep now.")


def described(mind: "MindInfo") -> Report:
    return Report(mind, _sections(mind))


def _sections(mind: "MindInfo") -> Iterator[str | Table]:
    feelings = (f"{each.person} (trust {each.trust:+.2f}): {each.feeling.body}" for each in mind.relationships)
    yield Table.of(
        {
            "Character": mind.character,
            "Personality": mind.personality,
            "Mood": mind.mood and mind.mood.body,
            "Plans": "\n".join(plan.body for plan in mind.plans),
            "Facts": "\n".join(fact.body for fact in mind.facts),
            "People": "\n".join(feelings),
            "Memories": f"{mind.memories:,}",
            "Story so far": mind.story_so_far,
            "Open threads": "\n".join(mind.threads),
        }
    )
    if mind.chapters:
        yield ""
        yield Table(
            ("Chapter", "From", "To", "Summary"), [(c.title, c.first, c.last, c.summary) for c in mind.chapters]
        )


@topic.command("show")
def show(shell: Shell, story: StoryKey, character: Viewer, as_of: AsOf = None) -> Report:
    """Show a character's personality, mood, plans, feelings and story so far."""
    return described(shell.library.story(story).minds.get(character, as_of=as_of))


@topic.command("learn")
def learn(
    shell: Shell,
    story: StoryKey,
    character: Annotated[str | None, typer.Argument(metavar="CHARACTER", help="Who. If left out, everyone.")] = None,
) -> Report:
    """Have the model write memories, up to the latest event."""
    with shell.progress("Learning") as progress:
        return work.described(shell.library.story(story).minds.learn(character, progress))


@topic.command("sleep")
def sleep(shell: Shell, story: StoryKey, who: Sleepers = None) -> Report:
    """Have characters sleep, and wait for the work that follows.

    Sleep ends their chapter, presses faded memories to a gist, and merges those that say the same.
    """
    found = shell.library.story(story)
    event = found.minds.sleep(None if who is None else listed([who]))
    with shell.progress("Sleeping") as progress:
        status = found.work.wait(progress)
    view = [*script([event]), *work.lines(status)]
    return Report({"event": event, "work": status}, view, failed=bool(status.failed))


@topic.command("rebuild")
def rebuild(shell: Shell, story: StoryKey) -> Report:
    """Learn the whole story again. This can be undone.

    What people wrote or edited is kept. If it is interrupted, `storyken mind learn` carries on from there.
    """
    with shell.progress("Learning") as progress:
        return work.described(shell.library.story(story).minds.rebuild(progress))
