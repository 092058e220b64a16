"""What every command is handed: the library, and the ways to talk to whoever ran it."""

import logging
import re
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

import storyken
from storyken.cli import streams
from storyken.cli.report import Report, Table
from storyken.errors import InvalidInputError, StorykenError

if TYPE_CHECKING:
    from storyken import Library


class Shell:
    def __init__(self, json: bool = False) -> None:
        self.json = json
        self.home: Path | None = None
        self.stays = False  # only a process that stays may start paid requests in the background
        self._warned: set[str] = set()
        self._exit = ExitStack()

    def __enter__(self) -> Self:
        logger, handler = logging.getLogger("storyken"), _Warnings(self.warn)
        logger.addHandler(handler)
        self._exit.callback(logger.removeHandler, handler)
        return self

    def __exit__(self, *_: object) -> None:
        self._exit.close()

    @cached_property
    def library(self) -> "Library":
        return self._exit.enter_context(storyken.open(self.home, background=None if self.stays else False))

    def show(self, report: Report) -> None:
        for warning in report.warnings:
            self.warn(warning)
        if self.json:
            streams.write_json(report.data)
            return
        for block in [report.view] if isinstance(report.view, str | Table) else report.view:
            if isinstance(block, Table):
                from storyken.cli.drawing import draw_table

                draw_table(block)
            else:
                streams.write(f"{block}\n")

    def fail(self, message: str, kind: str) -> None:
        streams.tell("error", message)
        if self.json:
            streams.write_json({"error": {"type": kind, "message": message}})

    def note(self, message: str) -> None:
        """A word to the person at the terminal, which is no part of the result."""
        print(streams.harmless(message), file=sys.stderr, flush=True)

    def warn(self, message: str) -> None:
        """Once each, since the library logs some of the warnings that it also returns."""
        if message not in self._warned:
            self._warned.add(message)
            streams.tell("warning", message)

    def progress(self, label: str) -> AbstractContextManager[Callable[[int, int], None] | None]:
        if not sys.stderr.isatty():
            return nullcontext()
        from storyken.cli.drawing import progress_bar

        return progress_bar(label)

    def confirm(self, erasing: str, yes: bool) -> None:
        """Return only if the user wants `erasing` gone for good."""
        if yes:
            return
        if not (sys.stdin and sys.stdin.isatty()):
            raise InvalidInputError(f"This would erase {erasing} for good. There is no terminal to ask, so add --yes.")
        print(streams.harmless(f"Erase {erasing} for good? [y/N] "), end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().casefold() not in ("y", "yes"):
            raise StorykenError("Nothing was erased.")


def error_type(error: StorykenError) -> str:
    """`NotFoundError` is "not_found", as it is over HTTP."""
    public = next(kind for kind in type(error).__mro__ if kind.__module__ == StorykenError.__module__)
    return "failed" if public is StorykenError else "_".join(re.findall("[A-Z][a-z]*", public.__name__)[:-1]).lower()


class _Warnings(logging.Handler):
    def __init__(self, warn: Callable[[str], None]) -> None:
        super().__init__(logging.WARNING)
        self._warn = warn

    def emit(self, record: logging.LogRecord) -> None:
        self._warn(record.getMessage())
