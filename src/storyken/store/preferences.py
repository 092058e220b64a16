"""Small JSON documents that belong to no story."""

import sqlalchemy as sa
from sqlalchemy import bindparam

from storyken.store.database import Connection, plain_rows
from storyken.store.schema import preferences

_OF_KIND = sa.select(preferences.c.key, preferences.c.body).filter_by(kind=bindparam("kind")).order_by("key")
_ONE = sa.select(preferences.c.body).filter_by(kind=bindparam("kind"), key=bindparam("key"))


def of_kind(connection: Connection, kind: str) -> dict[str, str]:
    return dict(plain_rows(connection, _OF_KIND, kind=kind))


def get(connection: Connection, kind: str, key: str = "") -> str | None:
    body: str | None = connection.scalar(_ONE, {"kind": kind, "key": key})
    return body


def put(connection: Connection, kind: str, key: str, body: str | None) -> None:
    """None removes it."""
    connection.execute(sa.delete(preferences).filter_by(kind=kind, key=key))
    if body is not None:
        connection.execute(sa.insert(preferences).values(kind=kind, key=key, body=body))
