"""What models wrote about a family's stories."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import sqlalchemy as sa

from storyken.store.database import Connection, batches, plain_rows
from storyken.store.schema import families, results
from storyken.story.changes import unpack
from storyken.story.learned import Result

_FIELDS = ("number", "kind", "key", "subject", "sources", "stored")
_AFTER = (
    sa.select(*(results.c[name] for name in _FIELDS))
    .where(results.c.family == sa.bindparam("family"), results.c.number > sa.bindparam("after"))
    .order_by(results.c.number)
)


def load(connection: Connection, family: str, after: int = 0) -> list[Result]:
    return [Result(*row) for row in plain_rows(connection, _AFTER, family=family, after=after)]


def add(connection: Connection, family: str, new: Sequence[Result]) -> None:
    """Give them the next numbers."""
    advance = sa.update(families).filter_by(id=family).values(results=families.c.results + len(new))
    first = connection.execute(advance.returning(families.c.results)).scalar_one() - len(new) + 1
    _insert(connection, family, [replace(result, number=number) for number, result in enumerate(new, first)])


def restore(connection: Connection, family: str, exported: Sequence[Result]) -> None:
    """Put them into a new family under the numbers that they have."""
    last = max((result.number for result in exported), default=0)
    connection.execute(sa.update(families).filter_by(id=family).values(results=last))
    _insert(connection, family, exported)


def resting_on(stored: Sequence[Result], records: Collection[int]) -> list[Result]:
    """Those that were drawn from these records alone, at first hand or through other results."""
    kept: dict[int, Result] = {}
    for result in stored:
        sources = (*unpack(result.sources), *getattr(result.body, "written", ()))
        if all(n in records for n in sources) and all(n in kept for n in getattr(result.body, "read", ())):
            kept[result.number] = result
    return list(kept.values())


def keep_only(connection: Connection, family: str, records: Collection[int], without: Collection[int] = ()) -> None:
    """Erase what was drawn from any other record, and the results in `without` with all that was drawn from them."""
    stored = load(connection, family)
    kept = resting_on([result for result in stored if result.number not in without], records)
    doomed = {result.number for result in stored}.difference(result.number for result in kept)
    for batch in batches(sorted(doomed)):
        connection.execute(sa.delete(results).filter_by(family=family).where(results.c.number.in_(batch)))


def _insert(connection: Connection, family: str, new: Sequence[Result]) -> None:
    for batch in batches(new):
        rows = [{"family": family, **{name: getattr(result, name) for name in _FIELDS}} for result in batch]
        connection.execute(sa.insert(results), rows)
