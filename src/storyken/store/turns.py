"""The bookkeeping of a game's turns: generations, and the ids of requests."""

from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy import bindparam

from storyken.store.database import Connection
from storyken.store.schema import generations, requests


class RequestRow(NamedTuple):
    id: str
    story: str
    npc: str | None
    generation: int | None
    done: bool
    actions: str | None = None
    report: str | None = None


_THEIRS = (generations.c.story == bindparam("save")) & (generations.c.npc == bindparam("who"))
_RAISE = sa.update(generations).values(generation=generations.c.generation + 1)
_RAISE_ONE = _RAISE.where(_THEIRS).returning(generations.c.generation)
_RAISE_ALL = _RAISE.where(generations.c.story == bindparam("save"))
_GENERATION = sa.select(generations.c.generation).where(_THEIRS)
_BY_ID = requests.c.id == bindparam("request")
_REQUEST, _DROP = sa.select(requests).where(_BY_ID), sa.delete(requests).where(_BY_ID)
_ADD = sa.insert(requests)


def advance(connection: Connection, story: str, npc: str) -> int:
    raised: int | None = connection.scalar(_RAISE_ONE, {"save": story, "who": npc})
    if raised is None:
        connection.execute(sa.insert(generations).values(story=story, npc=npc, generation=1))
    return raised or 1


def advance_all(connection: Connection, story: str) -> None:
    connection.execute(_RAISE_ALL, {"save": story})


def generation(connection: Connection, story: str, npc: str) -> int:
    return connection.scalar(_GENERATION, {"save": story, "who": npc}) or 0


def npcs(connection: Connection, story: str) -> list[str]:
    return list(connection.scalars(sa.select(generations.c.npc).filter_by(story=story).order_by("npc")))


def request(connection: Connection, request_id: str) -> RequestRow | None:
    row = connection.execute(_REQUEST, {"request": request_id}).first()
    return RequestRow(*row) if row else None


def put(connection: Connection, row: RequestRow) -> None:
    drop(connection, row.id)
    connection.execute(_ADD, row._asdict())


def drop(connection: Connection, request_id: str) -> None:
    connection.execute(_DROP, {"request": request_id})


def speaking(connection: Connection, story: str) -> set[str]:
    """The NPCs with a turn that may yet be stored."""
    current = sa.and_(*(generations.c[name] == requests.c[name] for name in ("story", "npc", "generation")))
    query = sa.select(requests.c.npc).join_from(requests, generations, current)
    return set(connection.scalars(query.where(requests.c.story == story, ~requests.c.done)))
