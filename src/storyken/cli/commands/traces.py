"""What each turn was given, and what came of it."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from storyken import limits
from storyken.cli.commands import work
from storyken.cli.parameters import StoryKey, given
from storyken.cli.report import Report, Table, glimpse, local_time
from storyken.cli.shell import Shell
from storyken.cli.streams import harmless
from storyken.cli.topic import Topic
from storyken.errors import NotFoundError

if TYPE_CHECKING:
    from storyken import Trace

topic = Topic(work.PANEL, "trace", "See what each turn was given, and what came of it.")


@topic.command("list")
def list_traces(
    shell: Shell,
    story: StoryKey,
    character: Annotated[str | None, typer.Option(metavar="NAME", help="Only this character's turns.")] = None,
    interface: Annotated[str | None, typer.Option(metavar="KIND", help="game, reply, sync, proxy or context.")] = None,
    search: Annotated[str | None, typer.Option(metavar="WORDS", help="In the message, reply or error.")] = None,
    limit: Annotated[int, typer.Option(metavar="N", help="How many to list.")] = limits.DEFAULT_TRACES,
    before: Annotated[int | None, typer.Option(metavar="N", help="Go on from an earlier page.")] = None,
) -> Report:
    """List the latest turns, newest first."""
    wanted = given(character=character, interface=interface, search=search, before=before)
    page = shell.library.story(story).traces.list(limit, **wanted)
    rows = [
        (t.id, local_time(t.made), t.interface, t.character or "", glimpse(t.error or t.reply or t.message or ""))
        for t in page.traces
    ]
    more = [f"For older ones, add --before {page.next}."] if page.next else []
    return Report(page, [Table(("Id", "When", "Interface", "Character", "Turn"), rows, "No traces."), *more])


@topic.command("show")
def show(
    shell: Shell,
    story: StoryKey,
    key: Annotated[str, typer.Argument(metavar="ID", help="A trace's id, or with --event an event's.")],
    event: Annotated[bool, typer.Option("--event", help="Show the turn that wrote this event.")] = False,
    prompt: Annotated[bool, typer.Option("--prompt", help="Add the prompt.")] = False,
) -> Report:
    """Show one turn: its request, what was retrieved and why, and its reply."""
    traces = shell.library.story(story).traces
    if trace := traces.of_event(key) if event else traces.get(key):
        return Report(trace, _lines(trace, prompt))
    raise NotFoundError(f"The event {key!r} has no trace. No turn wrote it, or its trace is no longer kept.")


def _lines(trace: "Trace", prompt: bool) -> Iterator[str | Table]:
    yield Table.of(
        {
            "Trace": trace.id,
            "When": local_time(trace.made),
            "Interface": trace.interface,
            "Character": trace.character,
            "Model": trace.model,
            "Tokens": trace.output_tokens and f"{trace.input_tokens or 0:,} in, {trace.output_tokens:,} out",
            "Cost": trace.cost and f"${trace.cost:.4f}",
            "Time": ", ".join(f"{name} {seconds * 1000:,.0f} ms" for name, seconds in trace.timings.items()),
            "Actions": ", ".join(trace.actions),
            "Rejected": ", ".join(trace.rejected_actions),
            "Results": ", ".join(f"{result.name} {result.status}" for result in trace.results),
            "Cut short": ", ".join(trace.cut),
            "Error": trace.error,
        }
    )
    parts = {
        "Request": [f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in trace.request.items()],
        "Retrieved": [f"[{r.section}] {r.text}" + (f"  ({r.why})" if r.why else "") for r in trace.retrieved],
        "Kept out": [f"{reason.kind} {reason.id}: {reason.why}" for reason in trace.kept_out],
        "Prompt": [f"[{message.role}] {message.content}" for message in trace.prompt if prompt],
        "Draft": [trace.draft] if trace.draft else [],
        "Findings": [f"{finding.type}: {finding.quote}  ({finding.why})" for finding in trace.findings],
        "Reply": [trace.reply] if trace.reply else [],
        "Warnings": trace.warnings,
    }
    for title, texts in parts.items():
        if texts:
            yield f"\n{title}"
            yield from (harmless(f"  {text}").replace("\n", "\n    ") for text in texts)
