"""The ASGI application: the routes and the documentation, behind the guard."""

import asyncio
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor

from starlette import routing
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp

from storyken.library.library import Library
from storyken.server import documentation
from storyken.server.addresses import Addresses
from storyken.server.failures import HANDLERS
from storyken.server.guard import Guard
from storyken.server.routes import PUBLIC, ROUTES
from storyken.server.routing import Route
from storyken.server.secret import sendable

# Far more than there are cores, so that requests waiting on one busy story do not hold up the others.
_THREADS = 40


def create_app(
    library: Library, token: str, *, allowed_hosts: Iterable[str] = (), allowed_origins: Iterable[str] = ()
) -> ASGIApp:
    """The REST API over a library, for any ASGI server. The library stays yours to close."""
    threads = ThreadPoolExecutor(_THREADS, "storyken-request")
    paths: dict[str, dict[str, Route]] = {}
    for route in (*ROUTES, *documentation.topic.routes):
        paths.setdefault(route.path, {})[route.method] = route
    app = Starlette(
        routes=[_dispatching(path, methods, library, threads) for path, methods in paths.items()],
        exception_handlers=HANDLERS,
    )
    app.router.redirect_slashes = False  # a path that ends in an empty id must not become its parent
    return Guard(
        app,
        sendable(token, "The token").encode(),
        Addresses(allowed_hosts, allowed_origins),
        public=PUBLIC,
        linkable={route.path for route in documentation.topic.routes},
        files={route.path for route in ROUTES if route.types.get("body") is bytes},
    )


def _dispatching(path: str, methods: Mapping[str, Route], library: Library, threads: Executor) -> routing.Route:
    async def endpoint(request: Request) -> Response:
        route = methods["GET" if request.method == "HEAD" else request.method]
        body = await request.body()
        return await asyncio.get_running_loop().run_in_executor(threads, route.answer, library, request, body)

    return routing.Route(path, endpoint, methods=list(methods))
