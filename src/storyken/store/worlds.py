"""Worlds and their parts. A world has no history: stories keep their own copies."""

import secrets
from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from storyken.store import traces
from storyken.store.database import Connection, batches, now, plain_rows
from storyken.store.schema import world_parts, worlds
from storyken.story.world import Part, kind_of


class WorldRow(NamedTuple):
    id: str
    name: str
    version: int
    created: str


def rows(connection: Connection, **equal: str) -> list[WorldRow]:
    query = sa.select(worlds).filter_by(**equal).order_by(worlds.c.created, worlds.c.id)
    return [WorldRow(*row) for row in connection.execute(query)]


def create(connection: Connection, world: str, name: str) -> None:
    # Versions start anywhere, so that a world deleted and imported again is never taken for its old self.
    connection.execute(sa.insert(worlds).values(id=world, name=name, version=secrets.randbits(48), created=now()))


def rename(connection: Connection, world: str, name: str) -> None:
    connection.execute(sa.update(worlds).filter_by(id=world).values(name=name))


def delete(connection: Connection, world: str) -> None:
    connection.execute(sa.delete(worlds).filter_by(id=world))


def parts(connection: Connection, world: str) -> list[tuple[str, str]]:
    """The kind and the JSON of each part, in the order that they were added."""
    query = sa.select(world_parts.c.kind, world_parts.c.body).filter_by(world=world).order_by(world_parts.c.position)
    return plain_rows(connection, query)


def bodies(connection: Connection, world: str, kind: str, ids: Sequence[str]) -> dict[str, str]:
    """By id, the JSON of those of these parts that exist."""
    query = sa.select(world_parts.c.id, world_parts.c.body).filter_by(world=world, kind=kind)
    return dict(
        row for batch in batches(ids) for row in plain_rows(connection, query.where(world_parts.c.id.in_(batch)))
    )


def add_parts(connection: Connection, world: str, new: Sequence[Part]) -> None:
    first = _advance(connection, world, len(new)) - len(new)
    values = [
        {"world": world, "kind": kind_of(part), "id": part.id, "position": first + n, "body": part.model_dump_json()}
        for n, part in enumerate(new)
    ]
    for batch in batches(values):
        connection.execute(sa.insert(world_parts), list(batch))


def replace_part(connection: Connection, world: str, part: Part) -> None:
    row = sa.update(world_parts).filter_by(world=world, kind=kind_of(part), id=part.id)
    connection.execute(row.values(body=part.model_dump_json()))
    _advance(connection, world, 1)


def remove_part(connection: Connection, world: str, part: Part) -> None:
    connection.execute(sa.delete(world_parts).filter_by(world=world, kind=kind_of(part), id=part.id))
    # A character's name may be anywhere in a trace.
    traces.forget_part(connection, world, None if kind_of(part) == "character" else part.id)
    _advance(connection, world, 1)


def _advance(connection: Connection, world: str, steps: int) -> int:
    update = sa.update(worlds).filter_by(id=world).values(version=worlds.c.version + steps)
    version: int = connection.execute(update.returning(worlds.c.version)).scalar_one()
    return version
