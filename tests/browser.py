"""Headless Chromium that can reach nothing but loopback.

with chromium() as browser, opened(browser, url) as tab:
    tab.page.click("button")
    assert not tab.errors
"""

import os
import shutil
from contextlib import contextmanager
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Page, expect, sync_playwright

PATIENCE_MS = 60_000  # never reached in a passing test, however busy the machine
_LOOPBACK = ("127.0.0.1", "localhost")
_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND" + "".join(f", EXCLUDE {host}" for host in _LOOPBACK),
]


def needed(found, what):
    """Skip without it on a user's machine, and fail in CI."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}: run it through .ci/with-browser")
    return found


@contextmanager
def chromium():
    """Keep it to one module's fixture: while Playwright runs, its thread cannot start another event loop."""
    program = needed(os.environ.get("TEST_CHROMIUM") or shutil.which("chromium"), "Chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program, args=_FLAGS) as browser:
        yield browser


@dataclass
class Tab:
    page: Page
    errors: list[str] = field(default_factory=list)  # uncaught in the page, with their stacks
    outside: list[str] = field(default_factory=list)  # addresses beyond loopback that it asked for, in vain


@contextmanager
def opened(browser, url, width=1280, height=800):
    with browser.new_context(viewport={"width": width, "height": height}, reduced_motion="reduce") as context:
        context.set_default_timeout(PATIENCE_MS)
        tab = Tab(context.new_page())

        def note(request):
            if request.url.startswith("http") and urlsplit(request.url).hostname not in _LOOPBACK:
                tab.outside.append(request.url)

        tab.page.on("request", note)
        tab.page.on("pageerror", lambda error: tab.errors.append(error.stack or error.message))
        tab.page.goto(url)
        yield tab
