"""The one way out to a model server.

The SDKs read keys and headers from the environment, and log URLs. So they are given no secrets at all. This adds the
configured ones to requests for the configured address, and drops every header that it does not know.
"""

from urllib.request import getproxies, proxy_bypass

import httpx2

from storyken.errors import ModelError
from storyken.models.served.endpoint import Endpoint

_CONNECT_SECONDS = 10
_KEPT_HEADERS = ("accept", "accept-encoding", "content-length", "content-type", "anthropic-version")


def http_client(endpoint: Endpoint) -> httpx2.AsyncClient:
    return httpx2.AsyncClient(transport=_Transport(endpoint), timeout=None, follow_redirects=False, trust_env=False)


class _Transport(httpx2.AsyncBaseTransport):
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        # A proxy only tunnels HTTPS, but it would read the key in plain HTTP.
        tunnelled = endpoint.base.scheme == "https" and not proxy_bypass(endpoint.base.host)
        proxy = getproxies().get("https") if tunnelled else None
        self._inner = httpx2.AsyncHTTPTransport(proxy=proxy if not proxy or "://" in proxy else f"http://{proxy}")

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        endpoint, url = self._endpoint, request.url
        if (url.scheme, url.netloc) != (endpoint.base.scheme, endpoint.base.netloc):
            raise ModelError(f"a request for {endpoint.server} was addressed elsewhere, so it was not sent")
        query = b"&".join(part for part in (url.query, endpoint.query) if part)
        headers = {name: request.headers[name] for name in _KEPT_HEADERS if name in request.headers}
        sent = httpx2.Request(
            request.method,
            url.copy_with(query=query or None),
            headers={**headers, "host": url.netloc.decode(), "user-agent": "storyken", **endpoint.headers},
            stream=request.stream,
            extensions={"timeout": httpx2.Timeout(None, connect=_CONNECT_SECONDS).as_dict()},
        )
        response = await self._inner.handle_async_request(sent)
        if 300 <= response.status_code < 400:
            await response.aclose()
            raise ModelError(
                f"{endpoint.server} redirects elsewhere, and redirects are not followed: "
                "set STORYKEN_MODEL_URL to the final address"
            )
        return response

    async def aclose(self) -> None:
        await self._inner.aclose()
