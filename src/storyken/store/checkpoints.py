"""Named revisions of a story."""

from dataclasses import asdict, dataclass

import sqlalchemy as sa

from storyken.errors import NotFoundError
from storyken.store.database import Connection
from storyken.store.schema import checkpoints


@dataclass(frozen=True)
class Checkpoint:
    """A named state of a story, and how many events it had then."""

    name: str
    revision: int
    events: int
    created: str


def listed(connection: Connection, story: str, **equal: str) -> list[Checkpoint]:
    columns = checkpoints.c
    query = sa.select(columns.name, columns.revision, columns.events, columns.created).filter_by(story=story, **equal)
    return [Checkpoint(*row) for row in connection.execute(query.order_by(columns.revision, columns.created))]


def named(connection: Connection, story: str, name: str) -> Checkpoint:
    for checkpoint in listed(connection, story, name=name):
        return checkpoint
    raise NotFoundError(f"The story has no checkpoint {name!r}. List its checkpoints to see their names.")


def add(connection: Connection, story: str, checkpoint: Checkpoint) -> None:
    connection.execute(sa.insert(checkpoints).values(story=story, **asdict(checkpoint)))


def remove(connection: Connection, story: str, name: str) -> None:
    connection.execute(sa.delete(checkpoints).filter_by(story=story, name=name))
