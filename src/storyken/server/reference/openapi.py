"""The OpenAPI spec. FastAPI writes it from the routes' types, and has no part in serving them."""

import inspect
import warnings
from functools import cache
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import Body, Path, Query, Security
from fastapi.openapi.utils import get_openapi
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from pydantic.warnings import UnsupportedFieldAttributeWarning
from starlette.responses import JSONResponse, Response
from starlette.routing import compile_path

from storyken.library.replying import Reply
from storyken.server.failures import Failure
from storyken.server.relay import Writing
from storyken.server.routes import PUBLIC, TOPICS
from storyken.server.routing import Route, Zip

Json = dict[str, Any]

_ABOUT = (
    "Send JSON, with the header `Authorization: Bearer TOKEN`. Unknown fields are refused. "
    'An error comes as `{"error": {"type": ..., "message": ...}}`. The OpenAPI spec is at `/openapi.json`.'
)
_BEARER = HTTPBearer(scheme_name="bearer", description="The token in the link that the server prints.")
_IN_PATH = {
    "story": "The story's id, never its title.",
    "world": "The world's id, never its name.",
    "chat": "The chat's id, which is also its story's.",
    "npc": "The NPC's id.",
    "profile": "The profile's name.",
    "trace": "The trace's id.",
    "fact": "The fact's id.",
    "session_id": "The save's `session_id`.",
    "event": "The event's id.",
    "checkpoint": "The checkpoint's name.",
    "entry": "The diary entry's id.",
    "proposal": "The proposed fact's id.",
    "memory": "The memory's id.",
    "character": "A character's name or id.",
    "key": "An id, a character's name or an entry's title.",
}
_FILE = {"required": True, "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}
_SHAPES: dict[object, Any] = {bytes: dict[str, Any], Writing: Reply, Zip: None}
_NOT_JSON: dict[object, dict[int | str, Json]] = {
    Writing: {200: {"content": {"text/event-stream": {"schema": {"type": "string"}}}}},
    Zip: {200: {"content": {"application/zip": {"schema": {"type": "string", "format": "binary"}}}}},
}
_FAILURE: dict[int | str, Json] = {
    "default": {"model": Failure, "description": "Refused or failed. The message says why."}
}


@cache
def spec() -> Json:
    with warnings.catch_warnings():
        # FastAPI hides this itself, except for models that are built on first use, as ours are.
        warnings.simplefilter("ignore", UnsupportedFieldAttributeWarning)
        written = get_openapi(
            title="storyken",
            version=version("storyken"),
            description=_ABOUT,
            routes=[_described(route, topic.title) for topic in TOPICS for route in topic.routes],
            tags=[{"name": topic.title} for topic in TOPICS],
            separate_input_output_schemas=False,
        )
    for schema in written["components"]["schemas"].values():
        for field in schema.get("properties", {}).values():
            # Such a default depends on other fields. A generated client that sent it could make a secret public.
            if "if left out" in field.get("description", "").lower():
                field.pop("default", None)
    return written


def _described(route: Route, topic: str) -> APIRoute:
    types, result = route.types, route.types["return"]
    taken: Json = {name: Annotated[str, Path(description=_IN_PATH[name])] for name in compile_path(route.path)[2]}
    for name, source in (("query", Query()), ("body", Body())):
        if (model := types.get(name, bytes)) is not bytes:
            taken[name] = Annotated[model, source]

    def outline() -> None:
        """Stands for the route's function, with its parameters in FastAPI's terms."""

    outline.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=shape) for name, shape in taken.items()]
    )
    summary, _, description = inspect.cleandoc(route.doc).partition("\n\n")
    described = APIRoute(
        route.path,
        outline,
        methods=[route.method],
        operation_id=route.name,
        summary=summary,
        tags=[topic],
        status_code=204 if result is None else 200,
        response_model=_SHAPES.get(result, result),
        response_class=Response if result is Zip else JSONResponse,  # with Zip itself, errors would be listed as zips
        response_description="Done.",
        responses=_FAILURE | _NOT_JSON.get(result, {}),
        dependencies=[] if route.path in PUBLIC else [Security(_BEARER)],
        openapi_extra={"requestBody": _FILE} if types.get("body") is bytes else None,
    )
    described.description = description
    return described
