"""The OpenAI-compatible proxy."""

import asyncio
from collections.abc import Mapping
from functools import lru_cache

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from storyken.library.library import Library
from storyken.server.proxy.relaying import Exchange, Line
from storyken.server.workers import Lane, Workers


def routes(library: Library, lanes: Mapping[Lane, Workers], stopping: asyncio.Event | None) -> list[BaseRoute]:
    line_for = lru_cache(maxsize=1)(lambda _: Line(library, lanes["reply"]))

    def line() -> Line:
        return line_for(library.settings)  # a new one once the models have been changed

    async def completions(request: Request) -> Response:
        story, body = request.path_params["story"], await request.body()
        return Exchange(lambda send: line().complete(story, body, send), stopping)

    async def models(_: Request) -> Response:
        return Exchange(line().list_models, stopping)

    return [
        Route("/proxy/{story}/v1/chat/completions", completions, methods=["POST"]),
        Route("/proxy/{story}/v1/models", models, methods=["GET"]),
    ]
