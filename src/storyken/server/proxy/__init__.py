"""The OpenAI-compatible proxy."""

import asyncio
from collections.abc import Mapping

from starlette.routing import BaseRoute

from storyken.library.library import Library
from storyken.server.workers import Lane, Workers


def routes(library: Library, lanes: Mapping[Lane, Workers], stopping: asyncio.Event | None) -> list[BaseRoute]:
    return []
