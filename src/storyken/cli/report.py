"""What a command has to say, for programs and for people."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

_GLIMPSE_CHARACTERS = 60


class Table(NamedTuple):
    """Rows of plain text. With no `columns` it has no header, and `empty` stands in for a table with no rows."""

    columns: Sequence[str]
    rows: Iterable[Sequence[object]]
    empty: str = ""

    @classmethod
    def of(cls, fields: Mapping[str, object]) -> "Table":
        """A row for each field that has a value."""
        return cls((), [(label, value) for label, value in fields.items() if value])


class Report(NamedTuple):
    """`data` is printed under `--json`, and otherwise `view` is. Strings in a view are lines, and are never wrapped."""

    data: object
    view: str | Table | Iterable[str | Table]
    warnings: Sequence[str] = ()
    failed: bool = False  # it is shown all the same, and the exit status is 1


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def glimpse(text: str) -> str:
    """The start of a text, on one line."""
    text = " ".join(text.split())
    return text if len(text) <= _GLIMPSE_CHARACTERS else f"{text[: _GLIMPSE_CHARACTERS - 1]}…"


def local_time(stored: str) -> str:
    return f"{datetime.fromisoformat(stored).astimezone():%Y-%m-%d %H:%M}"
