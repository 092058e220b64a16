"""Turns plain functions into commands.

A command takes a `Shell` and then Typer's parameters, and returns a `Report`, or nothing if it wrote its own output.
Every one gets `--json` and `--home` here.
"""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

from storyken.cli import streams
from storyken.cli.report import Report
from storyken.cli.shell import Shell

Command = Callable[..., Report | None]
C = TypeVar("C", bound=Command)

COMMON = "Options of every command"

Json = Annotated[bool, typer.Option("--json", help="Print only JSON, errors included.", rich_help_panel=COMMON)]
Home = Annotated[
    Path | None,
    typer.Option(metavar="FOLDER", help="The data folder, in place of STORYKEN_HOME.", rich_help_panel=COMMON),
]


def take_common(context: typer.Context, json: Json = False, home: Home = None) -> Shell:
    """These options may come before the command's name or after it."""
    shell: Shell = context.obj
    if context.invoked_subcommand is None:  # until then, the rest of the line is unparsed and the first guess stands
        shell.json = json or context.find_root().params["json"]
    shell.home = home or shell.home
    return shell


def help_if_bare(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        if context.obj.json:
            context.fail("Missing command.")
        typer.echo(context.get_help())


def _hide_flag_types(parameters: list[Any]) -> list[Any]:
    """Typer's help puts `<bool>` after a flag, as if it took a value."""
    for parameter in parameters:
        if isinstance(parameter, TyperOption) and parameter.is_flag:
            parameter.metavar = ""
    return parameters


class Leaf(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _hide_flag_types(super().get_params(ctx))


class Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _hide_flag_types(super().get_params(ctx))


class Topic:
    """Commands that share a panel of the help or, given a `group`, a first word."""

    def __init__(self, panel: str, group: str | None = None, help: str | None = None) -> None:
        self.panel, self.group, self.help = panel, group, help
        self.app = typer.Typer()

    def command(self, name: str) -> Callable[[C], C]:
        def register(function: C) -> C:
            self.app.command(name, cls=Leaf, rich_help_panel=None if self.group else self.panel)(_for_typer(function))
            return function

        return register


def _for_typer(function: Command) -> Callable[..., None]:
    common = inspect.signature(take_common).parameters
    _, *own = inspect.signature(function).parameters.values()

    def run(**given: Any) -> None:
        shell = take_common(**{name: given.pop(name) for name in common})
        try:
            report = function(shell, **given)
        except KeyboardInterrupt as interrupt:  # Typer would drop its notes, which say what was saved
            for note in getattr(interrupt, "__notes__", ()):
                streams.tell("warning", note)
            raise
        if report:
            shell.show(report)
            if report.failed:
                raise typer.Exit(1)

    parameters = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in (*own, *common.values())]
    run.__doc__ = function.__doc__
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
