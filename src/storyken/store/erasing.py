"""The only statements that destroy what a story was told."""

import secrets
from collections.abc import Collection

import sqlalchemy as sa

from storyken.store.database import Connection, batches, plain_rows
from storyken.store.schema import families, records, stories
from storyken.story.events import KINDS


def versions(connection: Connection, family: str, event_id: str, held: Collection[int]) -> set[int]:
    """Every version, in any fork, of the events that bore this id among the `held` records."""
    query = sa.select(records.c.number, records.c.origin).filter_by(family=family, id=event_id)
    found = plain_rows(connection, query.where(records.c.kind.in_(KINDS)))
    origins = {origin for number, origin in found if number in held}
    return {number for number, origin in found if origin in origins}


def erase_records(connection: Connection, family: str, numbers: Collection[int]) -> None:
    for batch in batches(sorted(numbers)):
        connection.execute(sa.delete(records).filter_by(family=family).where(records.c.number.in_(batch)))
    connection.execute(sa.update(stories).filter_by(family=family).values(epoch=secrets.token_hex(6)))


def blank_record(connection: Connection, family: str, number: int, details: str) -> None:
    connection.execute(sa.update(records).filter_by(family=family, number=number).values(details=details))


def erase_story(connection: Connection, story: str) -> None:
    connection.execute(sa.delete(stories).filter_by(id=story))
    connection.execute(sa.update(stories).filter_by(forked_from=story).values(forked_from=None))


def erase_family(connection: Connection, family: str) -> None:
    connection.execute(sa.delete(families).filter_by(id=family))
