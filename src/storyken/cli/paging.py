"""Long lists, a page at a time."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from storyken.cli.report import Report, Table

if TYPE_CHECKING:
    from storyken import Listing

Limit = Annotated[int | None, typer.Option(metavar="N", help="How many to show. 50 if left out.")]
Offset = Annotated[int | None, typer.Option(metavar="N", help="How many to pass over first.")]
Search = Annotated[str | None, typer.Option(metavar="WORDS", help="Show only what fits this.")]
Sought = Annotated[str, typer.Argument(metavar="WORDS", help="What to look for, by meaning and by words.")]


def paged(listing: "Listing[Any]", columns: Sequence[str], rows: Iterable[Sequence[object]], empty: str) -> Report:
    table = Table(columns, rows, f"There are only {listing.total:,}." if listing.total else empty)
    more = [f"There are {listing.total:,} in all. For more, add --offset {listing.next}."] if listing.next else []
    return Report(listing, [table, *more], listing.warnings)
