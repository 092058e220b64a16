"""Context, recall, who knows, and checking a draft."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from storyken import limits
from storyken.cli.parameters import AsOf, StoryKey
from storyken.cli.report import Report, Table, counted
from storyken.cli.shell import Shell
from storyken.cli.streams import text_or_input
from storyken.cli.topic import Topic

if TYPE_CHECKING:
    from storyken import Context, Recall
    from storyken.library.checking import Audit
    from storyken.library.results import Knowledge

topic = Topic("Ask a story")

Viewer = Annotated[str, typer.Argument(metavar="CHARACTER", help="A character, or reader, narrator or author.")]


@topic.command("context")
def context(
    shell: Shell,
    story: StoryKey,
    character: Viewer,
    message: Annotated[
        str, typer.Argument(metavar="MESSAGE", help="What is said to them, or - to read it from standard input.")
    ] = "",
    budget: Annotated[int, typer.Option(metavar="TOKENS", help="The most that the context may cost.")] = (
        limits.DEFAULT_BUDGET
    ),
    turns: Annotated[int, typer.Option(metavar="N", help="Recent turns to give in full.")] = limits.DEFAULT_TURNS,
    moments: Annotated[int, typer.Option(metavar="N", help="Older moments to recall.")] = limits.DEFAULT_MOMENTS,
    speaker: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who says the message, if not the player.")
    ] = None,
    as_of: AsOf = None,
    replacing: Annotated[str | None, typer.Option(metavar="EVENT", help="A reply that is being written again.")] = None,
    receipt: Annotated[
        bool, typer.Option("--receipt", help="Print what went in, what was kept out and why, in place of the text.")
    ] = False,
) -> Report:
    """Print what a character knows, ready for a prompt.

    The message steers what is recalled. It is not added to the story.
    """
    result = shell.library.story(story).context(
        character,
        text_or_input(message),
        budget,
        speaker=speaker,
        turns=turns,
        moments=moments,
        as_of=as_of,
        replacing=replacing,
    )
    return Report(result, _receipt(result) if receipt else result.text, result.warnings)


def _receipt(context: "Context") -> Iterator[str | Table]:
    receipt = context.receipt
    yield f"{context.character}: {context.tokens:,} of {context.budget:,} tokens, recalled by {receipt.method}."
    yield f"They missed {counted(receipt.passages_missed, 'passage')}."
    for heading, reasons in (("Included", receipt.included), ("Kept out", receipt.kept_out)):
        yield ""
        rows = [(reason.kind, reason.id, reason.tokens, reason.why) for reason in reasons]
        yield Table((heading, "Id", "Tokens", "Why"), rows, f"Nothing was {heading.lower()}.")


@topic.command("recall")
def recall(
    shell: Shell,
    story: StoryKey,
    character: Viewer,
    query: Annotated[
        str, typer.Argument(metavar="QUERY", help="A question or a passage, or - to read it from standard input.")
    ],
    limit: Annotated[int, typer.Option(metavar="N", help="The most passages to list.")] = limits.DEFAULT_HITS,
    as_of: AsOf = None,
) -> Report:
    """Search what a character remembers and witnessed, best match first."""
    result = shell.library.story(story).recall(character, text_or_input(query), limit, as_of=as_of)
    return Report(result, _hits(result), result.warnings)


def _hits(found: "Recall") -> Iterator[str | Table]:
    rows = []
    for hit in found:
        lead = (f"[{hit.when}] " if hit.when else "") + (f"{hit.speaker}: " if hit.speaker else "")
        lead = f"[memory {hit.memory}, {hit.strength}] {lead}" if hit.memory else lead
        rows.append((f"{hit.score:.2f}", ", ".join(hit.events), lead + hit.text))
    yield Table(("Score", "Event", "Passage"), rows, "No passage comes to mind.")
    if found.entries:
        yield ""
        yield Table(("Entry", "Why", "Text"), [(e.title or e.id, e.why, e.text) for e in found.entries])


@topic.command("who-knows")
def who_knows(
    shell: Shell,
    story: StoryKey,
    query: Annotated[
        str, typer.Argument(metavar="QUERY", help="A question or a statement, or - to read it from standard input.")
    ],
    as_of: AsOf = None,
) -> Report:
    """Say who knows a thing, since when, and how."""
    result = shell.library.story(story).who_knows(text_or_input(query), as_of=as_of)
    return Report(result, _knowers(result), result.warnings)


def _knowers(knowledge: "Knowledge") -> Iterator[str | Table]:
    rows = []
    for knower in knowledge.knowers:
        how = f"{knower.how} by {knower.told_by}" if knower.told_by else knower.how
        rows.append((knower.character, knower.since or "the start", how, "\n".join(q.text for q in knower.quotes)))
    yield Table(("Knows", "Since", "How", "Words"), rows, "Nobody knows.")
    if rows and knowledge.does_not_know:
        yield ""
        yield f"Does not know: {', '.join(knowledge.does_not_know)}"


@topic.command("check")
def check(
    shell: Shell,
    story: StoryKey,
    character: Annotated[
        str, typer.Argument(metavar="CHARACTER", help="Whose reply it is, or narrator for narration.")
    ],
    draft: Annotated[
        str, typer.Argument(metavar="DRAFT", help="The words to check, or - to read them from standard input.")
    ],
    as_of: AsOf = None,
    replacing: Annotated[str | None, typer.Option(metavar="EVENT", help="The event whose place it would take.")] = None,
    judge: Annotated[
        bool | None, typer.Option(help="Ask a model too. If left out, it is asked if there is one.")
    ] = None,
) -> Report:
    """Find what a draft gives away or gets wrong, and mend it.

    The draft is not added to the story. The exit status is 1 if it has an error, or if a check failed.
    """
    result = shell.library.story(story).check(
        text_or_input(draft), character, as_of=as_of, replacing=replacing, judge=judge
    )
    return Report(result, _findings(result), result.warnings, failed=not result.ok)


def _findings(audit: "Audit") -> Iterator[str | Table]:
    rows = [
        (
            f"{f.type} ({f.severity})",
            f.character,
            f.quote,
            "\n".join([f.why, *(f"{p.kind} {p.id}: {p.text}" for p in f.evidence)]),
        )
        for f in audit.findings
    ]
    yield Table(("Finding", "Speaker", "Words", "Why"), rows, "Nothing was found.")
    if any(finding.severity == "error" for finding in audit.findings):
        yield ""
        yield f"Fixed: {audit.fixed}" if audit.fixed else "Nothing is left of it once that is taken out."
    yield ""
    yield "Checks: " + ", ".join(f"{name} {outcome}" for name, outcome in audit.checks.items())
