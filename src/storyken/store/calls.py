"""The log of model calls, and the work that failed."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields
from typing import NamedTuple

import sqlalchemy as sa

from storyken import limits
from storyken.store.database import Connection, plain_rows
from storyken.store.schema import calls, failures, stories


@dataclass(slots=True)
class Call:
    """One request to a chat model. `cost` is in US dollars, and null where the model's price is not known.

    `kept` and `dropped` count the writes that passed and failed the checks, and `drops` says why each failed.
    Only a story's latest calls keep their `prompt` and `answer`.
    """

    made: str
    purpose: str
    character: str | None
    model: str
    seconds: float = 0
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None
    error: str | None = None
    kept: int = 0
    dropped: int = 0
    drops: list[str] = field(default_factory=list)
    prompt: str | None = None
    answer: str | None = None


@dataclass(slots=True)
class Spent:
    """The calls for one purpose, or for all. `cost` is in US dollars, and leaves out the `unpriced` calls."""

    purpose: str
    calls: int
    failed: int
    input_tokens: int
    output_tokens: int
    seconds: float
    cost: float
    unpriced: int
    kept: int
    dropped: int


class Failure(NamedTuple):
    task: str
    error: str
    attempts: int
    again: float | None  # when it may be tried without being asked, in seconds since 1970


_CALL = [calls.c[item.name] for item in fields(Call)]


def add(connection: Connection, story: str | None, call: Call) -> None:
    connection.execute(sa.insert(calls).values(asdict(call) | {"story": story, "drops": json.dumps(call.drops)}))
    of_story = sa.select(calls.c.number).filter_by(story=story).order_by(calls.c.number.desc())
    old = connection.scalar(of_story.offset(limits.CALLS_KEPT_WHOLE).limit(1))
    if old is not None:
        connection.execute(sa.update(calls).filter_by(number=old).values(prompt=None, answer=None))


def latest(connection: Connection, story: str | None, limit: int) -> list[Call]:
    query = sa.select(*_CALL).filter_by(story=story).order_by(calls.c.number.desc()).limit(limit)
    rows = connection.execute(query).mappings().all()
    return [Call(**{**row, "drops": json.loads(row["drops"])}) for row in reversed(rows)]


def spent(connection: Connection, story: str | None, everything: bool = False) -> list[Spent]:
    def total(name: str) -> sa.ColumnElement[float]:
        return sa.func.coalesce(sa.func.sum(calls.c[name]), 0)

    count = sa.func.count
    unpriced = count().filter(calls.c.cost.is_(None), calls.c.error.is_(None) | calls.c.output_tokens.is_not(None))
    sums = map(total, ("input_tokens", "output_tokens", "seconds", "cost"))
    query = sa.select(calls.c.purpose, count(), count(calls.c.error), *sums, unpriced, total("kept"), total("dropped"))
    query = query if everything else query.where(calls.c.story == story)
    rows = plain_rows(connection, query.group_by(calls.c.purpose).order_by("purpose"))
    return [Spent(*row) for row in rows]


def erase_words(connection: Connection, family: str) -> None:
    """Any prompt may hold any part of the story, so all go. The counts stay."""
    of_family = calls.c.story.in_(sa.select(stories.c.id).filter_by(family=family))
    connection.execute(sa.update(calls).where(of_family).values(prompt=None, answer=None, drops="[]"))


def failed(connection: Connection, story: str) -> dict[str, Failure]:
    query = sa.select(*(failures.c[name] for name in Failure._fields)).filter_by(story=story)
    return {row[0]: Failure(*row) for row in plain_rows(connection, query)}


def add_failure(connection: Connection, story: str, failure: Failure) -> None:
    clear_failures(connection, story, [failure.task])
    connection.execute(sa.insert(failures).values(story=story, **failure._asdict()))


def clear_failures(connection: Connection, story: str, tasks: Sequence[str] | None = None) -> None:
    rows = sa.delete(failures).filter_by(story=story)
    connection.execute(rows if tasks is None else rows.where(failures.c.task.in_(tasks)))
