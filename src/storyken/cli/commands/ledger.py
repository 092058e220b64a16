"""The ledger's validation, and plain questions about a story."""

from typing import Annotated

import typer

from storyken import limits
from storyken.cli.commands import claims, relations, states
from storyken.cli.parameters import AsOf, Person, StoryKey, listed
from storyken.cli.report import Report, Table, glimpse
from storyken.cli.shell import Shell
from storyken.cli.topic import Topic
from storyken.errors import InvalidInputError

topic = Topic(claims.PANEL, "ledger", "Validate the ledger, and ask plain questions about the story.")
TOPICS = [claims.topic, states.topic, relations.topic, topic]

Event = Annotated[str | None, typer.Option(metavar="EVENT", help="An event, which is left out.")]
Chapter = Annotated[int | None, typer.Option(metavar="N", help="A chapter, which is left out.")]


def _bound(side: str, event: str | None, chapter: int | None) -> int | str | None:
    if event is not None and chapter is not None:
        raise InvalidInputError(f"Give --{side} or --{side}-chapter, not both.")
    return chapter if event is None else event


@topic.command("validate")
def validate(shell: Shell, story: StoryKey) -> Report:
    """Find leaked secrets, states that know too much, and claims that contradict.

    The exit status is 1 if any problem is an error.
    """
    result = shell.library.story(story).ledger.validate()
    rows = [
        (
            f"{p.type} ({p.severity})",
            p.id,
            p.event,
            p.quote,
            "\n".join([p.why, *(f"{e.kind} {e.id}: {e.text}" for e in p.evidence)]),
        )
        for p in result.problems
    ]
    view = Table(("Problem", "Of", "Event", "Words", "Why"), rows, "Nothing was found.")
    return Report(result, view, result.warnings, failed=not result.ok)


@topic.command("scenes")
def scenes(
    shell: Shell,
    story: StoryKey,
    people: Annotated[list[str], typer.Argument(metavar="CHARACTER...", help="All who must be there.")],
    before: Event = None,
    after: Event = None,
    before_chapter: Chapter = None,
    after_chapter: Chapter = None,
) -> Report:
    """List the scenes in which some people are all present."""
    bounds = {"before": _bound("before", before, before_chapter), "after": _bound("after", after, after_chapter)}
    found = shell.library.story(story).ledger.scenes(listed(people) or [], **bounds)
    rows = [(scene.chapter, glimpse(scene.title), scene.first, scene.last, scene.passages) for scene in found]
    return Report({"scenes": found}, Table(("Chapter", "Scene", "From", "To", "Passages"), rows, "There are none."))


@topic.command("irony")
def irony(
    shell: Shell,
    story: StoryKey,
    character: Person,
    limit: Annotated[int, typer.Option(metavar="N", help="The most passages to give.")] = limits.DEFAULT_MISSED,
    as_of: AsOf = None,
) -> Report:
    """List what the reader knows and a character does not."""
    found = shell.library.story(story).ledger.irony(character, as_of=as_of, limit=limit)
    rows = [(p.event, "part" if p.perceived else "all", p.speaker, glimpse(p.text)) for p in found.passages]
    view: list[str | Table] = [
        claims.table(found.claims, f"The reader holds no claim that {found.character} lacks."),
        f"\nPassages missed in whole or in part: {found.missed:,}",
        Table(("Event", "Missed", "Speaker", "Text"), rows),
    ]
    return Report(found, view)


@topic.command("quiet")
def quiet(
    shell: Shell,
    story: StoryKey,
    passages: Annotated[int, typer.Option(metavar="N", help="How long a silence counts.")] = limits.DEFAULT_QUIET,
    as_of: AsOf = None,
) -> Report:
    """List the setups and motifs that have gone quiet."""
    found = shell.library.story(story).ledger.quiet(passages, as_of=as_of)
    rows = [(thread.claim, thread.kind, thread.last_touched, thread.passages, thread.text) for thread in found]
    return Report({"quiet": found}, Table(("Claim", "Kind", "Last touched", "Quiet for", "Text"), rows, "None has."))
