"""Standard input and output, whatever they are attached to."""

import io
import json
import os
import re
import sys

from storyken import limits
from storyken.errors import InvalidInputError, TooLargeError

# Control characters, and the marks that make a terminal reorder text.
_HARMFUL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MOST_BYTES = limits.TEXT_CHARACTERS * 4  # of UTF-8


class CannotWriteError(Exception):
    """Standard output failed, so no reply can go there, not even an error in JSON."""


def prepare() -> None:
    """Pipes and files get UTF-8 in any locale. A terminal gets what it can show."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            if stream.isatty():
                stream.reconfigure(errors="replace")
            else:
                stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")


def harmless(text: str) -> str:
    """Spell out what would drive a terminal, as in `\\x1b`."""
    return _HARMFUL.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def write(text: str) -> None:
    """Write to standard output: exactly, unless that is a terminal."""
    write_drawn(harmless(text) if sys.stdout.isatty() else text)


def write_drawn(text: str) -> None:
    """Write text whose only control characters are our own."""
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except BrokenPipeError as error:
        # Typer would turn the error itself into an exit of its own.
        raise BrokenPipeError from error
    except OSError as error:
        raise CannotWriteError(f"Cannot write the output: {error.strerror}.") from None


def write_json(value: object) -> None:
    """One line of ASCII, which is the same JSON in every encoding and cannot drive a terminal."""
    from pydantic_core import to_jsonable_python

    write(json.dumps(value, default=to_jsonable_python) + "\n")


def tell(label: str, message: str) -> None:
    print(f"{label}: {harmless(' '.join(message.splitlines()))}", file=sys.stderr, flush=True)


def abandon() -> None:
    """Python flushes standard output as it exits, and would report the same failure again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def text_or_input(text: str) -> str:
    """The text itself, or for "-" whatever is on standard input."""
    return _decoded(sys.stdin.buffer.read(_MOST_BYTES + 1)) if text == "-" else text


def read_line() -> str | None:
    """The next line of standard input, or None at its end."""
    data = rest = sys.stdin.buffer.readline(_MOST_BYTES + 1) if sys.stdin else b""
    while len(rest) > _MOST_BYTES and not rest.endswith(b"\n"):  # the rest of a refused line is not a line
        rest = sys.stdin.buffer.readline(_MOST_BYTES + 1)
    return _decoded(data) if data else None


def _decoded(data: bytes) -> str:
    if len(data) > _MOST_BYTES:
        raise TooLargeError(f"A text holds at most {limits.TEXT_CHARACTERS:,} characters. Split it, or use `import`.")
    try:
        return data.decode("utf-8-sig").rstrip("\r\n")
    except UnicodeDecodeError:
        raise InvalidInputError("Standard input is not UTF-8 text. Convert it first.") from None
