"""What was derived from each text, kept under a hash of that text."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy import bindparam

from storyken.store.database import Connection, Database, batches, insert_if_absent, plain_rows
from storyken.store.schema import encodings, word_vectors

Summary = tuple[bytes, int, bytes, bytes]  # digest, traits, terms, meaning

_READ_ALL_FROM = 3000


class Encoding(NamedTuple):
    traits: int
    terms: bytes
    meaning: bytes
    words: bytes


def digest(text: str) -> bytes:
    return blake2b(text.encode(), digest_size=16).digest()


def _of_scope(table: sa.Table, *columns: str) -> sa.Select[*tuple[Any, ...]]:
    selected = sa.select(table.c.digest, *(table.c[name] for name in columns))
    return selected.where(table.c.scope == bindparam("scope"), table.c.model == bindparam("model"))


_ALL = _of_scope(encodings, "traits", "terms", "meaning")
_SOME = _of_scope(encodings, "traits", "terms", "meaning").where(encodings.c.digest.in_(bindparam("digests")))
_WORDS = _of_scope(word_vectors, "vectors").where(word_vectors.c.digest.in_(bindparam("digests")))
_INSERT, _INSERT_WORDS = insert_if_absent(encodings), insert_if_absent(word_vectors)


@dataclass(frozen=True)
class Shelf:
    """The encodings that one story or world may use: its own, then those of the world that it is set in."""

    database: Database
    scope: str
    still_stands: Callable[[Connection], bool]  # false once a delete or purge has overtaken the work
    borrowed: str | None = None

    def summaries(self, model: str, digests: Sequence[bytes]) -> dict[bytes, Summary]:
        return self._load(_ALL if len(digests) >= _READ_ALL_FROM else _SOME, model, digests)

    def words(self, model: str, digests: Sequence[bytes]) -> dict[bytes, bytes]:
        return {key: row[1] for key, row in self._load(_WORDS, model, digests).items()}

    def save(self, model: str, new: Sequence[tuple[bytes, Encoding]]) -> None:
        key = {"scope": self.scope, "model": model}
        summaries = [{**key, "digest": d, "traits": e.traits, "terms": e.terms, "meaning": e.meaning} for d, e in new]
        words = [{**key, "digest": d, "vectors": e.words} for d, e in new if e.words]
        with self.database.write(durable=False) as connection:  # what is lost is made again
            if self.still_stands(connection):
                connection.execute(_INSERT, summaries)
                if words:
                    connection.execute(_INSERT_WORDS, words)

    def _load(self, query: sa.Select[*tuple[Any, ...]], model: str, digests: Sequence[bytes]) -> dict[bytes, Any]:
        found: dict[bytes, Any] = {}
        with self.database.read() as connection:
            for scope in filter(None, (self.scope, self.borrowed)):
                missing = [key for key in digests if key not in found] if found else digests
                for batch in batches(missing, len(digests) if query is _ALL else 2000):
                    rows = plain_rows(connection, query, scope=scope, model=model, digests=batch)
                    found.update({row[0]: row for row in rows})
        return found


def keep_only(connection: Connection, scope: str, digests: Collection[bytes]) -> None:
    """Erase what was derived from any other text."""
    for table in (encodings, word_vectors):
        if not digests:
            connection.execute(sa.delete(table).filter_by(scope=scope))
            continue
        stored = plain_rows(connection, sa.select(table.c.model, table.c.digest).filter_by(scope=scope))
        stale = [{"m": model, "d": key} for model, key in stored if key not in digests]
        if stale:
            connection.execute(
                sa.delete(table).filter_by(scope=scope, model=bindparam("m"), digest=bindparam("d")), stale
            )


def forget(connection: Connection, digests: Sequence[bytes]) -> None:
    """Erase what was derived from these texts, wherever it is kept."""
    for table in (encodings, word_vectors):
        for batch in batches(digests):
            connection.execute(sa.delete(table).where(table.c.digest.in_(batch)))


def drop_other_models(connection: Connection, model: str) -> None:
    for table in (encodings, word_vectors):
        connection.execute(sa.delete(table).where(table.c.model != model))
