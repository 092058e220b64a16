"""How long stories are and when they last changed, from the log alone."""

from collections import Counter
from typing import NamedTuple

import sqlalchemy as sa

from storyken.store.database import Connection
from storyken.store.schema import changes, stories
from storyken.story.changes import runs
from storyken.story.game import GAME


class Dated(NamedTuple):
    id: str
    title: str
    forked_from: str | None
    follows: str | None
    created: str
    changed: str


def latest_first(connection: Connection) -> list[Dated]:
    last = sa.select(changes.c.made).where(changes.c.story == stories.c.id).order_by(changes.c.revision.desc()).limit(1)
    changed = sa.func.max(sa.func.coalesce(last.scalar_subquery(), ""), stories.c.created).label("changed")
    query = sa.select(*(stories.c[name] for name in Dated._fields[:-1]), changed)
    return [Dated._make(row) for row in connection.execute(query.order_by(changed.desc(), stories.c.id))]


def events(connection: Connection, story_ids: list[str]) -> Counter[str]:
    return _counted(connection, changes.c.story.in_(story_ids))


def outside_games(connection: Connection) -> int:
    others = sa.select(stories.c.id).where(stories.c.follows.is_distinct_from(GAME))
    return _counted(connection, changes.c.story.in_(others)).total()


def _counted(connection: Connection, which: sa.ColumnElement[bool]) -> Counter[str]:
    """Most changes put in one record, so those are grouped as one, and only the others are unpacked."""
    several = changes.c.records.contains("-") | changes.c.records.contains(",") | (changes.c.records == "")
    packed = sa.case((several, changes.c.records), else_="0").label("packed")
    query = sa.select(changes.c.story, packed, sa.func.count(), sa.func.sum(changes.c.stop - changes.c.start))
    found = Counter[str]()
    for story, records, times, removed in connection.execute(
        query.where(which, changes.c.track == "events").group_by(changes.c.story, packed)
    ):
        found[story] += times * sum(map(len, runs(records))) - removed
    return found
