"""Rewriting a passage. The receipt and the result are files, which are all that is kept between the steps."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from storyken import limits
from storyken.cli.commands import voices
from storyken.cli.parameters import EventId, StoryKey
from storyken.cli.report import Report, Table, counted
from storyken.cli.saving import Force, check_output, deliver
from storyken.cli.script import script
from storyken.cli.shell import Shell
from storyken.cli.streams import text_or_input
from storyken.cli.topic import Topic
from storyken.errors import InvalidInputError

if TYPE_CHECKING:
    from storyken.library.rewrites.outcome import Rewrite
    from storyken.story.rewrite import RewriteReceipt

topic = Topic(voices.topic.panel, "rewrite", "See what a model would be told, approve it, and rewrite a passage.")
TOPICS = [voices.topic, topic]

ReceiptFile = Annotated[Path, typer.Argument(metavar="RECEIPT", help="The receipt's file.", readable=False)]
_MARKS = {"kept": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}


@topic.command("prepare")
def prepare(
    shell: Shell,
    story: StoryKey,
    event: EventId,
    instruction: Annotated[
        str, typer.Argument(metavar="INSTRUCTION", help="What to change, or - to read it from standard input.")
    ],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Save the receipt, to edit and approve.")
    ] = None,
    force: Force = False,
    expand: Annotated[bool, typer.Option("--expand", help="Write it at greater length.")] = False,
    viewpoint: Annotated[
        str | None, typer.Option(metavar="NAME", help="For narration: whose context to use, or narrator.")
    ] = None,
    max_tokens: Annotated[int | None, typer.Option(metavar="N", help="The longest answer.")] = None,
) -> Report:
    """Show what a rewrite would preserve, forbid, hide and send. It makes no request."""
    receipt = shell.library.story(story).rewrites.prepare(
        event,
        text_or_input(instruction),
        mode="expand" if expand else "rewrite",
        viewpoint=viewpoint,
        max_tokens=max_tokens,
    )
    return _saved(Report(receipt, _receipt(receipt), receipt.warnings), output, force)


@topic.command("edit")
def edit(shell: Shell, story: StoryKey, file: ReceiptFile) -> Report:
    """Check your edits to a receipt's file, and show the prompt that they make."""
    receipt = shell.library.story(story).rewrites.edit(_read(file))
    return _saved(Report(receipt, _receipt(receipt), receipt.warnings), file, True)


@topic.command("approve")
def approve(shell: Shell, story: StoryKey, file: ReceiptFile) -> Report:
    """Approve a receipt's file, with any edits, and show the prompt that will be sent."""
    receipt = shell.library.story(story).rewrites.approve(_read(file))
    return _saved(Report(receipt, _receipt(receipt), receipt.warnings), file, True)


@topic.command("generate")
def generate(
    shell: Shell,
    story: StoryKey,
    file: ReceiptFile,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Save the result here, to accept.")],
    force: Force = False,
    judge: Annotated[bool, typer.Option("--judge", help="Have the auditor's model read the result too.")] = False,
) -> Report:
    """Send an approved prompt, and show the result as a diff, with its audit.

    The story is not changed. The exit status is 1 if the result has an error, or has lost something to be preserved.
    """
    check_output(output, force)
    result = shell.library.story(story).rewrites.generate(_read(file), judge=judge)
    return _saved(Report(result, _result(result), result.warnings, failed=not result.ok), output, force)


@topic.command("accept")
def accept(
    shell: Shell,
    story: StoryKey,
    file: Annotated[Path, typer.Argument(metavar="RESULT", help="The file that `generate` wrote.", readable=False)],
    fixed: Annotated[bool, typer.Option("--fixed", help="Take the text less its errors.")] = False,
) -> Report:
    """Put a rewrite in its passage's place. This can be undone."""
    result = _read(file)
    revised = shell.library.story(story).rewrites.accept(result, result.get("fixed", "") if fixed else None)
    return Report(revised, script([revised.event]), revised.warnings)


def _read(file: Path) -> dict[str, Any]:
    try:
        with file.open("rb") as opened:
            value = json.loads(opened.read(limits.REQUEST_BYTES))
    except OSError as error:
        raise InvalidInputError(f"Cannot read {file}: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise InvalidInputError(f"{file} is not valid JSON: {error}.") from None
    if not isinstance(value, dict):
        raise InvalidInputError(f"{file} must hold a JSON object.")
    return value


def _saved(report: Report, file: Path | None, force: bool) -> Report:
    from pydantic_core import to_json

    if file is not None:
        deliver(to_json(report.data, indent=2) + b"\n", file.absolute(), force)
    return report


def _receipt(receipt: "RewriteReceipt") -> Iterator[str | Table]:
    kept, state = receipt.preserve, receipt.state
    missed = [f"{counted(receipt.passages_missed, 'passage')} not perceived"] * bool(receipt.passages_missed)
    forbidden, hidden = (
        [f"{s.text} ({s.why})" if s.why else s.text for s in each] for each in (receipt.forbidden, receipt.hidden)
    )
    yield Table.of(
        {
            "Viewpoint": receipt.viewpoint,
            "State": state and "\n".join([state.title or state.id, *state.warnings]),
            "Point of view": kept.point_of_view,
            "Facts": "\n".join(kept.facts),
            "Motifs": "\n".join(kept.motifs),
            "Voice": "\n".join(kept.voice),
            "Forbidden": "\n".join(forbidden),
            "Hidden": "\n".join([*hidden, *missed]),
            "Approved": "yes" if receipt.approval else "no",
        }
    )
    if receipt.prompt:
        yield f"\n[system]\n{receipt.prompt.system}\n\n[user]\n{receipt.prompt.user}"


def _result(result: "Rewrite") -> Iterator[str | Table]:
    yield "".join(_MARKS[piece.change].format(piece.text) for piece in result.diff)
    yield ""
    rows = [(f"{f.type} ({f.severity})", f"{f.quote}\n{f.why}") for f in result.findings]
    rows += [*(("missing", line) for line in result.missing), *(("voice", line) for line in result.voice)]
    yield Table(("Finding", "What"), rows, "Nothing was found.")
    if result.fixed != result.text:
        yield f"Fixed: {result.fixed}" if result.fixed else "Nothing is left of it once its errors are taken out."
