"""The threads that requests run on."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Literal, TypeVar

T = TypeVar("T")

# Each lane has threads of its own, so that requests which wait for a chat model hold up no other kind.
# Recall is quick, except when it needs a view written or its memories refined.
Lane = Literal["plain", "recall", "work", "reply"]

# Far more than there are cores, so that requests waiting on one busy story do not hold up the others.
THREADS = 40
_IDLE_SECONDS = 60


class Workers:
    """A pool of daemon threads. The standard pool is joined at exit, which a silent model would hold up for minutes."""

    def __init__(self, lane: Lane) -> None:
        self._name = f"storyken-{lane}"
        self._jobs: deque[tuple[Future[Any], Callable[[], object]]] = deque()
        self._changed = threading.Condition()
        self._threads = self._idle = 0

    def submit(self, job: Callable[[], T]) -> Future[T]:
        future = Future[T]()
        with self._changed:
            if len(self._jobs) >= self._idle and self._threads < THREADS:
                threading.Thread(target=self._work, name=self._name, daemon=True).start()
                self._threads += 1
            self._jobs.append((future, job))
            self._changed.notify()
        return future

    def _work(self) -> None:
        while self._do_one():
            pass

    def _do_one(self) -> bool:
        with self._changed:
            self._idle += 1
            self._changed.wait_for(lambda: self._jobs, _IDLE_SECONDS)
            self._idle -= 1
            if not self._jobs:
                self._threads -= 1
                return False
            future, job = self._jobs.popleft()
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(job())
            except BaseException as error:
                future.set_exception(error)
        return True
