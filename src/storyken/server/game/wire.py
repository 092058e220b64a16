"""The protocol's bodies, sizes and errors."""

from collections.abc import Mapping
from typing import Any

from pydantic_core import from_json, to_json
from starlette.responses import Response

from storyken import errors, limits
from storyken.server.failures import TYPES, described

BASE = "/game"
HEALTH, LISTEN = f"{BASE}/health.php", f"{BASE}/listen.php"
VERSION = 1

_CODES = (
    (errors.BadAudioError, 400, "bad_audio"),
    (errors.InvalidInputError, 400, "bad_request"),  # a field that is too long, too: 413 is for the whole body
    (errors.SchemaTooNewError, 503, "schema_too_new"),
    (errors.StorageError, 503, "database_unavailable"),
)


class RefusalError(errors.StorykenError):
    def __init__(self, status: int, code: str, message: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.status, self.code, self.headers = status, code, headers


def owns(path: str) -> bool:
    return path == BASE or path.startswith(f"{BASE}/")


def most_bytes(path: str) -> int:
    return limits.AUDIO_BYTES if path == LISTEN else limits.GAME_REQUEST_BYTES


def parsed(body: bytes) -> dict[str, Any]:
    try:
        fields = from_json(body.removeprefix(b"\xef\xbb\xbf"), allow_inf_nan=False)
    except ValueError as error:
        raise RefusalError(400, "bad_json", f"The body is not JSON in UTF-8: {error}.") from None
    if not isinstance(fields, dict):
        raise RefusalError(400, "bad_json", "The body must be a JSON object.")
    return fields


def reply(fields: Mapping[str, object], status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    body = {"protocol": VERSION, "ok": status == 200, **fields}
    return Response(to_json(body), status, headers, "application/json")


def failure(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    """What the guard refuses."""
    return reply({"error": {"code": TYPES[status], "message": message}}, status, headers)


def refusal(error: Exception, provider: str) -> RefusalError:
    """`provider` is what the endpoint may wait for: `llm`, `tts` or `stt`."""
    if isinstance(error, RefusalError):
        return error
    status, body = described(error)
    message = body.error.message
    if isinstance(error, errors.GameConflictError):
        return RefusalError(409, error.code, message)
    if isinstance(error, errors.AudioOffError):
        return RefusalError(503, f"{provider}_disabled", message)
    for kind, known, code in _CODES:
        if isinstance(error, kind):
            return RefusalError(known, code, message)
    if status == 503:  # the model failed, or the server stopped waiting for it
        return RefusalError(502, f"{provider}_unavailable", message)
    return RefusalError(500, "internal_error", message)
