"""A connection's tools, on the SDK's server and its two transports."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from functools import cache, partial
from importlib.metadata import version
from typing import Any, TypeVar

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import ASGIApp, Receive, Scope, Send

from storyken import limits
from storyken.errors import InvalidInputError, NotFoundError, StorykenError
from storyken.library.in_character import InCharacter
from storyken.library.library import Library
from storyken.library.story import Story
from storyken.server.failures import described
from storyken.server.mcp import character_tools, ledger_tools, library_tools, story_tools
from storyken.server.mcp.endpoint import Run
from storyken.server.mcp.toolbox import Tool, Toolbox
from storyken.server.workers import Lane, Workers

T = TypeVar("T")

_logger = logging.getLogger(__name__)
_version = cache(partial(version, "storyken"))
_FOR_A_STORY = Toolbox(story_tools.tools | ledger_tools.tools)
_FOR_A_LIBRARY = library_tools.tools | _FOR_A_STORY.for_any_story()


def create_server(library: Library, story: str | None = None, character: str | None = None) -> Server[Any]:
    """An MCP server for the whole library, for one story, or for one character in it."""
    if story is None and character is not None:
        raise InvalidInputError("A character needs a story. Say which story they are in.")
    target: Library | Story | InCharacter = library
    if story is not None:
        target = library.story(story) if character is None else library.story(story).as_character(character)
    workers = Workers("plain")

    def run(lane: Lane, job: Callable[[], T]) -> asyncio.Future[T]:
        return asyncio.wrap_future(workers.submit(job))

    return server_for(target, run)


def server_for(target: Library | Story | InCharacter, run: Run) -> Server[Any]:
    """The SDK's lower level, since its `MCPServer` drops unknown arguments without a word."""
    tools: Mapping[str, Tool] = character_tools.tools
    instructions = character_tools.INSTRUCTIONS
    if not isinstance(target, InCharacter):
        tools, instructions = _FOR_A_STORY if isinstance(target, Story) else _FOR_A_LIBRARY, story_tools.INSTRUCTIONS

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=await run("plain", lambda: list(map(_listed, tools.values()))))

    async def call_tool(_: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            if not (tool := tools.get(call.name)):
                raise NotFoundError(f"This connection has no such tool. It has: {', '.join(tools)}.")
            text, failed = await run(tool.lane, partial(tool.call, target, call.arguments or {})), False
        except Exception as error:
            if not isinstance(error, StorykenError):
                _logger.exception("The tool %r hit a bug: %r", call.name, error)
            text, failed = described(error)[1].error.message, True
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)

    return Server(
        "storyken",
        version=_version(),
        instructions=instructions,
        get_tool_input_schema=lambda name: tools[name].schema if name in tools else None,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def _listed(tool: Tool) -> types.Tool:
    hints = types.ToolAnnotations(
        read_only_hint=tool.effect == "reads",
        destructive_hint=tool.effect == "removes",
        idempotent_hint=tool.effect == "reads",
        open_world_hint=False,
    )
    return types.Tool(
        name=tool.name, title=tool.title, description=tool.description, input_schema=tool.schema, annotations=hints
    )


def serve_stdio(server: Server[Any]) -> None:
    """Serve one client, until it closes standard input."""

    async def serve() -> None:
        async with stdio_server() as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())

    asyncio.run(serve())


def http_app(server: Server[Any]) -> ASGIApp:
    """Answers one request, which the guard has already admitted."""

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        manager = StreamableHTTPSessionManager(
            server, json_response=True, stateless=True, max_request_body_size=limits.REQUEST_BYTES
        )
        async with manager.run():
            await manager.handle_request(scope, receive, send)

    return app
