"""One note, taken apart, and the warnings about a vault's notes."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from storyken.errors import ConflictError, InvalidInputError, NotFoundError
from storyken.formats import files
from storyken.formats.vault import front_matter, markup
from storyken.formats.vault.front_matter import Value
from storyken.formats.vault.sources import plain_path

_NAMED = 5
_BLANK = b" \t\r\n\0\xef\xbb\xbf\xff\xfe"  # with byte order marks, and as UTF-16


class Warnings:
    """Each thing is said once, with the first few notes that it is true of."""

    def __init__(self) -> None:
        self._about: dict[str, dict[str, None]] = {}

    def add(self, what: str, name: str) -> None:
        self._about.setdefault(what, {})[name] = None

    def said(self) -> list[str]:
        return [f"{what}: {listed(names)}." for what, names in self._about.items()]


def listed(names: Iterable[str]) -> str:
    names = list(names)
    return ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else "")


@contextmanager
def blaming(path: str) -> Iterator[None]:
    """Put the note's name before any error."""
    try:
        yield
    except (InvalidInputError, NotFoundError, ConflictError) as error:
        kind = InvalidInputError if isinstance(error, NotFoundError) else type(error)
        raise kind(f"{plain_path(path)}: {str(error).rstrip('.')}.") from None


@dataclass(frozen=True, eq=False)
class Note:
    file: str  # as the folder or the zip has it
    properties: dict[str, Value]
    text: str  # with no comments

    @property
    def path(self) -> str:
        return plain_path(self.file)

    @property
    def steps(self) -> list[str]:
        """Its folders, then its name."""
        return self.path.rpartition(".")[0].split("/")

    def raw(self, name: str) -> str | None:
        """A property that has one value. An unquoted `[[link]]` is a list in a list to YAML."""
        values = list(_flat(name, self.properties.get(name)))
        if len(values) > 1:
            raise InvalidInputError(f"`{name}` takes one value, not a list")
        return values[0] if values else None

    def one(self, name: str) -> str | None:
        return _worded(self.raw(name) or "") or None

    def many(self, name: str, apart: str = ",") -> list[str]:
        """A property that is a list, or one line with commas."""
        value = self.properties.get(name)
        items = re.split(apart, markup.uncommented(value)) if isinstance(value, str) else _flat(name, value)
        return list(filter(None, (_worded(item).strip() for item in items)))

    def people(self, name: str) -> list[str]:
        """A link stands for the person that it leads to, whatever it shows."""
        value = self.properties.get(name)
        items = markup.uncommented(value).split(",") if isinstance(value, str) else _flat(name, value)
        names = (markup.linked(item) or [markup.shown(item)] for item in map(markup.uncommented, items))
        return [person.strip() for found in names for person in found if person.strip()]


def parse(file: str, data: bytes, warnings: Warnings) -> Note:
    with blaming(file):
        text, guesses = files.decode(data) if data.strip(_BLANK) else ("", [])
        properties, body = front_matter.split(re.sub(r"\r\n?", "\n", text))
    note = Note(file, properties, markup.uncommented(body))
    for guess in guesses:
        warnings.add(guess.rstrip("."), note.path)
    if not markup.uncommented(f"{body}\n\0").endswith("\0"):
        warnings.add("A comment is never closed, so it hides the rest of the note", note.path)
    return note


def _worded(value: str) -> str:
    return markup.shown(markup.uncommented(value))


def _flat(name: str, value: Value) -> Iterator[str]:
    if isinstance(value, dict):
        raise InvalidInputError(f"`{name}` must be text. Put it in quotes")
    if isinstance(value, list):
        for item in value:
            yield from _flat(name, item)
    elif value:
        yield value
