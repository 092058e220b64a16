"""MCP over streamable HTTP: the address says what a connection is bound to."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING, Protocol, TypeVar

from starlette.requests import Request
from starlette.routing import BaseRoute, Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from storyken.errors import ConflictError, NotFoundError
from storyken.library.library import Library
from storyken.library.story import Story
from storyken.server.workers import Lane

if TYPE_CHECKING:
    from storyken.library.in_character import InCharacter

T = TypeVar("T")
PATHS = ("/mcp", "/mcp/{story}", "/mcp/{story}/{character}")


class Run(Protocol):
    """Does blocking work off the event loop."""

    def __call__(self, lane: Lane, job: Callable[[], T]) -> Awaitable[T]: ...


def routes(library: Library, run: Run) -> list[BaseRoute]:
    endpoint = _Endpoint(library, run)
    return [Route(path, endpoint, methods=["POST"]) for path in PATHS]


class _Endpoint:
    """No session is kept, so it needs no lifespan from the ASGI server, and a client outlives a restart."""

    def __init__(self, library: Library, run: Run) -> None:
        self._library, self._run = library, run
        self._bound: dict[tuple[str, str], InCharacter] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Read here, so that a body past the limit is refused as it is on any other route.
        unread: list[Message] = [{"type": "http.request", "body": await Request(scope, receive).body()}]

        async def replayed() -> Message:
            return unread.pop() if unread else await receive()

        app = await self._run("plain", partial(self._app, **scope["path_params"]))
        await app(scope, replayed, send)

    def _app(self, story: str | None = None, character: str | None = None) -> ASGIApp:
        from storyken.server.mcp.serving import http_app, server_for

        target: Library | Story | InCharacter = self._library
        if story is not None:
            # A title could pass to another story between two requests.
            target = self._library.story_by_id(story)
            if character is None:
                target.events(limit=1)  # a wrong address fails on connecting
            else:
                target = self._character(target, character)
        return http_app(server_for(target, self._run))

    def _character(self, story: Story, written: str) -> "InCharacter":
        """Each request names the character afresh, and a name must not carry a connection into another's mind."""
        try:
            now = story.as_character(written)
        except NotFoundError:
            if renamed := self._bound.get((story.id, written)):
                return renamed
            raise
        first = self._bound.setdefault((story.id, written), now)
        if not first.is_same(now):
            raise ConflictError(f"{written!r} has come to mean another character. Put their id in the address.")
        return first
