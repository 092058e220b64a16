"""Does a story's tasks, one at a time. The story is locked only to find one, never while a model works."""

import threading
import time
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from storyken.errors import ModelError, NotFoundError
from storyken.library import indexing
from storyken.library.calling import UnusableAnswerError, sentence
from storyken.library.engine import Engine
from storyken.library.live import LiveStory
from storyken.library.organizing.agenda import Wish, agenda
from storyken.library.organizing.task import Task, Tasks
from storyken.recall.held import indexed_texts
from storyken.store import calls, log, results
from storyken.store.calls import Failure
from storyken.store.log import Head
from storyken.story.learned import Result

_FIRST_WAIT, _LONGEST_WAIT, _MOST_ATTEMPTS = 10, 1800, 6
_UNANSWERED_IN_A_ROW = 2  # then the server is taken to be down, and the rest stays pending


def all_due(engine: Engine, wish: Wish) -> Callable[[LiveStory], Sequence[Tasks]]:
    return lambda live: agenda(engine, live, wish)


def among(engine: Engine, keys: Container[str]) -> Callable[[LiveStory], Sequence[Tasks]]:
    """The tasks with these keys that are due, or that a person could have asked for."""

    def only(source: Tasks, live: LiveStory) -> Iterator[Task]:
        return (task for task in source(live) if task.key in keys)

    def sources(live: LiveStory) -> list[Tasks]:
        return [partial(only, source) for source in all_due(engine, Wish(now=True, anyone=True))(live)]

    return sources


@dataclass
class Run:
    """Iterate over it to do the work: it gives each task as that ends."""

    engine: Engine
    story: str
    sources: Callable[[LiveStory], Sequence[Tasks]]
    errors: list[str] = field(default_factory=list)
    _tried: dict[str, object] = field(default_factory=dict)
    _unanswered: int = 0

    def __iter__(self) -> Iterator[Task]:
        busy = True
        while busy:
            busy = False
            with self.engine.reading(self.story) as live:
                sources = self.sources(live)
            for source in sources:
                while self._unanswered < _UNANSWERED_IN_A_ROW and (task := self._step(source)):
                    busy = True
                    yield task

    def _step(self, source: Tasks) -> Task | None:
        engine = self.engine
        while True:
            with engine.reading(self.story) as live:
                head, failed = live.current, self._failures()
                # A learned forgetting changes what they know as an edit does, and so can make a task due again.
                state = head.revision, head.world_version, live.learned.counts["forgetting"]
                task = next((task for task in source(live) if self._is_open(task, state, failed)), None)
                if task is None:
                    return None
                claim, ours = (head.family, task.key), threading.Event()
                theirs = engine.claims.setdefault(claim, ours)
                try:
                    # Another thread may have finished this very task since the story was read.
                    fresh = theirs is ours and (log.peek(engine.database, self.story), self._failures()) == (
                        head,
                        failed,
                    )
                    job = task.prepare() if fresh else None
                    caller = engine.caller("organizer", live, task.character) if job else None
                except BaseException:
                    self._release(claim, ours)
                    raise
            try:
                if job and caller:
                    self._tried[task.key] = state
                    self._do(task, head, job(caller), failed.get(task.key))
                    return task
            finally:
                self._release(claim, ours)
            theirs.wait()

    def _is_open(self, task: Task, state: object, failed: dict[str, Failure]) -> bool:
        """A run tries each task once for each state of the story, so that no fault can make it pay for ever."""
        failure = failed.get(task.key)
        waits = failure is not None and (failure.again is None or failure.again > time.time())
        return not waits and self._tried.get(task.key) != state

    def _failures(self) -> dict[str, Failure]:
        with self.engine.database.read() as connection:
            return calls.failed(connection, self.story)

    def _release(self, claim: tuple[str, str], ours: threading.Event) -> None:
        if self.engine.claims.get(claim) is ours:
            del self.engine.claims[claim]
        ours.set()

    def _do(self, task: Task, head: Head, job: Iterator[Result], before: Failure | None) -> None:
        new: list[Result] = []
        failure, self._unanswered = None, self._unanswered + 1
        try:
            for result in job:
                new.append(result)  # those made before a failure are kept
            self._unanswered = 0
        except ModelError as error:
            self._unanswered *= not isinstance(error, UnusableAnswerError)
            attempts = before.attempts + 1 if before else 1
            wait = min(_LONGEST_WAIT, _FIRST_WAIT * 4 ** (attempts - 1))
            again = time.time() + wait if error.passing and attempts < _MOST_ATTEMPTS else None
            failure = Failure(task.key, sentence(str(error)), attempts, again)
            self.errors.append(failure.error)
        with suppress(NotFoundError), self.engine.database.write() as connection:
            # After a purge or a delete, the answer may hold what was erased.
            if log.head(connection, self.story).epoch != head.epoch:
                self._tried.pop(task.key)
                return
            if new:
                results.add(connection, head.family, new)
            if failure:
                calls.add_failure(connection, self.story, failure)
            elif before:
                calls.clear_failures(connection, self.story, [task.key])
        if learned := [write.memory for result in new if result.kind == "lesson" for write in result.body.writes]:
            with suppress(NotFoundError):
                indexing.index_texts(self.engine, self.story, head.epoch, indexed_texts(learned))
