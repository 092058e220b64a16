"""Carries a prepared request upstream and its answer back, for as long as the client stays."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Coroutine, Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic_core import from_json, to_json
from starlette.responses import Response
from starlette.types import Message, Receive, Scope, Send

from storyken.errors import InvalidInputError, ModelError, StorykenError
from storyken.library.library import Library
from storyken.library.proxy.mending import chunks, unstreamed
from storyken.library.proxy.results import Prepared
from storyken.server.failures import StoppingError, described
from storyken.server.workers import Workers

if TYPE_CHECKING:
    from storyken.library.proxy.proxy import Upstream
    from storyken.library.traces.proxied import ProxyRecording

T = TypeVar("T")
_EVENTS = "text/event-stream"
_log = logging.getLogger("storyken")


class Line:
    def __init__(self, library: Library, workers: Workers) -> None:
        self._library, self._workers = library, workers

    @cached_property
    def _upstream(self) -> "Upstream":
        return self._library.proxy.upstream()

    async def list_models(self, send: Send) -> None:
        async with self._upstream.ask("models") as answer:
            await _pass(send, *answer)

    async def complete(self, story: str, request: bytes, send: Send) -> None:
        upstream = await self._work(lambda: self._upstream)  # first, so that nothing is learned if there is none
        with await self._work(lambda: self._library.proxy.recording(story)) as recording:
            prepared, body = await self._work(partial(self._prepare, story, request, recording))
            async with upstream.ask("chat/completions", body) as answer:
                recording.began(answer.status, answer.headers.get("content-type", "").startswith(_EVENTS))
                if not prepared.check or answer.status >= 400:
                    return await _pass(send, answer.status, answer.headers, _overheard(answer.body, recording))
                whole = b"".join([piece async for piece in answer.body])
            kind, body = await self._work(partial(self._mend, prepared, whole, recording))
        await _start(send, answer.status, answer.headers | {"content-type": kind})
        return await send({"type": "http.response.body", "body": body})

    def _prepare(self, story: str, request: bytes, recording: "ProxyRecording") -> tuple[Prepared, bytes]:
        try:
            body = from_json(request, allow_inf_nan=False)
        except ValueError as error:
            raise InvalidInputError(f"The body is not JSON: {error}.") from None
        prepared = self._library.proxy.prepare(story, body, recording)
        for warning in prepared.warnings:
            _log.warning("Story %r: %s", story, warning)
        return prepared, to_json(unstreamed(prepared.body) if prepared.check else prepared.body)

    def _mend(self, prepared: Prepared, whole: bytes, recording: "ProxyRecording") -> tuple[str, bytes]:
        try:
            completion = from_json(whole)
        except ValueError:
            raise ModelError("The upstream's answer is not JSON, so it could not be checked.") from None
        completion = self._library.proxy.mend(prepared, completion, recording)
        recording.heard(whole)
        recording.heard_all(completion)
        if not prepared.body.get("stream"):
            return "application/json", to_json(completion)
        return _EVENTS, b"".join(map(_event, [*map(to_json, chunks(completion, prepared.body)), b"[DONE]"]))

    async def _work(self, job: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._workers.submit(job))


class Exchange(Response):
    """Runs until it is done, the client leaves or the server stops. An error before the first byte has its status."""

    def __init__(self, run: Callable[[Send], Coroutine[Any, Any, None]], stopping: asyncio.Event | None) -> None:
        self._run, self._stopping = run, stopping or asyncio.Event()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started: list[Message] = []

        async def sending(message: Message) -> None:
            started[:] = started or [message]
            await send(message)

        work, left = asyncio.create_task(self._run(sending)), asyncio.create_task(_left(receive))
        tasks: list[asyncio.Task[Any]] = [work, left, asyncio.create_task(self._stopping.wait())]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            if work.done():
                work.result()
            elif not left.done():
                raise StoppingError
        except StorykenError as error:
            if not started or not dict(started[0]["headers"]).get(b"content-type", b"").startswith(_EVENTS.encode()):
                raise
            await send({"type": "http.response.body", "body": b"\n\n" + _event(to_json(described(error)[1]))})
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)


async def _left(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


async def _overheard(body: AsyncIterator[bytes], recording: "ProxyRecording") -> AsyncIterator[bytes]:
    async for piece in body:
        recording.heard(piece)
        yield piece
    recording.heard_all()


async def _pass(send: Send, status: int, headers: Mapping[str, str], body: AsyncIterator[bytes]) -> None:
    if not headers.get("content-type", "").startswith(_EVENTS):  # so that one that breaks off is an error
        whole = b"".join([piece async for piece in body])
        await _start(send, status, {**headers, "content-length": str(len(whole))})
        return await send({"type": "http.response.body", "body": whole})
    await _start(send, status, headers)
    async for piece in body:
        await send({"type": "http.response.body", "body": piece, "more_body": True})
    return await send({"type": "http.response.body"})


async def _start(send: Send, status: int, headers: Mapping[str, str]) -> None:
    # nginx would hold pieces back, and an upstream's error page must not run as a page of ours.
    every = {**headers, "x-accel-buffering": "no", "content-security-policy": "sandbox"}
    raw = [(name.encode(), value.encode("latin-1")) for name, value in every.items()]
    await send({"type": "http.response.start", "status": status, "headers": raw})


def _event(data: bytes) -> bytes:
    return b"data: %s\n\n" % data
