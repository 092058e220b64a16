"""The MCP server, over standard input and output."""

import signal
from typing import Annotated

import typer

from storyken.cli.shell import Shell
from storyken.cli.topic import Topic

topic = Topic("MCP")


@topic.command("mcp")
def mcp(
    shell: Shell,
    story: Annotated[
        str | None, typer.Option("--story", metavar="STORY", help="Reach only this story, by its id or title.")
    ] = None,
    character: Annotated[
        str | None, typer.Option(metavar="NAME", help="Reveal only what this character knows. It needs --story.")
    ] = None,
) -> None:
    """Serve an MCP client over standard input and output.

    The client starts this command itself. `storyken serve` has the same tools over HTTP, at /mcp.
    """
    from storyken.server.mcp.serving import create_server, serve_stdio

    shell.stays = True
    server = create_server(shell.library, story, character)
    # The SDK reads on a thread that cannot be interrupted, so Ctrl-C would wait for another line.
    previous = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        serve_stdio(server)
    finally:
        signal.signal(signal.SIGINT, previous)
