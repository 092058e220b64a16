"""`story.work`: what the organizer has yet to do, what failed, and what it all cost."""

import logging
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING

from storyken import limits
from storyken.errors import ModelError
from storyken.library import arguments
from storyken.library.engine import Engine
from storyken.recall.index import Progress
from storyken.store import calls
from storyken.store.calls import Call, Spent
from storyken.story.fields import checked

if TYPE_CHECKING:
    from storyken.library.organizing.task import Task, Tasks

_LISTED = 100
_UNUSABLE_IN_A_ROW = 8  # then the model is not paid for more until someone asks
_log = logging.getLogger("storyken")


@dataclass(slots=True)
class Job:
    """One piece of work, on the events from `first` to `last`. With `retries_itself`, nobody need ask again."""

    purpose: str
    character: str | None
    first: str
    last: str
    error: str | None = None
    attempts: int = 0
    retries_itself: bool = False


@dataclass(slots=True)
class WorkStatus:
    """`pending` counts what is due and has not failed, and `next` lists the first of it. `model` is null with none."""

    model: str | None
    pending: int
    next: list[Job]
    failed: list[Job]


@dataclass(slots=True)
class Cost:
    """Every request that was made for one story, in all and by purpose."""

    total: Spent
    purposes: list[Spent]


class Work:
    def __init__(self, engine: Engine, story: str) -> None:
        self._engine, self._story = engine, story

    def status(self) -> WorkStatus:
        """It makes no request."""
        return status(self._engine, self._story)

    def wait(self, progress: Progress | None = None) -> WorkStatus:
        """Return once all that is due has been done or has failed. This thread helps with it."""
        if self._engine.roles.has("organizer"):
            finish(self._engine, self._story, progress)
        return self.status()

    def retry(self, progress: Progress | None = None) -> WorkStatus:
        """Try again whatever has failed, and wait for it."""
        self._engine.roles.model("organizer")
        from storyken.library.organizing.running import Run, among

        with self._engine.database.read() as connection:
            failed = calls.failed(connection, self._story)
        forgive(self._engine, self._story)
        _ = list(Run(self._engine, self._story, among(self._engine, failed)))
        return self.wait(progress)

    def cost(self) -> Cost:
        with self._engine.reading(self._story), self._engine.database.read() as connection:
            return totalled(calls.spent(connection, self._story))

    def calls(self, limit: int = limits.DEFAULT_CALLS) -> list[Call]:
        """The latest requests, oldest first. They are for the author alone."""
        limit = checked(arguments.Count, limit, "limit")
        with self._engine.reading(self._story), self._engine.database.read() as connection:
            return calls.latest(connection, self._story, limit)


def totalled(purposes: list[Spent]) -> Cost:
    sums = (sum(getattr(spent, item.name) for spent in purposes) for item in fields(Spent)[1:])
    return Cost(Spent("all", *sums), purposes)


def forgive(engine: Engine, story: str) -> None:
    with engine.database.write() as connection:
        calls.clear_failures(connection, story)


def status(engine: Engine, story: str) -> WorkStatus:
    from storyken.library.organizing.agenda import Wish
    from storyken.library.organizing.running import all_due, among

    pending, failed = dict[str, Job](), dict[str, Job]()
    with engine.reading(story) as live:
        with engine.database.read() as connection:
            failures = calls.failed(connection, story)
        sources = all_due(engine, Wish())(live)
    due = _listed(engine, story, sources[: None if engine.roles.has("organizer") else 1])
    asked, keys = [], {task.key for task in due}
    if others := failures.keys() - keys:
        with engine.reading(story) as live:
            sources = among(engine, others)(live)
        asked = _listed(engine, story, sources)
    for task in (*due, *asked):
        job = Job(task.purpose, task.character, task.first, task.last)
        if failure := failures.get(task.key):
            job.error, job.attempts = failure.error, failure.attempts
            job.retries_itself = failure.again is not None and task.key in keys and engine.settings.background
        (failed if failure else pending).setdefault(task.key, job)
    return WorkStatus(
        engine.roles.name("organizer"), len(pending), list(pending.values())[:_LISTED], list(failed.values())
    )


def _listed(engine: Engine, story: str, sources: Sequence["Tasks"]) -> list["Task"]:
    """The story is locked for one viewpoint at a time."""
    tasks: list[Task] = []
    for source in sources:
        with engine.reading(story) as live:
            tasks += source(live)
    return tasks


def finish(
    engine: Engine, story: str, progress: Progress | None, now: bool = False, person: str | None = None
) -> list[str]:
    """Do what is due on this thread. Returns the errors."""
    from storyken.library.organizing.agenda import Wish
    from storyken.library.organizing.running import Run, all_due

    run, total = Run(engine, story, all_due(engine, Wish(now, person))), 0
    if progress:
        with engine.reading(story) as live:
            sources = run.sources(live)
        total = len({task.key for task in _listed(engine, story, sources)})
    for done, _ in enumerate(run, 1):
        if progress:
            progress(done, max(done, total))
    return run.errors


def raise_for(errors: list[str]) -> None:
    if errors:
        count = f"{len(errors)} pieces of work failed. The first: " if len(errors) > 1 else ""
        raise ModelError(f"{count}{errors[0]} Nothing is lost, and it can be retried.")


def in_background(engine: Engine, story: str) -> Iterator[float | None]:
    from storyken.library.calling import UNUSABLE
    from storyken.library.organizing.agenda import Wish
    from storyken.library.organizing.running import Run, all_due

    def hopeless() -> bool:
        with engine.database.read() as connection:
            latest = calls.latest(connection, story, _UNUSABLE_IN_A_ROW)
        unusable = sum(
            c.model == engine.roles.name("organizer") and (c.error or "").startswith(UNUSABLE) for c in latest
        )
        return unusable == _UNUSABLE_IN_A_ROW

    run = Run(engine, story, all_due(engine, Wish()))
    for _ in () if hopeless() else run:
        if run.errors:
            _log.warning("Work on story %s failed, and can be retried. %s", story, run.errors.pop())
            if hopeless():
                return
        yield None
    with engine.database.read() as connection:
        waits = [failure.again - time.time() for failure in calls.failed(connection, story).values() if failure.again]
    yield min((wait for wait in waits if wait > 0), default=None)
