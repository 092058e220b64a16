"""What the chat model has yet to do, what failed, and what it cost."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from storyken import limits
from storyken.cli.parameters import StoryKey
from storyken.cli.report import Report, Table, counted, local_time
from storyken.cli.shell import Shell
from storyken.cli.streams import harmless
from storyken.cli.topic import Topic

if TYPE_CHECKING:
    from storyken import Call, Cost, WorkStatus

PANEL = "Minds"

topic = Topic(PANEL, "work", "See, finish and retry the chat model's work, and see what it cost.")

_JOB = ("Character", "From", "To")


def described(status: "WorkStatus") -> Report:
    return Report(status, lines(status))


def lines(status: "WorkStatus") -> Iterator[str | Table]:
    if status.model is None:
        yield "No chat model is set up, so nothing is learned. Set STORYKEN_MODEL, then run `storyken doctor`."
    elif not (status.pending or status.failed):
        yield "No work is due."
    if status.pending:
        yield f"{counted(status.pending, 'job')} due. Run `storyken work wait`."
        yield Table(("Due", *_JOB), [(job.purpose, job.character, job.first, job.last) for job in status.next])
    if status.failed:
        yield f"{counted(len(status.failed), 'job')} failed. Run `storyken work retry`."
        rows = [(job.purpose, job.character, job.first, job.last, job.attempts, job.error) for job in status.failed]
        yield Table(("Failed", *_JOB, "Tries", "Error"), rows)


def priced(cost: "Cost") -> Report:
    return Report(cost, _prices(cost))


def _prices(cost: "Cost") -> Iterator[str | Table]:
    rows = []
    for spent in (*cost.purposes, cost.total) if cost.purposes else ():
        counts = (f"{n:,}" for n in (spent.calls, spent.failed, spent.input_tokens, spent.output_tokens))
        price = "?" if spent.unpriced and not spent.cost else f"${spent.cost:.4f}"
        rows.append((spent.purpose, *counts, f"{spent.seconds:.1f}", price, spent.kept, spent.dropped))
    columns = ("Purpose", "Calls", "Failed", "Tokens in", "Out", "Seconds", "Cost", "Kept", "Dropped")
    yield Table(columns, rows, "No calls have been made.")
    if cost.total.unpriced:
        yield f"The cost leaves out {counted(cost.total.unpriced, 'call')} with no known price."


@topic.command("status")
def status(shell: Shell, story: StoryKey) -> Report:
    """List the work that is due, and that failed."""
    return described(shell.library.story(story).work.status())


@topic.command("wait")
def wait(shell: Shell, story: StoryKey) -> Report:
    """Do the work that is due.

    The exit status is 1 if any work has failed.
    """
    with shell.progress("Working") as progress:
        left = shell.library.story(story).work.wait(progress)
    return Report(left, lines(left), failed=bool(left.failed))


@topic.command("retry")
def retry(shell: Shell, story: StoryKey) -> Report:
    """Try the failed work again, and do what is due.

    The exit status is 1 if any of it fails.
    """
    with shell.progress("Working") as progress:
        left = shell.library.story(story).work.retry(progress)
    return Report(left, lines(left), failed=bool(left.failed))


@topic.command("cost")
def cost(
    shell: Shell,
    story: Annotated[str | None, typer.Argument(metavar="STORY", help="A story's id or title.")] = None,
) -> Report:
    """Add up a story's model calls, by purpose.

    With no story, it adds up the calls that belong to none, such as the doctor's.
    """
    if story is None:
        spent = shell.library.cost()
        return Report(spent, ["Outside any story. For a story's calls, name it.", *_prices(spent)])
    return priced(shell.library.story(story).work.cost())


@topic.command("calls")
def calls(
    shell: Shell,
    story: StoryKey,
    limit: Annotated[int, typer.Option(metavar="N", help="How many of the latest to list.")] = limits.DEFAULT_CALLS,
    full: Annotated[bool, typer.Option("--full", help="Add each prompt and answer.")] = False,
) -> Report:
    """List the latest model calls, with errors and dropped writes."""
    made = shell.library.story(story).work.calls(limit)
    return Report({"calls": made}, [line for call in made for line in _call(call, full)] or "No calls have been made.")


def _call(call: "Call", full: bool) -> Iterator[str]:
    facts = [
        f"{call.purpose} for {call.character}" if call.character else call.purpose,
        call.model,
        f"{call.seconds:.1f} s",
        call.output_tokens is not None and f"{call.input_tokens or 0:,} tokens in, {call.output_tokens:,} out",
        call.cost is not None and f"${call.cost:.4f}",
        bool(call.kept or call.dropped) and f"{call.kept} kept, {call.dropped} dropped",
    ]
    yield "  ".join([local_time(call.made), *(fact for fact in facts if isinstance(fact, str))])
    notes = [("error", call.error), *(("dropped", drop) for drop in call.drops)]
    for label, text in notes + [("prompt", call.prompt), ("answer", call.answer)] * full:
        if text:
            yield harmless(f"  {label}: {text}").replace("\n", "\n    ")
