"""A real server and Chromium. Every test ends by checking the console, and that nothing left loopback."""

import os
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import quote, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser import chromium, needed, opened
from tests.server.conftest import start  # noqa: F401

LOOKS = {"light": ("light", 1280, 800), "dark": ("dark", 1280, 800), "phone": ("light", 390, 800)}


class Studio:
    def __init__(self, tab, link):
        self.page, self.errors, self.link = tab.page, tab.errors, link
        self.base = f"http://{urlsplit(link).netloc}"
        self.refusals = False  # set it where the server is meant to refuse, which the browser logs
        self.page.on("console", self._note)

    def _note(self, message):
        if message.type == "error" and not (self.refusals and message.text.startswith("Failed to load resource")):
            self.errors.append(f"{message.text} at {message.location['url']}")

    def open(self, page, story=None, **params):
        """Load a page afresh, and wait until all of it has."""
        path = f"stories/{quote(story.id, safe='')}/{page}" if story else page
        self.page.goto("about:blank")
        self.page.goto(f"{self.base}/#/{path}" + (f"?{urlencode(params)}" if params else ""))
        self.settle()
        return self.page

    def settle(self):
        expect(self.page.locator("main h1")).to_be_attached()
        expect(self.page.locator("main[aria-busy], .loaded[aria-busy], .skeleton")).to_have_count(0)

    def audit(self, name):
        """No serious axe finding and no sideways scroll, in both themes and at phone width.

        With STUDIO_SHOTS set to a folder, it saves a screenshot of each there.
        """
        self.settle()
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(Path(needed(os.environ.get("TEST_AXE"), "axe-core")).read_text(encoding="utf-8") + ";0")
        for look in ("dark", "phone", "light"):
            scheme, width, height = LOOKS[look]
            self.page.emulate_media(color_scheme=scheme)
            self.page.set_viewport_size({"width": width, "height": height})
            self.settle()
            if folder := os.environ.get("STUDIO_SHOTS"):
                self.page.screenshot(path=Path(folder, f"{name}-{look}.png"))
            only = {"runOnly": ["color-contrast"]} if look == "dark" else {}
            found = self.page.evaluate("o => axe.run({resultTypes: ['violations'], preload: false, ...o})", only)
            serious = [v for v in found["violations"] if v["impact"] in ("serious", "critical")]
            assert [(look, v["id"], v["nodes"][0]["html"], v["nodes"][0]["failureSummary"]) for v in serious] == []
            assert self.page.evaluate("document.documentElement.scrollWidth - innerWidth") <= 0, look


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def studio_of(browser, start):  # noqa: F811
    """Serve a library, and follow its link."""
    with ExitStack() as stack:
        tabs = []

        def serve(library):
            link = start(library)
            tabs.append(stack.enter_context(opened(browser, "about:blank")))
            studio = Studio(tabs[-1], link)
            studio.page.goto(link)
            studio.settle()
            return studio

        yield serve
        assert [problem for tab in tabs for problem in (*tab.errors, *tab.outside)] == []


@pytest.fixture
def studio(studio_of, library):
    """With no chat model."""
    return studio_of(library)


@pytest.fixture
def example(library):
    return library.create_example()
