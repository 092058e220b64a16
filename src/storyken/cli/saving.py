"""Writes an export where it was asked for."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from storyken.cli import streams
from storyken.cli.report import Report, counted
from storyken.errors import ConflictError, InvalidInputError

Output = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to this file, not to standard output.")
]
Force = Annotated[bool, typer.Option("--force", "-f", help="Replace the file if it exists.")]


def deliver(export: bytes, output: Path | None, force: bool) -> Report | None:
    if output is None or str(output) == "-":
        streams.write(export.decode())  # it is JSON already
        return None
    try:
        check_output(output, force)
        _write_whole(Path(os.path.realpath(output)), export)
    except OSError as error:
        raise InvalidInputError(f"Cannot write {output}: {error.strerror}.") from None
    return Report({"file": str(output), "bytes": len(export)}, f"Wrote {counted(len(export), 'byte')} to {output}.")


def check_output(output: Path, force: bool) -> None:
    if os.path.exists(output) and not output.is_file():  # noqa: PTH110 (it never raises)
        raise InvalidInputError(f"{output} is a folder or a device. Name a file.")
    if os.path.exists(output) and not force:  # noqa: PTH110
        raise ConflictError(f"{output} already exists. Choose another name, or add --force to replace it.")
    if not os.path.isdir(output.parent):  # noqa: PTH112
        raise InvalidInputError(f"Cannot write {output}: there is no such folder.")


def _write_whole(path: Path, data: bytes) -> None:
    """A crash leaves the old file or the new one, never a part."""
    handle, draft = tempfile.mkstemp(prefix=".storyken-", dir=path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(handle)
        Path(draft).replace(path)
    finally:
        with suppress(FileNotFoundError):
            Path(draft).unlink()
