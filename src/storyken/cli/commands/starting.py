"""The demo, the check of the set-up, and the server."""

import signal
from contextlib import suppress
from typing import Annotated

import typer

from storyken.cli.parameters import listed
from storyken.cli.report import Report, Table
from storyken.cli.shell import Shell
from storyken.cli.topic import Topic
from storyken.limits import DEFAULT_HOST, DEFAULT_PORT

topic = Topic("Start here")


@topic.command("demo")
def demo(shell: Shell) -> Report | None:
    """Play a short story with a secret, and see who knows it.

    It runs in a temporary folder, and leaves your own stories alone.
    """
    from storyken.cli.demo import playing, showing

    played = playing.play()
    if shell.json:
        return Report(played, ())
    showing.show(played)
    return None


@topic.command("doctor")
def doctor(shell: Shell) -> Report:
    """Test the data folder, the embedder and each chat model.

    It makes a few small requests to each model. The exit status is 1 if anything is wrong.
    """
    diagnosis = shell.library.doctor()
    rows = [("ok" if check.ok else "FAILED", check.name, check.detail) for check in diagnosis.checks]
    return Report(diagnosis, Table((), rows), failed=not diagnosis.ok)


@topic.command("serve")
def serve(
    shell: Shell,
    port: Annotated[int, typer.Option(metavar="N", help="The port, or 0 for any that is free.")] = DEFAULT_PORT,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")] = DEFAULT_HOST,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAMES", help="Other host names that requests may use.")
    ] = None,
    allow_origin: Annotated[
        list[str] | None, typer.Option(metavar="ORIGINS", help="Origins of web pages that may call the server.")
    ] = None,
) -> None:
    """Run the REST server, and print its link.

    The link holds the token that every request needs. Ctrl-C or SIGTERM stops the server.
    """
    shell.stays = True
    # uvicorn finishes its requests and then passes the signal on, which by default would leave the library open.
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            from storyken import server

            server.serve(
                shell.library,
                host=host,
                port=port,
                allowed_hosts=listed(allow_host) or (),
                allowed_origins=listed(allow_origin) or (),
                announce=lambda link: shell.show(Report({"link": link}, link)),
            )
    finally:
        signal.signal(signal.SIGTERM, previous)
