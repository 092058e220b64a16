"""The notes in a folder or a zip, as bytes. Sizes are checked before any note is read."""

import unicodedata
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from storyken import limits
from storyken.errors import InvalidInputError, TooLargeError
from storyken.formats import files

SUFFIXES = (".md", ".markdown")
_MAC_LITTER = "__MACOSX"
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1


@dataclass(frozen=True)
class Source:
    notes: dict[str, bytes]  # by path, with forward slashes
    wrapper: str = ""  # the one folder that holds all of a zip
    links: list[str] = field(default_factory=list)  # which were not followed


def plain_path(path: str) -> str:
    """macOS takes accents apart, and elsewhere a name need not be valid Unicode."""
    return unicodedata.normalize("NFC", path.encode(errors="replace").decode())


def read(given: Path | bytes) -> Source:
    if isinstance(given, bytes):
        return _unzipped(given)
    return _folder(given.resolve()) if given.is_dir() else _unzipped(files.read_file(given)[1])


def _folder(folder: Path) -> Source:
    found, links = {}, []
    for count, (path, size) in enumerate(files.walk(folder), 1):
        name = path.relative_to(folder).as_posix()
        if size is None:
            links.append(plain_path(name))
        elif _is_note(name) and path.is_file():
            found[name] = size
        _check_counts(count, len(found))
    _check_sizes(found.items())
    return Source({name: files.read_file(folder / name)[1] for name in found}, links=sorted(links))


def _unzipped(data: bytes) -> Source:
    files.check_size(len(data), "The zip")
    # Opening a zip reads its whole directory, so its entries are counted by their signature first.
    _check_counts(data.count(b"PK\1\2"), 0)
    try:
        with ZipFile(BytesIO(data)) as archive:
            shown = {name: item for item in archive.infolist() if not _is_hidden(name := _name(item))}
            found = {name: item for name, item in shown.items() if _is_note(name)}
            _check_counts(0, len(found))
            _check_sizes((name, item.file_size) for name, item in found.items())
            links = sorted(name for name, item in found.items() if item.external_attr >> 28 == 0o12)
            for name in links:
                del found[name]
            notes = {name: _unpacked(archive, item) for name, item in found.items()}
    except InvalidInputError:
        raise
    except (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError):
        raise InvalidInputError("This is not a zip, or it is damaged. A vault is a folder, or a zip of one.") from None
    tops = {name.partition("/")[0] if "/" in name else "" for name in notes}
    return Source(notes, tops.pop() if len(tops) == 1 else "", links)


def _name(item: ZipInfo) -> str:
    name = item.filename
    if not item.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 and does not say so
            name = name.encode("cp437").decode()
    return "/".join(step for step in name.replace("\\", "/").lstrip("/").split("/") if step != ".")


def _unpacked(archive: ZipFile, item: ZipInfo) -> bytes:
    # The other methods cannot be stopped at the size that the entry claims.
    if item.flag_bits & _ENCRYPTED or item.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise InvalidInputError("The zip has a password or an unusual compression. Unpack it, and import the folder.")
    with archive.open(item) as file:
        return file.read(item.file_size + 1)


def _is_hidden(name: str) -> bool:
    return any(step.startswith(".") or step == _MAC_LITTER for step in name.split("/"))


def _is_note(name: str) -> bool:
    return name.lower().endswith(SUFFIXES) and not _is_hidden(name)


def _check_counts(entries: int, notes: int) -> None:
    for count, most, what in ((entries, limits.VAULT_FILES, "files"), (notes, limits.VAULT_NOTES, "notes")):
        if count > most:
            raise TooLargeError(f"A vault may hold {most:,} {what}. Split it into parts.")


def _check_sizes(sizes: Iterable[tuple[str, int]]) -> None:
    total = 0
    for name, size in sizes:
        if size > limits.NOTE_BYTES:
            raise TooLargeError(f"{plain_path(name)} is past the limit of {limits.NOTE_BYTES // 2**20} MB for a note.")
        if (total := total + size) > limits.VAULT_BYTES:
            raise TooLargeError(f"A vault's notes may come to {limits.VAULT_BYTES // 2**20} MB. Split it into parts.")
