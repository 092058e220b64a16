"""Prints a reply as it is written."""

from typing import TYPE_CHECKING

from storyken.cli import streams
from storyken.cli.report import Report
from storyken.cli.shell import Shell

if TYPE_CHECKING:
    from storyken import Replying


def speak(shell: Shell, replying: "Replying", label: str = "") -> None:
    """A model's control characters are spelt out even in a pipe, which may well end at a terminal."""
    started = False
    try:
        with replying:
            for piece in () if shell.json else replying:
                lead, started = "" if started else label, True
                streams.write_drawn(streams.harmless(lead + piece))
            reply = replying.finish()
    finally:
        if started:
            streams.write("\n")
    shell.show(Report(reply, (), reply.warnings))
