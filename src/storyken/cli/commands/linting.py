"""A whole book's continuity."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from storyken.cli.commands import files
from storyken.cli.report import Report, counted
from storyken.cli.shell import Shell
from storyken.cli.topic import Topic
from storyken.errors import NotFoundError

if TYPE_CHECKING:
    from storyken.library.linting import Lint

topic = Topic(files.topic.panel)
TOPICS = [topic]


@topic.command("lint")
def lint(
    shell: Shell,
    book: Annotated[
        str, typer.Argument(metavar="BOOK", help="A file, a folder of chapters, or a story's id or title.")
    ],
    year: Annotated[int | None, typer.Option(metavar="N", help="When it is set, to find anachronisms.")] = None,
    narrator: Annotated[
        str | None, typer.Option(metavar="NAME", help='Who says "I", if that is guessed wrong.')
    ] = None,
) -> Report:
    """Find continuity errors in a book or a story.

    Nothing in your library is added to or changed. The exit status is 1 if there is an error, and warnings leave it 0.
    """
    from storyken.library.linting import lint_as, lint_file

    with shell.progress("Linting") as progress:
        if os.path.lexists(book):
            result = lint_file(book, year=year, narrator=narrator, progress=progress)
        else:
            try:
                story = shell.library.story(book)
            except NotFoundError:
                raise NotFoundError(f"There is no file, folder or story called {book!r}.") from None
            result = lint_as(story, year=year, narrator=narrator, progress=progress)
    return Report(result, _lines(result), result.warnings, failed=not result.ok)


def _lines(result: "Lint") -> Iterator[str]:
    for f in result.findings:
        yield f"{_place(f.file, f.line, 'event', f.event) if f.event else 'ledger'}: {f.severity}: {f.type}: {f.why}"
        if f.quote:
            yield f"    {' '.join(f.quote.split())}"
        yield from (f"    see {_place(e.file, e.line, e.kind, e.id)}: {' '.join(e.text.split())}" for e in f.evidence)
        yield ""
    errors = sum(finding.severity == "error" for finding in result.findings)
    warnings = counted(len(result.findings) - errors, "warning")
    yield f"{counted(errors, 'error')} and {warnings} in {counted(result.passages, 'passage')}."


def _place(file: str | None, line: int | None, kind: str, key: str | None) -> str:
    return f"{file}:{line}" if file else f"{kind} {key or ''}".strip()
