"""The routes that describe the others. They import what they need when first asked, to keep start-up quick."""

from starlette.responses import HTMLResponse, JSONResponse, Response

from storyken.server.routing import Fields, Topic

topic = Topic("Documentation")


class Link(Fields):
    token: str | None = None  # the guard has already checked it


@topic.route("GET", "/openapi.json")
def openapi(query: Link) -> Response:
    from storyken.server.reference.openapi import spec

    return JSONResponse(spec())


@topic.route("GET", "/docs")
def reference_page(query: Link) -> Response:
    from storyken.server.reference import page
    from storyken.server.reference.openapi import spec

    return HTMLResponse(page.render(spec()), headers={"Content-Security-Policy": page.POLICY})
