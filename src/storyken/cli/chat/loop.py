"""Reads the player's lines until there are no more."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any

from storyken.cli import streams
from storyken.cli.chat import slashes
from storyken.cli.chat.turns import Turns
from storyken.cli.report import Report
from storyken.cli.script import wording
from storyken.cli.shell import Shell, error_type
from storyken.errors import InvalidInputError, ModelError, StorykenError

_RECAP = 4  # events


def play(shell: Shell, story: str, to: Sequence[str], options: Mapping[str, Any]) -> bool:
    """Returns False if piped input ended with a reply still owed, since nobody was there to see that."""
    turns, typing = _begin(shell, story, to, options), bool(sys.stdin and sys.stdin.isatty())
    if typing:
        with suppress(ImportError):
            import_module("readline")  # it gives `input` editing and history
        shell.note(f"You are {turns.player}. Type /help for the commands, and /quit to leave.")
        if not shell.json:
            shell.show(Report(None, [streams.harmless(wording(event)) for event in turns.recent()[-_RECAP:]]))
    while True:
        try:
            line = _typed("" if shell.json else f"{turns.player}> ") if typing else streams.read_line()
            if line is None or not _act(turns, line.strip(), typing):
                return typing or not turns.owed
        except StorykenError as error:
            shell.fail(str(error), error_type(error))
            if isinstance(error, ModelError) and turns.owed:
                shell.note("Type /retry to ask again.")


def _begin(shell: Shell, key: str, to: Sequence[str], options: Mapping[str, Any]) -> Turns:
    story, settings = shell.library.story(key), shell.library.settings
    player = story.info().player
    no_player = f"The story has no player. Choose who you are with `storyken set {story.id} --player NAME`."
    if not (settings.reply_model or settings.model):
        raise ModelError(
            "No chat model is set up. Set STORYKEN_MODEL and STORYKEN_MODEL_URL, then run `storyken doctor`."
            + ("" if player else f" {no_player}")
        )
    if player is None:
        raise InvalidInputError(no_player)
    return Turns(shell, story, player, to, options)


def _typed(prompt: str) -> str | None:
    try:
        return input(streams.harmless(prompt))
    except EOFError:
        print(file=sys.stderr)
        return None


def _act(turns: Turns, line: str, typing: bool) -> bool:
    """Returns whether to go on."""
    try:
        if line.startswith("/") and not line.startswith("//"):
            name, argument = slashes.parse(line)
            if report := slashes.SLASHES[name].run(turns, argument):
                turns.shell.show(report)
            return name != "quit"
        if line:
            turns.say(line.removeprefix("/"))
    except KeyboardInterrupt:
        if not typing:  # a script would otherwise run on to its next paid request
            raise
        turns.shell.note("Cancelled, and the reply was not stored. Type /retry or /undo." if turns.owed else "Stopped.")
    return True
