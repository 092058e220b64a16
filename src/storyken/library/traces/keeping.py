"""Traces are written behind their turns, many at once, so that no turn waits for the disk a second time."""

import atexit
import logging
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from storyken import limits
from storyken.library.background import Background
from storyken.library.settings import Settings
from storyken.store import traces
from storyken.store.database import Database
from storyken.store.traces import Basis

_DELAY = 1.0  # seconds
_BATCH, _MOST_WAITING = 50, 1_000
_log = logging.getLogger("storyken")


class Waiting(NamedTuple):
    story: str
    basis: Basis
    row: Callable[[], Mapping[str, object]]


class Reported(NamedTuple):
    story: str
    trace_id: str
    results: str


class Keeper:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database, self._settings = database, settings
        self.on = bool(settings.traces and settings.traces_mb)
        self._waiting = deque[Waiting | Reported](maxlen=_MOST_WAITING)
        self._writing = threading.Lock()
        self._background = Background(self._work)
        self._used = self._closed = False

    def put(self, item: Waiting | Reported) -> None:
        if self._closed or not self.on:
            return
        if not self._used:
            self._used = True
            atexit.register(self.flush)  # for a program that never closes its library
        self._waiting.append(item)
        self._background.wake("traces", _DELAY if len(self._waiting) < _BATCH else 0)

    def flush(self) -> None:
        """Write all that is waiting. Traces that cannot be written are lost, with a warning in the log."""
        with self._writing:
            batch = [self._waiting.popleft() for _ in range(len(self._waiting))]
            try:
                if batch:
                    self._write(batch)
            except Exception as error:
                lost(error)

    def close(self) -> None:
        self._closed = True
        self._background.close()
        self.flush()
        atexit.unregister(self.flush)

    def _work(self, _: str) -> Iterator[None]:
        self.flush()
        yield None

    def _write(self, batch: list[Waiting | Reported]) -> None:
        rows = []
        for item in batch:
            try:
                if isinstance(item, Waiting):
                    rows.append((item, {**item.row(), "story": item.story, "world": item.basis.world}))
            except ValueError as error:
                lost(error)
        with self._database.write() as connection:
            now = {story: traces.basis(connection, story) for story in {item.story for item in batch}}
            traces.add(connection, [row for item, row in rows if item.basis == now[item.story]])
            for item in batch:
                if isinstance(item, Reported):
                    traces.add_results(connection, *item)
            for story in now:
                traces.trim(connection, story, limits.TRACE_BYTES_PER_STORY, self._settings.traces)
            traces.trim(connection, None, self._settings.traces_mb * 2**20)


def lost(error: Exception) -> None:
    # Only the type: the message could hold words of the story, which a purge would miss.
    _log.warning("A trace could not be kept: %s.", type(error).__name__)
