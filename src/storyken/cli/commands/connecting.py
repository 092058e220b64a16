"""Setting up other programs to use storyken."""

from pathlib import Path
from typing import Annotated

import typer

from storyken.cli.parameters import listed
from storyken.cli.report import Report
from storyken.cli.shell import Shell
from storyken.cli.topic import Topic

topic = Topic("Role-play clients", "connect", "Set up a role-play client to use storyken.")


@topic.command("sillytavern")
def sillytavern(
    shell: Shell,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="SillyTavern's folder, which holds config.yaml.")],
    user: Annotated[str | None, typer.Option(metavar="NAME", help="The SillyTavern user, if it has several.")] = None,
    url: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Where the browser finds storyken, if not at the default.")
    ] = None,
    origin: Annotated[
        list[str] | None, typer.Option(metavar="ORIGINS", help="Other addresses at which you open SillyTavern.")
    ] = None,
) -> Report:
    """Install or upgrade the SillyTavern extension.

    It fills in the server's address and token, and lets SillyTavern's pages call the server.
    """
    from storyken.library.settings import Settings
    from storyken.server.sillytavern import install

    done = install(folder, Settings.read(home=shell.home), user=user, url=url, origins=listed(origin) or ())
    lines = [
        f"{'Upgraded' if done.upgraded else 'Installed'} the extension in {done.folder}.",
        f"It looks for storyken at {done.url}, from {' or '.join(done.origins)}.",
        "Now run `storyken serve`, unless it is running, and reload SillyTavern's page.",
    ]
    return Report(done, lines, done.warnings)
