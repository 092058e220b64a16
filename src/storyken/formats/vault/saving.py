"""Puts notes into a folder. It keeps a list there of what it wrote, and replaces or deletes nothing else."""

import json
import secrets
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

from storyken.errors import ConflictError, InvalidInputError, NotFoundError
from storyken.formats import files
from storyken.formats.vault import notes, sources
from storyken.formats.vault.merging import Holdings, Merger
from storyken.formats.vault.reading import Reader
from storyken.formats.vault.writing import Namer, Page
from storyken.story.fields import Model, checked
from storyken.story.memory import Memory

_LIST = ".storyken-notes.json"


class _Written(Model):
    digest: str
    source: str  # the story or the world
    character: str
    memory: str


def save(folder: Path, pages: Sequence[Page], holdings: Holdings, source: str, people: Collection[str]) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _save(folder.resolve(), pages, holdings, source, people)
    except OSError as error:
        raise InvalidInputError(f"Cannot write {error.filename or folder}: {error.strerror}.") from None


def _save(folder: Path, pages: Sequence[Page], holdings: Holdings, source: str, people: Collection[str]) -> None:
    there = sources.read(folder).notes
    ours = {name: w for name, w in _listed(folder).items() if name in there and _digest(there[name]) == w.digest}
    theirs = _by_hand({name: data for name, data in there.items() if name not in ours}, holdings)
    if changed := [path for page in pages if (path := theirs.get(page.memory))]:
        raise ConflictError(
            f"These notes were written or changed by hand, and differ from their memories: {notes.listed(changed)}. "
            "Import the vault, move them away, or export to another folder."
        )
    pages = [page for page in pages if page.memory not in theirs]
    parents = [folder / name for name in {page.folder for page in pages}]
    for parent in parents:
        if parent.resolve() != parent or parent.is_file():
            raise ConflictError(f"{parent} is a link or a file, and not a folder. Export to another folder.")
    places = {written.memory: name for name, written in ours.items()}
    namer = Namer(f"{parent.name}/{path.name}" for parent in parents if parent.is_dir() for path in parent.iterdir())
    wanted = {page.memory for page in pages}
    try:
        for page in pages:
            name = places.get(page.memory) or namer.free(f"{page.folder}/{page.name}", ".md")
            if name not in ours:
                (folder / page.folder).mkdir(exist_ok=True)
                with (folder / name).open("xb") as file:
                    file.write(page.data)
            elif there[name] != page.data:
                _replace(folder / name, page.data)
            ours[name] = _Written(
                digest=_digest(page.data), source=source, character=page.character, memory=page.memory
            )
        for name, written in list(ours.items()):
            gone = written.character in people or written.character not in holdings.setting.characters
            if written.source == source and gone and written.memory not in wanted:
                (folder / name).unlink()
                del ours[name]
    finally:
        _replace(folder / _LIST, json.dumps({name: written.model_dump() for name, written in ours.items()}).encode())


def _by_hand(there: Mapping[str, bytes], holdings: Holdings) -> dict[str, str | None]:
    """The memories that people's notes stand for, each with the note's path if it says something else."""
    found: dict[str, str | None] = {}
    warnings, parsed = notes.Warnings(), []
    for name, data in there.items():
        with suppress(InvalidInputError):
            note = notes.parse(name, data, warnings)
            parsed.append(note)
            found[note.raw("id") or ""] = note.path
    # A vault that cannot be imported can still be written into, and then notes are known by their ids alone.
    with suppress(InvalidInputError, ConflictError):
        items = list(Reader(holdings.setting, None, "", warnings).items(parsed))
        for note, old, new in Merger(holdings, warnings).outcomes(items):
            if isinstance(new, Memory):
                found[new.id] = None if new is old else note.path
    return found


def _listed(folder: Path) -> dict[str, _Written]:
    try:
        listed: dict[str, _Written] = checked(dict[str, _Written], json.loads(files.read_file(folder / _LIST)[1]), "")
    except NotFoundError:
        return {}
    except (ValueError, RecursionError):
        raise ConflictError(f"{folder / _LIST} is damaged. Delete it, or export to another folder.") from None
    return listed


def _replace(path: Path, data: bytes) -> None:
    draft = path.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _digest(data: bytes) -> str:
    return blake2b(data, digest_size=16).hexdigest()
