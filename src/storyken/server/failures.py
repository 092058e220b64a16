"""The one shape that every error takes over HTTP."""

from collections.abc import Mapping
from dataclasses import dataclass

from pydantic_core import to_json
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from storyken import errors

TYPES = {
    400: "bad_request",
    401: "unauthorized",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    409: "conflict",
    413: "too_large",
    422: "invalid_input",
    500: "internal",
    503: "unavailable",
}
_STATUSES = (
    (errors.TooLargeError, 413),
    (errors.InvalidInputError, 422),
    (errors.NotFoundError, 404),
    (errors.ConflictError, 409),
)
_MESSAGE_CHARACTERS = 600


@dataclass(frozen=True, slots=True)
class Problem:
    """`type` goes with the status, and `message` names the cause."""

    type: str
    message: str


@dataclass(frozen=True, slots=True)
class Failure:
    """The body of every reply with a status of 400 or more."""

    error: Problem


def failure(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    if len(message) > _MESSAGE_CHARACTERS:
        message = f"{message[:_MESSAGE_CHARACTERS]}…"
    problem = Problem(TYPES.get(status, "error"), message.encode(errors="replace").decode())
    return Response(to_json(Failure(problem)), status, headers, "application/json")


async def _on_purpose(_: Request, error: Exception) -> Response:
    # What is left is the database or the embedder, and either may work on another try.
    return failure(next((status for kind, status in _STATUSES if isinstance(error, kind)), 503), str(error))


async def _unrouted(_: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    what = "There is no such route" if error.status_code == 404 else error.detail
    return failure(error.status_code, f"{what}. GET /openapi.json lists the routes.", error.headers)


async def _abandoned(_: Request, __: Exception) -> Response:
    return failure(400, "The connection closed before the whole body arrived.")


async def _unexpected(_: Request, __: Exception) -> Response:
    # uvicorn logs the traceback and then drops the connection.
    return failure(500, "The server hit a bug. Its log has the details.", {"Connection": "close"})


HANDLERS = {
    errors.StorykenError: _on_purpose,
    HTTPException: _unrouted,
    ClientDisconnect: _abandoned,
    Exception: _unexpected,
}
