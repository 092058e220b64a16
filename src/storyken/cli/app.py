"""The tree of commands."""

from collections.abc import Sequence
from typing import Annotated

import typer

from storyken.cli.commands import TOPICS
from storyken.cli.report import Report
from storyken.cli.topic import Group, Home, Json, help_if_bare, take_common


def _root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    json: Json = False,
    home: Home = None,
) -> None:
    """Story memory for role-play, game NPCs and long fiction: each character knows only what they lived.

    New here? Run `storyken demo`.
    """
    shell = take_common(context, json, home)
    if version:
        from importlib import metadata

        number = metadata.version("storyken")
        shell.show(Report({"version": number}, f"storyken {number}"))
        raise typer.Exit
    help_if_bare(context)


def build(words: Sequence[str] | None = None) -> Group:
    """Given a command line, the groups that it does not name are left empty, since building them takes time."""
    app = typer.Typer(
        cls=Group,
        callback=_root,
        invoke_without_command=True,
        add_completion=False,
        rich_markup_mode="markdown",
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    for topic in TOPICS:
        if topic.group:
            app.add_typer(
                topic.app if words is None or topic.group in words else typer.Typer(),
                name=topic.group,
                cls=Group,
                help=topic.help,
                rich_help_panel=topic.panel,
                callback=help_if_bare,
                invoke_without_command=True,
            )
        else:
            app.add_typer(topic.app)
    group = typer.main.get_command(app)
    assert isinstance(group, Group)
    return group
