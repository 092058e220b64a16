"""The ASGI application: the routes and the documentation, behind the guard."""

import asyncio
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar, get_args

from starlette import routing
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp

from storyken.library.library import Library
from storyken.server import documentation, game, mcp, proxy
from storyken.server.addresses import Addresses
from storyken.server.failures import HANDLERS, StoppingError
from storyken.server.guard import Guard
from storyken.server.relay import Relay
from storyken.server.routes import PUBLIC, ROUTES
from storyken.server.routing import Route
from storyken.server.secret import sendable
from storyken.server.workers import Lane, Workers

T = TypeVar("T")


def create_app(
    library: Library,
    token: str,
    *,
    allowed_hosts: Iterable[str] = (),
    allowed_origins: Iterable[str] = (),
    stopping: asyncio.Event | None = None,
) -> ASGIApp:
    """The REST API over a library, for any ASGI server. The library stays yours to close.

    Set `stopping` as the server shuts down, to end the requests that are waiting for a chat model.
    """
    dispatcher = _Dispatcher(library, {lane: Workers(lane) for lane in get_args(Lane)}, stopping)
    paths: dict[str, dict[str, Route]] = {}
    for route in (*ROUTES, *documentation.topic.routes):
        paths.setdefault(route.path, {})[route.method] = route
    app = Starlette(
        routes=[
            *(dispatcher.route(path, methods) for path, methods in paths.items()),
            *proxy.routes(library, dispatcher.lanes, stopping),
            *game.routes(library, dispatcher.run),
            *mcp.routes(library, dispatcher.run),
        ],
        exception_handlers=HANDLERS,
    )
    app.router.redirect_slashes = False  # a path that ends in an empty id must not become its parent
    return Guard(
        app,
        sendable(token, "The token").encode(),
        Addresses(allowed_hosts, allowed_origins),
        public=PUBLIC,
        linkable={route.path for route in documentation.topic.routes},
        files={routing.compile_path(route.path)[0] for route in ROUTES if route.types.get("body") is bytes},
    )


@dataclass(frozen=True)
class _Dispatcher:
    library: Library
    lanes: Mapping[Lane, Workers]
    stopping: asyncio.Event | None

    def route(self, path: str, methods: Mapping[str, Route]) -> routing.Route:
        async def endpoint(request: Request) -> Response:
            return await self._answer(methods["GET" if request.method == "HEAD" else request.method], request)

        return routing.Route(path, endpoint, methods=list(methods))

    async def _answer(self, route: Route, request: Request) -> Response:
        body, workers = await request.body(), self.lanes[route.lane]
        if route.lane == "reply":
            return Relay(partial(route.call, self.library, request, body), workers, self.stopping or asyncio.Event())
        return await self.run(route.lane, partial(route.answer, self.library, request, body))

    async def run(self, lane: Lane, job: Callable[[], T]) -> T:
        answer = asyncio.wrap_future(self.lanes[lane].submit(job))
        return await (_unless(self.stopping, answer) if self.stopping and lane != "plain" else answer)


async def _unless(stopping: asyncio.Event, answer: asyncio.Future[T]) -> T:
    """The work is left to itself. Whatever it has not stored is still due at the next start."""
    stopped: asyncio.Future[Any] = asyncio.create_task(stopping.wait())
    try:
        await asyncio.wait([answer, stopped], return_when=asyncio.FIRST_COMPLETED)
        if not answer.done():
            raise StoppingError
        return answer.result()
    finally:
        stopped.cancel()
        answer.cancel()
