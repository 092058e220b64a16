"""Routes as plain typed functions, and how a request becomes a call to one.

A function asks for what it needs by the names of its parameters: `library`, `body` (a model, `bytes` for a file,
or `Uploads`), `query` (a model), or a name from its path. `story` and `world` come as handles, and `holder` is
whichever of the two the path has. Its docstring and its return type go into the OpenAPI spec.

FastAPI's own dispatch would import and build every route's validators before the first request, and would parse
bodies on the event loop. Here nothing is built until it is used, and a request's work is one call on one thread.
"""

import codecs
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from pydantic import TypeAdapter
from pydantic_core import from_json
from starlette.requests import Request
from starlette.responses import Response

from storyken.errors import InvalidInputError
from storyken.library.library import Library
from storyken.library.live import collector_paused
from storyken.server.uploads import Uploads, uploads
from storyken.server.workers import Lane
from storyken.story.fields import Id, Model, checked

F = TypeVar("F", bound=Callable[..., Any])

STORY = "/v1/stories/{story}"
WORLD = "/v1/worlds/{world}"
UNSENT: Any = None  # the default of a field that may be left out, but may not be null

_HANDLES: Mapping[str, Callable[[Library, str], object]] = {"story": Library.story_by_id, "world": Library.world_by_id}


class Fields(Model):
    """The fields of a body or a query."""

    def sent(self) -> dict[str, Any]:
        """Only those that the client sent, so that null and left out can mean different things."""
        return {name: getattr(self, name) for name in self.model_fields_set}


class Zip(Response):
    media_type = "application/zip"


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    name: str
    doc: str
    function: Callable[..., Any]
    lane: Lane

    @property
    def types(self) -> Mapping[str, Any]:
        return self.function.__annotations__

    def call(self, library: Library, request: Request, body: bytes) -> Any:
        """Check the request and call the function. This blocks."""
        return self.function(**self._arguments(library, request, body))

    def answer(self, library: Library, request: Request, body: bytes) -> Response:
        """Make the call, and write its result."""
        result = self.call(library, request, body)
        if result is None:
            return Response(status_code=204)
        if isinstance(result, Response):
            return result
        content = result if isinstance(result, bytes) else self._result.dump_json(result)
        return Response(content, media_type="application/json")

    @cached_property
    def _result(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.types["return"])

    def _arguments(self, library: Library, request: Request, body: bytes) -> dict[str, object]:
        # The path is decoded before it is matched, so an id with a slash in it would pick another route.
        if b"%2f" in request.scope.get("raw_path", b"").lower():
            raise InvalidInputError("An id or a name in a path cannot hold a slash.")
        given: dict[str, object] = {"library": library}
        for name, value in request.path_params.items():
            key = checked(Id, value, name)
            given[name] = _HANDLES[name](library, key) if name in _HANDLES else key
        # What a route does not take is refused too: an `as_of` in the wrong place would otherwise show the future.
        if "query" in self.types or request.scope["query_string"]:
            filled = {name: value for name, value in request.query_params.items() if value}
            given["query"] = checked(self.types.get("query", Fields), filled, "query")
        if self.types.get("body") is bytes:
            given["body"] = body
        elif self.types.get("body") is Uploads:
            given["body"] = uploads(request.headers.get("content-type", ""), body)
        elif "body" in self.types or body:
            with collector_paused():
                given["body"] = checked(self.types.get("body", Fields), _parsed(body), "")
        wanted = {name: value for name, value in given.items() if name in self.types}
        if "holder" in self.types:
            wanted["holder"] = given.get("story") or given["world"]
        return wanted


def _parsed(body: bytes) -> object:
    """The content type is ignored: it is the token that keeps other sites' forms out."""
    try:
        value = from_json(body.removeprefix(codecs.BOM_UTF8) or b"{}", allow_inf_nan=False)
    except ValueError as error:
        raise InvalidInputError(f"The body is not valid JSON in UTF-8: {error}.") from None
    if not isinstance(value, dict):
        raise InvalidInputError("The body must be a JSON object.")
    return value


@dataclass(frozen=True)
class Topic:
    """Routes that belong together in the reference."""

    title: str
    routes: list[Route] = field(default_factory=list)

    def route(self, method: str, path: str, name: str = "", doc: str = "", lane: Lane = "plain") -> Callable[[F], F]:
        """Make a function a route. Unless others are given, its name and its docstring are the operation's.

        One that may wait for a chat model needs a `lane` other than the plain one.
        """

        def add(function: F) -> F:
            words = name or function.__name__, doc or function.__doc__ or ""
            self.routes.append(Route(method, path, *words, function, lane))
            return function

        return add
