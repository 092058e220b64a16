"""What a model wrote about a story, as it is kept. The gate decides whether any of it counts now."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import Any, Literal, NamedTuple

from pydantic import Field

from storyken.story.fields import Id, Model, Name, Prose, Text
from storyken.story.memory import Memory

LEARNED = "learned-"  # starts the id of a memory that a model wrote
ResultKind = Literal["lesson", "chapter", "recap", "view", "forgetting", "refinement"]


def fingerprint(*parts: object) -> str:
    return blake2b("\0".join(map(str, parts)).encode(), digest_size=12).hexdigest()


class Source(NamedTuple):
    """One view that a model read."""

    event: Id
    mark: Name  # a fingerprint of its words
    share: Text = ""  # and one of how the event reached them


class Write(Model):
    """A memory whose quote has been checked."""

    view: int = Field(ge=0)  # in the stretch
    quote: Prose
    memory: Memory


class Closing(Model):
    """The end of a plan. The plan may have been learned again under another id, so its words are kept too."""

    view: int = Field(ge=0)
    quote: Prose
    plan: Id
    wording: Text
    status: Literal["done", "dropped"]


class Suspicion(Model):
    """Words that may mean that they were made to forget. A second request decides."""

    view: int = Field(ge=0)
    quote: Prose
    what: Text


class Reading(Model):
    """An answer about a stretch of one viewpoint."""

    covers: tuple[Source, ...] = Field(min_length=1)
    seal: Name
    read: tuple[int, ...] = ()  # the results that it was shown as background
    lent: tuple[Text, ...] = ()  # words that it took from that background


class Lesson(Reading):
    writes: tuple[Write, ...]
    closings: tuple[Closing, ...] = ()
    suspicions: tuple[Suspicion, ...] = ()
    written: tuple[int, ...] = ()  # the records of the sheet and the written memories that it was shown


class Chapter(Reading):
    title: Name
    summary: Prose
    threads: tuple[Prose, ...] = ()


class Recap(Model):
    """The story so far: the recap before it, or the first chapter, with one more chapter."""

    read: tuple[int, ...]
    summary: Prose
    threads: tuple[Prose, ...] = ()


class WrittenView(Model):
    text: Text  # empty if they perceived nothing
    lent: tuple[Text, ...] = ()


class Words(NamedTuple):
    event: Id
    text: Text  # of the view that the rules make


class Forgetting(Model):
    cause: Words
    quote: Prose
    lost: tuple[Words, ...]  # none, if it was only talk


class Refinement(Model):
    kept: tuple[int, ...]


BODIES: dict[ResultKind, type[Model]] = {
    "lesson": Lesson,
    "chapter": Chapter,
    "recap": Recap,
    "view": WrittenView,
    "forgetting": Forgetting,
    "refinement": Refinement,
}


@dataclass(frozen=True, eq=False)
class Result:
    """It is found by `key`, a fingerprint of what was asked, and erased with any record in `sources`."""

    number: int
    kind: ResultKind
    key: str
    subject: str  # of a view: whose, and of which event
    sources: str  # record numbers, as written by `changes.pack`
    stored: str

    @cached_property
    def body(self) -> Any:
        return BODIES[self.kind].model_validate_json(self.stored)


class Learned:
    """All the results of a story and its forks. It only grows."""

    def __init__(self) -> None:
        self.by_number: dict[int, Result] = {}
        self.counts = Counter[ResultKind]()
        self.subjects: set[str] = set()
        self.nbytes = 0
        self._by_key: dict[str, list[Result]] = {}

    def extend(self, results: Iterable[Result]) -> None:
        for result in results:
            self.by_number[result.number] = result
            self._by_key.setdefault(result.key, []).append(result)
            self.counts[result.kind] += 1
            self.subjects.add(result.subject)
            self.nbytes += 500 + 5 * len(result.stored)

    def under(self, key: str, kind: ResultKind) -> Sequence[Result]:
        """Oldest first, so that going back to an earlier state finds the answer that it had."""
        return [result for result in self._by_key.get(key, ()) if result.kind == kind]
