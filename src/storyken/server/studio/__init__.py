"""The studio: static files, which hold no story and so are public, and the link that signs a browser in."""

from collections.abc import MutableMapping
from pathlib import Path
from typing import Any

from starlette.requests import Request
from starlette.responses import FileResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from storyken.server.studio.session import Session

FILES = "/studio/"
_FOLDER = Path(__file__).with_name("static")
# Windows takes types from its registry, where a script is often plain text, and a browser will not run that.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
)


class _Files(StaticFiles):
    async def get_response(self, path: str, scope: MutableMapping[str, Any]) -> Response:
        response = await super().get_response(path, scope)
        response.headers["content-type"] = _TYPES.get(Path(path).suffix, "text/plain")
        response.headers["cache-control"] = "no-cache"
        return response


def routes(session: Session) -> list[BaseRoute]:
    async def page(request: Request) -> Response:
        if "token" not in request.query_params:
            return FileResponse(_FOLDER / "index.html", headers={"Content-Security-Policy": _POLICY})
        # The token leaves the address bar at once. A wrong one signs nobody in, and the page says so.
        if not session.is_token(request.query_params["token"]):
            return RedirectResponse("./#refused", 303)
        response = RedirectResponse(f"./#key={session.key}", 303)
        session.set_cookie(request, response)
        return response

    return [Route("/", page), Mount(FILES.rstrip("/"), _Files(directory=_FOLDER))]
