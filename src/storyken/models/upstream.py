"""The OpenAI-compatible server that the proxy stands in front of."""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import NamedTuple

import httpx2

from storyken.errors import ModelError
from storyken.models.served.endpoint import Endpoint, provider
from storyken.models.served.transport import http_client

_PASSED = re.compile(r"content-type|retry-after(-ms)?|x-request-id|x-should-retry|x-ratelimit-.*")
_SHORTEST_KEY = 8  # a shorter one, such as "none" or "ollama", is a placeholder that replies may hold by chance
_UNSET = "The proxy has no upstream. Set STORYKEN_PROXY_URL to an OpenAI-compatible server, and restart."


class Answer(NamedTuple):
    status: int
    headers: dict[str, str]
    body: AsyncIterator[bytes]


class Upstream:
    """Only a route's name and a body go in, so nothing in a client's request can choose an address or a header."""

    def __init__(self, model: str, url: str | None, key: str | None, timeout: float) -> None:
        prefix = provider(model)
        if prefix not in (None, "openai") or not (url or prefix):
            raise ModelError(_UNSET)
        try:
            self._endpoint = Endpoint.of(model or "any", url, key)
        except ModelError as error:
            raise ModelError(str(error) if model else str(error).replace("_MODEL_", "_PROXY_")) from None
        self._setting = "STORYKEN_MODEL_URL" if model else "STORYKEN_PROXY_URL"
        self._client, self._timeout = http_client(self._endpoint), timeout
        written = {form for s in self._endpoint.secrets for form in (s, json.dumps(s)[1:-1], s.replace("/", r"\/"))}
        self._secrets = sorted((form.encode() for form in written), key=len, reverse=True)

    async def close(self) -> None:
        await self._client.aclose()

    @asynccontextmanager
    async def ask(self, route: str, body: bytes | None = None) -> AsyncIterator[Answer]:
        """POST the body, or GET without one. Leaving the block ends the request."""
        url = f"{str(self._endpoint.base).rstrip('/')}/{route}"
        headers = {"accept-encoding": "identity"} | ({"content-type": "application/json"} if body else {})
        request = self._client.build_request("POST" if body else "GET", url, content=body, headers=headers)
        with self._explained():
            async with asyncio.timeout(self._timeout):
                response = await self._client.send(request, stream=True)
        try:
            failed = response.is_error
            passed = {
                name.decode().lower(): self._scrubbed(value, failed).decode("latin-1")
                for name, value in response.headers.raw
                if _PASSED.fullmatch(name.decode("latin-1").lower())
            }
            yield Answer(response.status_code, passed, self._pieces(response))
        finally:
            await response.aclose()

    async def _pieces(self, response: httpx2.Response) -> AsyncIterator[bytes]:
        """Only an ending that may be the start of a key is held back, and an event never ends so."""
        pieces, held, failed = response.aiter_bytes(), b"", response.is_error
        while True:
            with self._explained():
                async with asyncio.timeout(self._timeout):
                    piece = await anext(pieces, None)
            if piece is None:
                break
            held = self._scrubbed(held + piece, failed)
            starts = (n for s in self._secrets for n in range(1, len(s)) if held.endswith(s[:n]))
            ready = len(held) - (0 if held.endswith(b"\n") else max(starts, default=0))
            yield held[:ready]
            held = held[ready:]
        yield held

    def _scrubbed(self, data: bytes, failed: bool) -> bytes:
        for secret in self._secrets:
            if len(secret) >= _SHORTEST_KEY and (
                failed or not re.fullmatch(rb"[\d-]+|[a-z]+", secret) or b'"error"' in data
            ):
                data = data.replace(secret, b"***")
            elif failed and len(secret) > 3:
                data = re.sub(rb"\b%s\b" % re.escape(secret), b"***", data)
        return data

    @contextmanager
    def _explained(self) -> Iterator[None]:
        server = self._endpoint.server.capitalize()
        try:
            yield
        except TimeoutError:
            raise ModelError(
                f"{server} was silent for {self._timeout:g} seconds. See STORYKEN_MODEL_TIMEOUT."
            ) from None
        except (httpx2.ConnectError, httpx2.ConnectTimeout):
            raise ModelError(f"{server} cannot be reached. Start it, or check {self._setting}.") from None
        except httpx2.HTTPError:
            raise ModelError(f"{server} broke off its answer. Check that it still runs, and retry.") from None
        except ModelError as error:
            raise ModelError(str(error).replace("STORYKEN_MODEL_URL", self._setting)) from None
