"""Runs the SDKs' async code for synchronous callers on any thread."""

import asyncio
import threading
import weakref
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")


class Loop:
    """An event loop on a thread of its own, so that connections outlive a call. It ends when it is dropped."""

    def __init__(self, clean_up: Callable[[], Awaitable[None]]) -> None:
        self._loop = loop = asyncio.new_event_loop()
        threading.Thread(target=_run, args=(loop, clean_up), name="storyken-model", daemon=True).start()
        weakref.finalize(self, loop.call_soon_threadsafe, loop.stop).atexit = False

    def start(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        """Cancelling the future cancels the work."""
        return asyncio.run_coroutine_threadsafe(work, self._loop)


def _run(loop: asyncio.AbstractEventLoop, clean_up: Callable[[], Awaitable[None]]) -> None:
    with asyncio.Runner(loop_factory=lambda: loop) as runner:
        runner.get_loop().run_forever()
        loop.run_until_complete(clean_up())
