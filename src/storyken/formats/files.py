"""From a path to bytes, and from bytes to text."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path

import chardet

from storyken import limits
from storyken.errors import InvalidInputError, NotFoundError, TooLargeError

_NOT_TEXT = (
    "This is not a text file. Import reads exports, transcripts, JSON Lines, plain text, Markdown, DOCX, EPUB, "
    "SillyTavern's cards (JSON, PNG or CHARX), lorebooks and chats, and Talemate's scenes."
)


def check_size(size: int, what: str) -> None:
    if size > limits.FILE_BYTES:
        raise TooLargeError(f"{what} is past the limit of {limits.FILE_BYTES // 2**20} MB. Split it into parts.")


def read_file(given: str | PathLike[str]) -> tuple[str, bytes]:
    """A file's name, as messages should give it, and its content."""
    path = Path(given)
    if path.is_dir():
        raise InvalidInputError(f"{path} is a folder. Name the files in it.")
    try:
        check_size(path.stat().st_size, str(path))
        with path.open("rb") as file:
            return str(path), file.read(limits.FILE_BYTES + 1)  # a pipe has no size to check first
    except FileNotFoundError:
        raise NotFoundError(f"There is no file {path}.") from None
    except OSError as error:
        raise InvalidInputError(f"Cannot read {path}: {error.strerror}.") from None


def walk(folder: Path) -> Iterator[tuple[Path, int | None]]:
    """Everything in a folder that is not hidden, with a file's size. A link has none, and is not followed."""
    try:
        waiting = [folder.resolve()]
        while waiting:
            for path in waiting.pop().iterdir():
                if path.name.startswith("."):
                    continue
                is_folder = path.is_dir()
                # A junction on Windows is no symlink, and leads elsewhere all the same.
                if path.is_symlink() or not (path.resolve() == path if is_folder else path.is_file()):
                    yield path, None
                    continue
                waiting += [path] * is_folder
                yield path, 0 if is_folder else path.stat().st_size
    except OSError as error:
        raise InvalidInputError(f"Cannot read {error.filename}: {error.strerror}.") from None


def is_zip(data: bytes) -> bool:
    return data.startswith(b"PK\3\4")


def with_plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def decode(data: bytes) -> tuple[str, list[str]]:
    """The text, and a warning if its encoding had to be guessed."""
    check_size(len(data), "The file")
    encoding = chardet.detect(
        data,
        max_bytes=len(data) + 1,  # the first letter outside ASCII may come anywhere
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        compat_names=False,
        no_match_encoding=None,
    )["encoding"]
    if encoding is None:
        raise InvalidInputError(_NOT_TEXT)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise InvalidInputError(f"The file is damaged or cut short at byte {error.start:,}.") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InvalidInputError(f"Line {line} holds a NUL character, so this is damaged or is not a text file.")
    if not text or text.isspace():
        raise InvalidInputError("The file is empty.")
    certain = encoding == "ascii" or encoding.startswith("utf")
    return text, [] if certain else [f"The file was read as {encoding}. If letters look wrong, save it as UTF-8."]
