"""A thread that works on stories without being asked: the organizer has one, and the indexer another."""

import logging
import threading
import time
from collections.abc import Callable, Iterator

from storyken.errors import NotFoundError, StorykenError

_PAUSE = 0.25  # seconds after a change, which is usually followed at once by a read that should not have to share
_log = logging.getLogger("storyken")

# It yields after each task, and ends by yielding when to come back, if anything is waiting for that.
Work = Callable[[str], Iterator[float | None]]


class Background:
    """Stories take turns, a task at a time. The thread lives only while there is work."""

    def __init__(self, work: Work) -> None:
        self._work = work
        self._due: dict[str, float] = {}
        self._changed = threading.Condition()
        self._running = self._closed = False

    def wake(self, story: str, after: float = _PAUSE) -> None:
        with self._changed:
            self._due[story] = min(self._due.get(story, float("inf")), time.monotonic() + after)
            self._changed.notify()
            if not self._running and not self._closed:
                self._running = True
                threading.Thread(target=self._loop, name="storyken-background", daemon=True).start()

    def close(self) -> None:
        """A request in flight is abandoned. Its work is still due the next time."""
        with self._changed:
            self._closed = True
            self._changed.notify()

    def _loop(self) -> None:
        runs: dict[str, Iterator[float | None]] = {}
        while self._take_up(runs):
            story = next(iter(runs))
            run = runs.pop(story)
            try:
                if (later := next(run)) is not None:
                    self.wake(story, later)
                runs[story] = run
            except (StopIteration, NotFoundError):
                pass
            except Exception as error:
                if not self._closed:
                    _log.warning(
                        "Background work stopped on story %s: %s",
                        story,
                        error,
                        exc_info=not isinstance(error, StorykenError),
                    )

    def _take_up(self, runs: dict[str, Iterator[float | None]]) -> bool:
        with self._changed:
            while not self._closed and (runs or self._due):
                for story in [story for story, at in self._due.items() if at <= time.monotonic() and story not in runs]:
                    del self._due[story]
                    runs[story] = self._work(story)
                if runs:
                    return True
                self._changed.wait(min(self._due.values()) - time.monotonic())
            self._running = False
            return False
