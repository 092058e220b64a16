"""One run of the program: whatever happens ends as an exit status, and as one line if it went wrong."""

import sys
from collections.abc import Sequence
from itertools import takewhile

import typer

from storyken.cli import streams
from storyken.cli.app import build
from storyken.cli.shell import Shell, error_type
from storyken.errors import StorykenError

FAILED, INTERRUPTED, PIPE_CLOSED = 1, 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line, by default the program's own, and return its exit status."""
    streams.prepare()
    words = sys.argv[1:] if arguments is None else arguments
    # A command line that does not parse is still answered in JSON if it asked for that.
    shell = Shell(json="--json" in takewhile("--".__ne__, words))
    try:
        return _run(shell, words, arguments)
    except BrokenPipeError:
        streams.abandon()
        return PIPE_CLOSED
    except streams.CannotWriteError as error:
        streams.abandon()
        streams.tell("error", str(error))
        return FAILED
    except KeyboardInterrupt:
        return INTERRUPTED


def _run(shell: Shell, words: Sequence[str], arguments: Sequence[str] | None) -> int:
    try:
        with shell:
            return int(build(words).main(arguments, "storyken", standalone_mode=False, obj=shell) or 0)
    except StorykenError as error:
        shell.fail(str(error), error_type(error))
        return FAILED
    except typer.TyperException as error:
        context = getattr(error, "ctx", None)
        cause = error.format_message().rstrip()
        stop = "" if cause.endswith((".", "?", "?)")) else "."
        shell.fail(f"{cause}{stop} See `{context.command_path if context else 'storyken'} --help`.", "usage")
        return error.exit_code
