"""Where a model is served, in which dialect, and with which secrets."""

import re
from base64 import b64encode
from dataclasses import dataclass, field
from typing import Literal, Self
from urllib.parse import unquote

import httpx2

from storyken.errors import ModelError


@dataclass(frozen=True, slots=True)
class Dialect:
    wire: Literal["openai", "anthropic", "gemini"]
    route: str  # a pattern for the end of a pasted URL that the SDK adds again
    key_header: str = "authorization"
    key_scheme: str = "Bearer "
    official_url: str | None = None
    seller: str | None = None  # as genai-prices calls it
    most_stops: int | None = None
    # In order of trial. Local servers may ignore the newer name in silence, and OpenAI rejects the older.
    length_fields: tuple[str, ...] = ()


_COMPATIBLE = Dialect(
    "openai", "/chat/completions", most_stops=4, length_fields=("max_tokens", "max_completion_tokens")
)
_PROVIDERS = {
    "openai": Dialect(
        "openai",
        "/chat/completions",
        official_url="https://api.openai.com/v1",
        seller="openai",
        most_stops=4,
        length_fields=("max_completion_tokens", "max_tokens"),
    ),
    "anthropic": Dialect("anthropic", "/v1(/messages)?", "x-api-key", "", "https://api.anthropic.com", "anthropic"),
    "gemini": Dialect(
        "gemini",
        "/v1(beta)?(/models(/.*)?)?",
        "x-goog-api-key",
        "",
        "https://generativelanguage.googleapis.com",
        "google",
        most_stops=5,
    ),
}


@dataclass(frozen=True, slots=True)
class Endpoint:
    label: str  # the model as the user named it
    model: str  # the model as the server knows it
    dialect: Dialect
    base: httpx2.URL  # without userinfo or query, so it is safe to show
    query: bytes = field(repr=False)
    headers: dict[str, str] = field(repr=False)
    secrets: tuple[str, ...] = field(repr=False)

    @classmethod
    def of(cls, model: str, url: str | None, key: str | None) -> Self:
        label, url, key = model.strip(), (url or "").strip(), (key or "").strip()
        prefix = provider(label)
        dialect, name = (_PROVIDERS[prefix], label.partition(":")[2]) if prefix else (_COMPATIBLE, label)
        if not name:
            raise ModelError("the model has no name: set STORYKEN_MODEL")
        if not url and not dialect.official_url:
            raise ModelError(
                f"the model {label} has no address: set STORYKEN_MODEL_URL to its OpenAI-compatible server, "
                "or start its name with anthropic:, gemini: or openai:"
            )
        if not url and not key:
            raise ModelError(f"the model {label} needs a key: set STORYKEN_MODEL_KEY")
        if not (key.isascii() and key.isprintable()):
            raise ModelError("the model's key holds characters that no key has: check STORYKEN_MODEL_KEY")
        address = _parsed(url or dialect.official_url or "")
        path = re.sub(f"{dialect.route}$", "", address.path.rstrip("/"))
        base = address.copy_with(username="", password="", path=path or "/", query=None, fragment=None)
        login = b64encode(f"{address.username}:{address.password}".encode()).decode() if address.userinfo else ""
        headers = {"authorization": f"Basic {login}"} if login else {}
        if key:
            headers[dialect.key_header] = dialect.key_scheme + key
        written = [*address.userinfo.decode().split(":"), *re.findall("=([^&]+)", address.query.decode())]
        secrets = {key, login, address.query.decode(), *written, *map(unquote, written)} - {""}
        return cls(label, name, dialect, base, address.query, headers, tuple(sorted(secrets, key=len, reverse=True)))

    @property
    def server(self) -> str:
        return f"the model server at {self.base.netloc.decode()}"

    @property
    def official(self) -> bool:
        return any(self.base.host == httpx2.URL(known.official_url or "").host for known in _PROVIDERS.values())


def provider(model: str) -> str | None:
    """The provider that a model's name starts with, if any."""
    prefix, colon, _ = model.strip().partition(":")
    return prefix if colon and prefix in _PROVIDERS else None


def _parsed(url: str) -> httpx2.URL:
    try:
        address = httpx2.URL(url)
        if address.scheme in ("http", "https") and address.host and 0 <= (address.port or 0) < 2**16:
            return address
    except (httpx2.InvalidURL, UnicodeError):
        pass
    raise ModelError("the model's URL is malformed: set STORYKEN_MODEL_URL to something like http://localhost:8080/v1")
