"""Tables and progress bars, drawn by Rich. Users' text goes in as `Text`, so it is never read as markup."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress, table
from rich.console import Console, RenderableType
from rich.text import Text

from storyken.cli import streams
from storyken.cli.report import Table

_UNWRAPPED = 1_000_000


def console(width: int | None = None) -> Console:
    return Console(width=width, markup=False, emoji=False, highlight=False)


def plain(value: object, style: str = "") -> Text:
    return Text(streams.harmless("" if value is None else str(value)), style)


def draw(on: Console, *renderables: RenderableType) -> None:
    with on.capture() as captured:
        for renderable in renderables:
            on.print(renderable)
    streams.write_drawn("".join(f"{line.rstrip()}\n" for line in captured.get().splitlines()))


def draw_table(content: Table) -> None:
    """Fitted to a terminal. Anywhere else nothing is wrapped, so that `grep` sees whole rows."""
    grid = table.Table(box=None, pad_edge=False, show_header=bool(content.columns))
    rows = [list(map(plain, row)) for row in content.rows]
    if not rows:
        streams.write(f"{content.empty}\n" if content.empty else "")
        return
    for name in content.columns or [""] * len(rows[0]):
        grid.add_column(name, overflow="fold")
    for row in rows:
        grid.add_row(*row)
    draw(console(None if sys.stdout.isatty() else _UNWRAPPED), grid)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """It appears at the first report, so as not to draw over the bar of a model's download."""
    columns = (label, progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn())
    bar = progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task(label)

    def report(done: int, total: int) -> None:
        if bar.finished:  # each story is counted from nothing
            bar.reset(task)
        bar.update(task, completed=done, total=total)
        bar.start()

    try:
        yield report
    finally:
        bar.stop()
