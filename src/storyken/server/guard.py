"""What a request must pass before it reaches a route: host, origin, token and size, in that order."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from hmac import compare_digest

from starlette.datastructures import Headers, QueryParams
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from storyken import limits
from storyken.errors import TooLargeError
from storyken.server.addresses import Addresses
from storyken.server.failures import failure
from storyken.server.game import wire

_ON_EVERY_REPLY = [
    (b"cache-control", b"no-store"),
    (b"referrer-policy", b"no-referrer"),
    (b"x-content-type-options", b"nosniff"),
]
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST, PATCH, DELETE",
    "Access-Control-Allow-Private-Network": "true",
    "Access-Control-Max-Age": "600",
}
_HEADER_NAME = re.compile(r"[\w.-]+", re.ASCII)
_WRONG_HOST = "The Host header is not a name of this server. Use localhost, or start the server with that host allowed."
_WRONG_ORIGIN = "Pages from this origin may not call the server. Start the server with that origin allowed."
_WRONG_TOKEN = (
    "The token is missing or wrong. Send the header `Authorization: Bearer TOKEN`, "
    "with the token from the link that the server printed."
)


@dataclass(frozen=True)
class Guard:
    """Plain ASGI middleware. It judges a request by its headers, so a refused body is never read."""

    app: ASGIApp
    token: bytes = field(repr=False)
    addresses: Addresses
    public: Collection[str]  # paths that anyone may GET
    linkable: Collection[str]  # paths whose GET may carry the token in the query, as a link must
    files: Collection[re.Pattern[str]]  # paths that take a whole file

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await (self.app if scope["type"] == "lifespan" else WebSocketClose())(scope, receive, send)
        headers, added = Headers(scope=scope), _ON_EVERY_REPLY
        host, origin = headers.get("host", ""), headers.get("origin")
        most, refusal = self._most_bytes(scope["path"]), wire.failure if wire.owns(scope["path"]) else failure

        async def reply(message: Message) -> None:
            if message["type"] == "http.response.start":
                message = {**message, "headers": [*message.get("headers", ()), *added]}
            await send(message)

        if not self.addresses.knows_host(host):
            return await refusal(403, _WRONG_HOST)(scope, receive, reply)
        if origin is not None:
            if not self.addresses.knows_origin(origin, host):
                return await refusal(403, _WRONG_ORIGIN)(scope, receive, reply)
            added = [*added, (b"access-control-allow-origin", origin.encode("latin-1")), (b"vary", b"Origin")]
            if scope["method"] == "OPTIONS" and "access-control-request-method" in headers:
                return await _preflight(headers)(scope, receive, reply)
        if not self._admits(scope, headers):
            return await refusal(401, _WRONG_TOKEN, {"WWW-Authenticate": "Bearer"})(scope, receive, reply)
        if (declared := headers.get("content-length", "")).isdecimal() and float(declared) > most:
            return await refusal(413, _too_large(most))(scope, receive, reply)
        return await self.app(scope, _counting(receive, most), reply)

    def _most_bytes(self, path: str) -> int:
        if wire.owns(path):
            return wire.most_bytes(path)
        return limits.FILE_BYTES if any(file.fullmatch(path) for file in self.files) else limits.REQUEST_BYTES

    def _admits(self, scope: Scope, headers: Headers) -> bool:
        scheme, _, sent = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and self._is_token(sent.strip()):
            return True
        if scope["path"] == wire.HEALTH:
            return True
        if scope["method"] not in ("GET", "HEAD"):
            return False
        if scope["path"] in self.linkable:
            return self._is_token(QueryParams(scope["query_string"]).get("token", ""))
        return scope["path"] in self.public

    def _is_token(self, sent: str) -> bool:
        return compare_digest(sent.encode(), self.token)


def _preflight(headers: Headers) -> Response:
    """Any header is allowed: SDKs add their own, such as `X-Stainless-*` and `Mcp-*`, and only the token admits."""
    asked = _HEADER_NAME.findall(headers.get("access-control-request-headers", ""))
    allowed = ", ".join(["Authorization", "Content-Type", *asked])
    return Response(status_code=204, headers={**_PREFLIGHT, "Access-Control-Allow-Headers": allowed})


def _counting(receive: Receive, most: int) -> Receive:
    """A chunked body declares no length."""
    size = 0

    async def counted() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > most:
            raise TooLargeError(_too_large(most))
        return message

    return counted


def _too_large(most: int) -> str:
    return f"The body is over this route's limit of {most:,} bytes. Send it in smaller pieces."
