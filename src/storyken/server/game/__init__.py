"""The game protocol, version 1."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route
from starlette.types import Receive, Scope, Send

from storyken.errors import InvalidInputError, TooLargeError
from storyken.library.library import Library
from storyken.server.game import wire
from storyken.server.game.endpoints import ENDPOINTS, Endpoint, Fields, Later, Outcome
from storyken.server.game.wire import RefusalError
from storyken.server.workers import Lane
from storyken.story.fields import checked
from storyken.story.game import RequestId, new_request_id

Run = Callable[[Lane, Callable[[], Any]], Awaitable[Any]]

_log = logging.getLogger(__name__)
_EXPOSED = {"Access-Control-Expose-Headers": "X-Request-Id, X-Voice-Source"}


def routes(library: Library, run: Run) -> list[BaseRoute]:
    """Every path and method, so that all errors take the protocol's shape."""
    shell = _Shell(library, run)
    return [Route(wire.BASE, shell), Route(f"{wire.BASE}/{{name:path}}", shell)]


@dataclass(frozen=True)
class _Shell:
    library: Library
    run: Run

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, echo = Request(scope, receive), dict[str, str]()
        endpoint = ENDPOINTS.get(request.path_params.get("name", ""))
        try:
            answer = await self._answer(request, _allowed(endpoint, request.method), echo)
            response = answer if isinstance(answer, Response) else wire.reply({**echo, **answer})
        except Exception as error:
            refused = wire.refusal(error, endpoint.provider if endpoint else "")
            if refused.status == 500:
                _log.exception("A game request failed.")
            problem = {"code": refused.code, "message": str(refused)}
            response = wire.reply({**echo, "error": problem}, refused.status, refused.headers)
        if echo:
            response.headers.update({"X-Request-Id": echo["request_id"], **_EXPOSED})
        await response(scope, receive, send)

    async def _answer(self, request: Request, endpoint: Endpoint, echo: dict[str, str]) -> Fields | Response:
        """`echo` is given the request's id as soon as that is known."""
        if not endpoint.needs_id:
            echo["request_id"] = new_request_id()
            with suppress(InvalidInputError):  # a body that is not JSON has no place for one
                outside = request.query_params.get("request_id") or request.headers.get("x-request-id")
                echo["request_id"] = checked(RequestId, outside, "")
        body = await _body(request)
        sent = _fields(body, echo) if endpoint.takes_json else body
        outcome = await self.run("plain", partial(self._begin, endpoint, sent))
        answer: Fields | Response = await self.run(*outcome) if isinstance(outcome, Later) else outcome
        return answer

    def _begin(self, endpoint: Endpoint, sent: object) -> Outcome:
        game = self.library.game
        if endpoint.needs_database:
            game.health()  # before any query that a newer schema could break
        return endpoint.answer(game, sent)


def _allowed(endpoint: Endpoint | None, method: str) -> Endpoint:
    if endpoint is None:
        raise RefusalError(404, "not_found", f"There is no such endpoint. There are: {', '.join(ENDPOINTS)}.")
    if endpoint.method != ("GET" if method == "HEAD" else method):
        raise RefusalError(405, "method_not_allowed", f"Use {endpoint.method}.", {"Allow": endpoint.method})
    return endpoint


async def _body(request: Request) -> bytes:
    try:
        return await request.body()
    except TooLargeError as error:
        raise RefusalError(413, "too_large", str(error)) from None
    except ClientDisconnect:
        raise InvalidInputError("The connection closed before the whole body arrived.") from None


def _fields(body: bytes, echo: dict[str, str]) -> Fields:
    # Many games' JSON writers cannot leave a field out, or tell an empty map from an empty list.
    sent = {name: value for name, value in wire.parsed(body).items() if value not in (None, [], {})}
    if "request_id" in sent:
        echo["request_id"] = checked(RequestId, sent["request_id"], "request_id")
    if sent.get("protocol") != wire.VERSION or sent["protocol"] is True:
        raise InvalidInputError(f"protocol: must be {wire.VERSION}")
    if "parent_request_id" in sent:
        checked(RequestId, sent["parent_request_id"], "parent_request_id")
    return sent
