"""One run of the program: whatever happens ends as an exit status, and as one line if it went wrong."""

import re
import sys
from collections.abc import Sequence
from itertools import takewhile

import typer

from storyken.cli import streams
from storyken.cli.app import build
from storyken.cli.shell import Shell
from storyken.errors import StorykenError

FAILED, INTERRUPTED, PIPE_CLOSED = 1, 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line, by default the program's own, and return its exit status."""
    streams.prepare()
    words = sys.argv[1:] if arguments is None else arguments
    # A command line that does not parse is still answered in JSON if it asked for that.
    shell = Shell(json="--json" in takewhile("--".__ne__, words))
    try:
        return _run(shell, arguments)
    except BrokenPipeError:
        streams.abandon()
        return PIPE_CLOSED
    except streams.CannotWriteError as error:
        streams.abandon()
        streams.tell("error", str(error))
        return FAILED
    except KeyboardInterrupt:
        return INTERRUPTED


def _run(shell: Shell, arguments: Sequence[str] | None) -> int:
    try:
        with shell:
            return int(build().main(arguments, "storyken", standalone_mode=False, obj=shell) or 0)
    except StorykenError as error:
        _fail(shell, _type(error), str(error))
        return FAILED
    except typer.TyperException as error:
        context = getattr(error, "ctx", None)
        cause = error.format_message().rstrip()
        stop = "" if cause.endswith((".", "?", "?)")) else "."
        _fail(shell, "usage", f"{cause}{stop} See `{context.command_path if context else 'storyken'} --help`.")
        return error.exit_code


def _type(error: StorykenError) -> str:
    """`NotFoundError` is "not_found", as it is over HTTP."""
    if type(error) is StorykenError:
        return "failed"
    return "_".join(re.findall("[A-Z][a-z]*", type(error).__name__)[:-1]).lower()


def _fail(shell: Shell, kind: str, message: str) -> None:
    streams.tell("error", message)
    if shell.json:
        streams.write_json({"error": {"type": kind, "message": message}})
