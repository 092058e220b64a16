"""How the studio's pages prove that they were opened by the token's link.

It takes two secrets, both made from the token. Scripts cannot read the cookie, and other sites cannot send it. But a
browser gives a host's cookies to every port on it, so the page also sends a key that only its own origin can read.
"""

import hmac
from dataclasses import dataclass, field
from functools import cached_property

from starlette.datastructures import Headers
from starlette.requests import Request, cookie_parser
from starlette.responses import Response

_KEY_HEADER = "x-storyken-key"
_SECONDS = 400 * 86_400  # the most that browsers allow


@dataclass(frozen=True)
class Session:
    token: bytes = field(repr=False)

    @cached_property
    def key(self) -> str:
        return self._derived("key")

    def is_token(self, sent: str) -> bool:
        return hmac.compare_digest(sent.encode(errors="replace"), self.token)

    def set_cookie(self, request: Request, response: Response) -> None:
        secure = request.url.scheme == "https" or request.headers.get("x-forwarded-proto") == "https"
        value = self._derived("cookie")
        response.set_cookie(self._name, value, _SECONDS, secure=secure, httponly=True, samesite="strict")

    def has_cookie(self, headers: Headers) -> bool:
        sent = cookie_parser(headers.get("cookie", "")).get(self._name, "")
        return hmac.compare_digest(sent.encode(), self._derived("cookie").encode())

    def admits(self, headers: Headers) -> bool:
        own_page = headers.get("sec-fetch-site", "same-origin") == "same-origin"
        has_key = hmac.compare_digest(headers.get(_KEY_HEADER, "").encode(), self.key.encode())
        return own_page and has_key and self.has_cookie(headers)

    @cached_property
    def _name(self) -> str:
        """Servers with different tokens on one host each have their own."""
        return f"storyken-{self._derived('name')[:8]}"

    def _derived(self, purpose: str) -> str:
        return hmac.new(self.token, f"studio {purpose}".encode(), "sha256").hexdigest()
