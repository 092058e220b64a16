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
    """`type` says what kind of error it is, and `message` names the cause."""

    type: str
    message: str


@dataclass(frozen=True, slots=True)
class Failure:
    """The body of every reply with a status of 400 or more."""

    error: Problem


class StoppingError(errors.StorykenError):
    def __init__(self) -> None:
        super().__init__("The server is stopping, and will not wait for the model. Ask again once it is back.")


def failure(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    return _response(status, _body(TYPES.get(status, "error"), message), headers)


def described(error: Exception) -> tuple[int, Failure]:
    """The status and the body for an error."""
    if not isinstance(error, errors.StorykenError):
        return 500, _body(TYPES[500], "The server hit a bug. Its log has the details.")
    # What is left is the database or a model, and either may work on another try.
    status = next((status for kind, status in _STATUSES if isinstance(error, kind)), 503)
    return status, _body("model_unavailable" if isinstance(error, errors.ModelError) else TYPES[status], str(error))


def _body(kind: str, message: str) -> Failure:
    if len(message) > _MESSAGE_CHARACTERS:
        message = f"{message[:_MESSAGE_CHARACTERS]}…"
    return Failure(Problem(kind, message.encode(errors="replace").decode()))


def _response(status: int, body: Failure, headers: Mapping[str, str] | None = None) -> Response:
    return Response(to_json(body), status, headers, "application/json")


async def _on_purpose(_: Request, error: Exception) -> Response:
    return _response(*described(error))


async def _unrouted(_: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    what = "There is no such route" if error.status_code == 404 else error.detail
    return failure(error.status_code, f"{what}. GET /openapi.json lists the routes.", error.headers)


async def _abandoned(_: Request, __: Exception) -> Response:
    return failure(400, "The connection closed before the whole body arrived.")


async def _unexpected(_: Request, error: Exception) -> Response:
    # uvicorn logs the traceback and then drops the connection.
    return _response(*described(error), {"Connection": "close"})


HANDLERS = {
    errors.StorykenError: _on_purpose,
    HTTPException: _unrouted,
    ClientDisconnect: _abandoned,
    Exception: _unexpected,
}
