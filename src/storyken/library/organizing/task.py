"""One piece of work for the organizer. Work is due whenever its result is not stored, so there is no queue to lose."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

from storyken.library.live import LiveStory
from storyken.mind.asking import Asker
from storyken.story.changes import pack
from storyken.story.fields import Model
from storyken.story.learned import BODIES, Result

Purpose = Literal["perceive", "learn", "forget", "summarize", "recap", "diary", "propose"]
Job = Callable[[Asker], Iterator[Result]]  # it holds all that it needs, and runs without the story's lock


class Task(NamedTuple):
    key: str
    purpose: Purpose
    character: str | None
    first: str  # the events that it is about
    last: str
    prepare: Callable[[], Job]  # call it under the same hold of the lock that found the task


Tasks = Callable[[LiveStory], Iterable[Task]]

_KINDS = {shape: kind for kind, shape in BODIES.items()}


def result(key: str, body: Model, records: Iterable[int] = (), subject: str = "") -> Result:
    stored = body.model_dump_json(exclude_defaults=True)
    return Result(0, _KINDS[type(body)], key, subject, pack(sorted(set(records))), stored)
