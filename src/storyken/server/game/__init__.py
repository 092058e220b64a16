"""The game protocol."""

from collections.abc import Awaitable, Callable
from typing import Any

from starlette.routing import BaseRoute

from storyken.library.library import Library
from storyken.server.workers import Lane


def routes(library: Library, run: Callable[[Lane, Callable[[], Any]], Awaitable[Any]]) -> list[BaseRoute]:
    return []
