"""Stories, their changes, and the records that the changes point at."""

import secrets
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import sqlalchemy as sa
from sqlalchemy import bindparam

from storyken.errors import ConflictError, NotFoundError
from storyken.store.database import Connection, Database, batches, now, plain_rows
from storyken.store.schema import changes, families, records, stories, worlds
from storyken.story.changes import Splice, unpack


class Record(NamedTuple):
    number: int
    origin: int
    id: str
    kind: str
    text: str
    details: str
    batch: int = 0


class Head(NamedTuple):
    """Whatever a process holds of a story is current exactly as long as this is."""

    family: str
    epoch: str
    revision: int
    world_version: int | None
    results: int


class StoryRow(NamedTuple):
    id: str
    title: str
    revision: int
    forked_from: str | None
    created: str


class ChangeRow(NamedTuple):
    revision: int
    action: str
    returns_to: int | None
    made: str
    splice: Splice


_HEAD = (
    sa.select(stories.c.family, stories.c.epoch, stories.c.revision, worlds.c.version, families.c.results)
    .join_from(stories, families)
    .outerjoin_from(stories, worlds, worlds.c.id == stories.c.follows)
    .where(stories.c.id == bindparam("story"))
)
_IN_SPAN = (changes.c.story == bindparam("story"), changes.c.revision.between(bindparam("first"), bindparam("last")))
_SPLICES = sa.select(*(changes.c[f] for f in Splice._fields)).where(*_IN_SPAN).order_by("revision", "step")
_RECORDS = sa.select(*(records.c[f] for f in Record._fields)).where(
    records.c.family == bindparam("family"), records.c.number.between(bindparam("first"), bindparam("last"))
)
_RESERVE = (
    sa.update(families)
    .where(families.c.id == bindparam("family"))
    .values(records=families.c.records + bindparam("count"))
    .returning(families.c.records)
)
_ADVANCE = sa.update(stories).where(stories.c.id == bindparam("story")).values(revision=bindparam("to"))
_INSERT_RECORDS, _INSERT_CHANGES = sa.insert(records), sa.insert(changes)
_ROWS = sa.select(*(stories.c[f] for f in StoryRow._fields)).order_by(stories.c.created, stories.c.id)


def _found(row: Any, story: str) -> Any:
    if row is None:
        raise NotFoundError(f"There is no story {story!r}. List the stories to see their ids.")
    return row


def peek(database: Database, story: str) -> Head:
    return Head(*_found(database.peek(_HEAD, story), story))


def head(connection: Connection, story: str) -> Head:
    return Head(*_found(connection.execute(_HEAD, {"story": story}).first(), story))


def row(connection: Connection, story: str) -> StoryRow:
    return StoryRow(*_found(connection.execute(_ROWS.where(stories.c.id == story)).first(), story))


def rows(connection: Connection, **equal: str) -> list[StoryRow]:
    return [StoryRow(*found) for found in connection.execute(_ROWS.filter_by(**equal))]


def new_family(connection: Connection) -> str:
    family = secrets.token_hex(6)
    connection.execute(sa.insert(families).values(id=family, records=0))
    return family


def new_story(connection: Connection, story: str, family: str, title: str, forked_from: str | None = None) -> None:
    if rows(connection, id=story):
        raise ConflictError(f"There is already a story with the id {story!r}.")
    fields = {"title": title, "forked_from": forked_from, "epoch": secrets.token_hex(6), "created": now()}
    connection.execute(sa.insert(stories).values(id=story, family=family, revision=0, **fields))


def update_story(connection: Connection, story: str, **fields: str | None) -> None:
    connection.execute(sa.update(stories).where(stories.c.id == story).values(**fields))


def reserve(connection: Connection, family: str, count: int) -> int:
    """The first of `count` unused record numbers."""
    last: int = connection.execute(_RESERVE, {"family": family, "count": count}).scalar_one()
    return last - count + 1


def add_records(connection: Connection, family: str, new: Sequence[Record]) -> None:
    for batch in batches(new):
        connection.execute(_INSERT_RECORDS, [{"family": family, **record._asdict()} for record in batch])


def add_changes(connection: Connection, story: str, new: Sequence[ChangeRow]) -> None:
    """Append to the log. Splices of one revision come together, in the order that they apply."""
    values: list[dict[str, Any]] = []
    for revision, action, returns_to, made, splice in new:
        step = values[-1]["step"] + 1 if values and values[-1]["revision"] == revision else 0
        fields = {"revision": revision, "step": step, "action": action, "returns_to": returns_to, "made": made}
        values.append({"story": story, **fields, **splice._asdict()})
    connection.execute(_INSERT_CHANGES, values)
    connection.execute(_ADVANCE, {"story": story, "to": new[-1].revision})


def splices(connection: Connection, story: str, after: int, until: int) -> list[Splice]:
    return plain_rows(connection, _SPLICES, story=story, first=after + 1, last=until)


def change_rows(connection: Connection, story: str, first: int, last: int) -> list[ChangeRow]:
    query = _SPLICES.add_columns(changes.c.revision, changes.c.action, changes.c.returns_to, changes.c.made)
    found = plain_rows(connection, query, story=story, first=first, last=last)
    return [ChangeRow._make((*fields[4:], Splice(*fields[:4]))) for fields in found]


def load_records(connection: Connection, family: str, numbers: Sequence[int]) -> dict[int, Record]:
    """These records by number, as plain tuples, and perhaps some that lie between them. Erased ones are missing."""
    if not numbers:
        return {}
    ordered = np.sort(numbers)
    found = {}
    for span in np.split(ordered, np.flatnonzero(np.diff(ordered) > 100) + 1):
        spanned = plain_rows(connection, _RECORDS, family=family, first=int(span[0]), last=int(span[-1]))
        found.update({record[0]: record for record in spanned})
    return found


def ever_held(connection: Connection, story_ids: Iterable[str]) -> set[int]:
    """Every record that one of these stories has held at any revision."""
    query = sa.select(changes.c.records).where(changes.c.story == bindparam("story"))
    return {
        n for story in story_ids for (packed,) in plain_rows(connection, query, story=story) for n in unpack(packed)
    }


def exists(database: Database, story: str) -> bool:
    return database.peek(_HEAD, story) is not None


def has_epoch(connection: Connection, story: str, epoch: str) -> bool:
    return connection.execute(_HEAD, {"story": story}).scalars(1).first() == epoch


def stories_with(connection: Connection, kind: str, record_id: str) -> list[str]:
    """The stories, other than forks, whose family has ever had such a record."""
    held = sa.exists().where(records.c.family == stories.c.family, records.c.id == record_id, records.c.kind == kind)
    query = sa.select(stories.c.id).where(held, stories.c.forked_from.is_(None)).order_by(stories.c.created)
    return [story for (story,) in plain_rows(connection, query)]
