"""Carries a reply from the thread that writes it to the client, and cancels it if the client leaves."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from pydantic_core import to_json
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from storyken.errors import StorykenError
from storyken.library.replying import Replying
from storyken.server.failures import StoppingError, described
from storyken.server.workers import Workers

_EVENTS = [(b"content-type", b"text/event-stream"), (b"x-accel-buffering", b"no")]  # nginx would hold pieces back
_log = logging.getLogger("storyken")


class Writing(NamedTuple):
    """What a route returns to have a reply relayed."""

    replying: Replying
    streamed: bool


class _Event(NamedTuple):
    data: bytes
    last: bool


class Relay(Response):
    """Nothing is sent before the first piece, so that an error up to then has its own status."""

    def __init__(self, begin: Callable[[], Writing], workers: Workers, stopping: asyncio.Event) -> None:
        self._begin, self._workers, self._stopping = begin, workers, stopping
        self._loop = asyncio.get_running_loop()
        self._items = asyncio.Queue[_Event | Response | Exception]()
        self._replying: Replying | None = None
        self._cancelled = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        job = self._workers.submit(self._write)
        watchers = [asyncio.create_task(self._watch_client(receive)), asyncio.create_task(self._watch_server())]
        try:
            first = await self._items.get()
            if isinstance(first, Exception):
                raise first
            await (first(scope, receive, send) if isinstance(first, Response) else self._stream(first, send))
        finally:
            job.cancel()
            self._cancel()
            for watcher in watchers:
                watcher.cancel()

    async def _stream(self, event: _Event, send: Send) -> None:
        await send({"type": "http.response.start", "status": 200, "headers": _EVENTS})
        while True:
            await send({"type": "http.response.body", "body": event.data, "more_body": not event.last})
            if event.last or isinstance(item := await self._items.get(), ClientDisconnect):
                return
            assert not isinstance(item, Response)
            event = _error_event(item) if isinstance(item, Exception) else item

    async def _watch_client(self, receive: Receive) -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        self._cancel()
        self._items.put_nowait(ClientDisconnect())

    async def _watch_server(self) -> None:
        await self._stopping.wait()
        self._cancel()
        self._items.put_nowait(StoppingError())

    def _cancel(self) -> None:
        self._cancelled = True
        if self._replying:
            self._replying.cancel()

    def _write(self) -> None:
        """On a worker thread. It never waits for the client, so a slow reader holds no model request open."""
        try:
            replying, streamed = self._begin()
            with replying:
                self._replying = replying
                if self._cancelled:  # the client left while the context was being built
                    replying.cancel()
                for piece in filter(None, replying if streamed else ()):
                    self._hand_over(_event("piece", {"text": piece}))
                reply = replying.finish()
            self._hand_over(
                _event("reply", reply) if streamed else Response(to_json(reply), media_type="application/json")
            )
        except Exception as error:
            self._hand_over(error)

    def _hand_over(self, item: _Event | Response | Exception) -> None:
        with suppress(RuntimeError):  # the server has stopped, and its loop is closed
            self._loop.call_soon_threadsafe(self._items.put_nowait, item)


def _event(name: str, data: object) -> _Event:
    return _Event(b"event: %s\ndata: %s\n\n" % (name.encode(), to_json(data)), last=name != "piece")


def _error_event(error: Exception) -> _Event:
    if not isinstance(error, StorykenError):
        _log.error("A reply failed.", exc_info=error)
    return _event("error", described(error)[1])
