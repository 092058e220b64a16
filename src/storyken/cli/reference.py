"""Writes the command reference at the end of the manual: `python -m storyken.cli.reference docs/cli.md`."""

import sys
from collections.abc import Iterator
from pathlib import Path

from typer.core import TyperArgument, TyperOption

from storyken.cli.app import build
from storyken.cli.topic import COMMON, Group, Leaf

MARK = "<!-- The rest is generated: uv run python -m storyken.cli.reference docs/cli.md -->"


def commands(group: Group, path: str = "storyken") -> Iterator[tuple[str, Leaf]]:
    """Every command that can be run, with the words that name it."""
    for name, command in group.commands.items():
        if isinstance(command, Group):
            yield from commands(command, f"{path} {name}")
        elif isinstance(command, Leaf):
            yield f"{path} {name}", command


def refreshed(manual: str) -> str:
    blocks = (block for path, command in commands(build()) for block in _described(path, command))
    return "\n\n".join([manual.partition(MARK)[0].rstrip(), MARK, *blocks]) + "\n"


def _described(path: str, command: Leaf) -> Iterator[str]:
    arguments = [p for p in command.params if isinstance(p, TyperArgument)]
    options = [p for p in command.params if isinstance(p, TyperOption) and p.rich_help_panel != COMMON]
    yield f"### `{' '.join([path, *map(_argument, arguments)])}`"
    yield " ".join((command.help or "").split())
    rows = [f"| `{_argument(argument)}` | {argument.help} |" for argument in arguments]
    rows += [f"| `{_option(option)}` | {option.help}{_default(option)} |" for option in options]
    if rows:
        yield "\n".join(["| Parameter | Meaning |", "| --- | --- |", *rows])


def _argument(argument: TyperArgument) -> str:
    name = f"{argument.metavar}{'...' * (argument.nargs != 1)}"
    return name if argument.required else f"[{name}]"


def _option(option: TyperOption) -> str:
    names = ", ".join([*option.opts, *option.secondary_opts])
    return names if option.is_flag else f"{names} {option.metavar}"


def _default(option: TyperOption) -> str:
    return "" if option.is_flag or option.default is None else f" Default: {option.default}."


if __name__ == "__main__":
    page = Path(sys.argv[1])
    page.write_text(refreshed(page.read_text(encoding="utf-8")), encoding="utf-8")
