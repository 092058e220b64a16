"""Listening on a port."""

import asyncio
import errno
import gc
import os
import socket
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from urllib.parse import quote

import uvicorn

from storyken.errors import InvalidInputError, StorykenError
from storyken.library.library import Library
from storyken.limits import DEFAULT_HOST, DEFAULT_PORT
from storyken.server.addresses import KeptOrigins
from storyken.server.app import create_app
from storyken.server.secret import server_token

_LOOPBACK_FOR = {"0.0.0.0": "127.0.0.1", "::": "::1"}
_IDLE_SECONDS = 600  # a game keeps its connection while the player thinks
_YOUNG_OBJECTS = 20_000
_GRACE_SECONDS = 10
_MODEL_GRACE_SECONDS = 1  # for requests that may be waiting for a chat model, which can take minutes


def serve(
    library: Library,
    *,
    host: str = DEFAULT_HOST,
    port: int = DEFAULT_PORT,
    allowed_hosts: Iterable[str] = (),
    allowed_origins: Iterable[str] = (),
    announce: Callable[[str], None],
) -> None:
    """Serve the library until interrupted. `announce` gets the link, with its token, once the server is listening."""
    server = Server(library, host=host, port=port, allowed_hosts=allowed_hosts, allowed_origins=allowed_origins)
    with suppress(KeyboardInterrupt):
        server.run(announce)


class Server:
    """What `serve` runs, for a program that wants it on a thread that it can stop. Port 0 takes any free port."""

    def __init__(
        self,
        library: Library,
        *,
        host: str = DEFAULT_HOST,
        port: int = DEFAULT_PORT,
        allowed_hosts: Iterable[str] = (),
        allowed_origins: Iterable[str] = (),
    ) -> None:
        self._library, self._host, self._port = library, host, port
        self._token = server_token(library.settings)
        hosts, stopping = [host, *allowed_hosts], asyncio.Event()
        origins = KeptOrigins(library.settings.folder, allowed_origins)
        config = uvicorn.Config(
            create_app(library, self._token, allowed_hosts=hosts, allowed_origins=origins, stopping=stopping),
            ws="none",
            lifespan="off",
            workers=1,
            log_config=None,
            access_log=False,  # the link carries the token
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=_IDLE_SECONDS,
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        self._uvicorn = _Uvicorn(config)
        self._uvicorn.stopping = stopping

    def run(self, announce: Callable[[str], None]) -> None:
        # One long chat is tens of thousands of short-lived objects, which by default set off a full collection.
        gc.set_threshold(_YOUNG_OBJECTS)
        with _listen(self._host, self._port) as listener:
            host = _LOOPBACK_FOR.get(self._host, self._host)
            address = f"[{host}]" if ":" in host else host
            link = f"http://{address}:{listener.getsockname()[1]}/?token={quote(self._token, safe='')}"
            self._uvicorn.ready = lambda: announce(link)
            threading.Thread(target=self._library.prepare, name="storyken-prepare", daemon=True).start()
            self._uvicorn.run([listener])

    def stop(self) -> None:
        """Make `run` return, once the requests in progress are answered. It does not wait for a chat model."""
        self._uvicorn.should_exit = True


class _Uvicorn(uvicorn.Server):
    ready: Callable[[], None]
    stopping: asyncio.Event

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self.ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        asyncio.get_running_loop().call_later(_MODEL_GRACE_SECONDS, self.stopping.set)
        await super().shutdown(sockets)


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65_535:
        raise InvalidInputError(f"There is no port {port}. Choose one from 1 to 65535, or 0 for any that is free.")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise StorykenError(f"Port {port} is in use. Stop what is using it, or choose another port.") from None
        why = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise StorykenError(f"Cannot listen on {host}, port {port}: {why}. Choose another host or port.") from None
    # Connections inherit this. Without it, a reply's body can wait 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
