"""The traces of turns."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import sqlalchemy as sa

from storyken.store.database import Connection, Database, insert_if_absent, plain_rows
from storyken.store.schema import removals, stories, traces


class Basis(NamedTuple):
    """What a turn began from. Once it differs, something has been erased that the turn's trace may quote."""

    epoch: str
    world: str | None
    removals: int | None


_BASIS = (
    sa.select(stories.c.epoch, stories.c.follows, removals.c.count)
    .outerjoin_from(stories, removals, removals.c.world == stories.c.follows)
    .where(stories.c.id == sa.bindparam("story"))
)
_NEWEST_FIRST = traces.c.number.desc()


def peek(database: Database, story: str) -> Basis | None:
    row = database.peek(_BASIS, story)
    return Basis(*row) if row else None


def basis(connection: Connection, story: str) -> Basis | None:
    row = connection.execute(_BASIS, {"story": story}).first()
    return Basis(*row) if row else None


def listed(ids: Iterable[str]) -> str:
    """A column in which one id can be found by its JSON form."""
    return json.dumps(list(ids), ensure_ascii=False)


def _lists(column: sa.Column[str], key: str) -> sa.ColumnElement[bool]:
    """LIKE would ignore letter case."""
    return sa.func.replace(column, json.dumps(key, ensure_ascii=False), "") != column


def add(connection: Connection, rows: list[Mapping[str, object]]) -> None:
    if rows:
        connection.execute(sa.insert(traces), rows)


def add_results(connection: Connection, story: str, trace_id: str, results: str) -> None:
    connection.execute(sa.update(traces).filter_by(story=story, id=trace_id, failed=False).values(results=results))


def trim(connection: Connection, story: str | None, size: int, count: int | None = None) -> None:
    """Drop the oldest of a story's traces, or of all, until the rest fit."""
    scope = sa.true() if story is None else traces.c.story == story
    held, total = connection.execute(sa.select(sa.func.count(), sa.func.sum(traces.c.size)).where(scope)).one()
    extra, over, last = 0 if count is None else held - count, (total or 0) - size, None
    with connection.execute(sa.select(traces.c.number, traces.c.size).where(scope).order_by("number")) as oldest:
        for number, taken in oldest:
            if extra <= 0 and over <= 0:
                break
            extra, over, last = extra - 1, over - taken, number
    if last is not None:
        connection.execute(sa.delete(traces).where(scope, traces.c.number <= last))


def summaries(
    connection: Connection,
    story: str,
    limit: int,
    before: int | None,
    interface: str | None,
    character: tuple[str, str | None] | None,
    search: str | None,
    event: str | None,
) -> list[tuple[int, str]]:
    """`character` is a name, and the id that goes with it if one does."""
    query = sa.select(traces.c.number, traces.c.summary).filter_by(story=story)
    if before is not None:
        query = query.where(traces.c.number < before)
    if interface:
        query = query.filter_by(interface=interface)
    if character:
        name, known = character
        query = query.where((traces.c.character == name) | (traces.c.character_id == (known or name)))
    if event:
        query = query.where(_lists(traces.c.events, event))
    if search:
        query = query.where(traces.c.words.contains(search.casefold(), autoescape=True))
    return plain_rows(connection, query.order_by(_NEWEST_FIRST).limit(limit))


def latest(connection: Connection, story: str, key: str, by_event: bool) -> Any:
    """The body and the results of the newest trace with this id, or that wrote this event."""
    fits = _lists(traces.c.events, key) if by_event else traces.c.id == key
    query = sa.select(traces.c.body, traces.c.results).filter_by(story=story).where(fits)
    return connection.execute(query.order_by(_NEWEST_FIRST).limit(1)).first()


def erase(connection: Connection, family: str) -> None:
    """Any trace may hold any part of the story, so all go."""
    of_family = traces.c.story.in_(sa.select(stories.c.id).filter_by(family=family))
    connection.execute(sa.delete(traces).where(of_family))


def forget_part(connection: Connection, world: str, quoted: str | None) -> None:
    """Erase a world's traces that quote this part, or all of them, and have those not yet written discarded."""
    rows = sa.delete(traces).filter_by(world=world)
    connection.execute(rows if quoted is None else rows.where(_lists(traces.c.quoted, quoted)))
    connection.execute(insert_if_absent(removals).values(world=world, count=0))
    connection.execute(sa.update(removals).filter_by(world=world).values(count=removals.c["count"] + 1))
