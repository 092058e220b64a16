"""Connections, transactions and migrations."""

import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

import sqlalchemy as sa
from sqlalchemy.dialects.sqlite import insert
from sqlalchemy.exc import DBAPIError

from storyken.errors import StorageError
from storyken.store import schema

T = TypeVar("T")
Connection = sa.Connection

_WAIT_SECONDS = 60
_MIGRATING = threading.Lock()  # Alembic keeps the migration in hand in a global
_VERSION = sa.table("alembic_version", sa.column("version_num"))


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def batches(items: Sequence[T], size: int = 2000) -> Iterator[Sequence[T]]:
    """Pieces small enough to be the parameters of one statement."""
    return (items[start : start + size] for start in range(0, len(items), size))


def insert_if_absent(table: sa.Table) -> sa.Insert:
    return insert(table).on_conflict_do_nothing()


def plain_rows(connection: Connection, query: sa.Select[*tuple[Any, ...]], **parameters: object) -> list[Any]:
    """The driver's own tuples. For a long story, wrapping each row costs more than reading it."""
    with connection.execute(query, parameters) as result:
        return list(result.cursor.fetchall())


class Database:
    """One SQLite file. Any number of threads and processes may have it open."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not path.exists():
                path.touch(mode=0o600)
        except OSError as error:
            raise StorageError(f"Cannot create {path}: {error.strerror}. Choose another data folder.") from None
        url = sa.URL.create("sqlite", database=str(path))
        self._engine = sa.create_engine(
            url, connect_args={"timeout": _WAIT_SECONDS}, pool_size=8, max_overflow=-1, hide_parameters=True
        )
        sa.event.listen(self._engine, "connect", _configure)
        self._compiled: dict[object, str] = {}
        self._closed = False
        self._peeker: sa.PoolProxiedConnection | None = None
        self._peeking = threading.Lock()
        try:
            self._migrate()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._closed = True
        with self._peeking:
            if self._peeker is not None:
                self._peeker.close()
                self._peeker = None
        self._engine.dispose()

    def read(self) -> AbstractContextManager[Connection]:
        """A consistent snapshot."""
        return self._transaction("BEGIN")

    def write(self, durable: bool = True) -> AbstractContextManager[Connection]:
        """All or nothing, and on disk when the block ends.

        A power cut may take back a write that is not `durable`, whole, until a durable one has followed it.
        """
        return self._transaction("BEGIN IMMEDIATE", durable)

    def peek(self, query: sa.Select[*tuple[Any, ...]], key: str) -> Any:
        """One row of a query with one parameter, in a tenth of the usual time. Every read starts with one."""
        if query not in self._compiled:
            self._compiled[query] = str(query.compile(self._engine))
        with self._peeking:
            try:
                if self._peeker is None:
                    self._peeker = self._engine.raw_connection()
                cursor = self._peeker.cursor()
                cursor.execute(self._compiled[query], (key,))
                return next(iter(cursor.fetchall()), None)
            except self._engine.dialect.loaded_dbapi.Error as error:
                raise self._failure(error) from None

    def scrub(self) -> None:
        """Rewrite the file and empty its write-ahead log, so that deleted rows leave no bytes behind."""
        with self._transaction("VACUUM") as connection:
            for _ in _attempts():
                blocked = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
                if not blocked:
                    return
        raise StorageError(
            f"It is erased from every story, but another program holds {self.path} open for reading, so old "
            "bytes may remain in the file until that program closes."
        )

    @contextmanager
    def _transaction(self, opening: str, durable: bool = True) -> Iterator[Connection]:
        if self._closed:
            raise StorageError("The library is closed. Use it inside the `with` block.")
        try:
            with self._engine.begin() as connection:
                if opening != "BEGIN" and connection.info.get("durable", True) != durable:
                    connection.exec_driver_sql(f"PRAGMA synchronous={'FULL' if durable else 'NORMAL'}")
                    connection.info["durable"] = durable
                connection.exec_driver_sql(opening)
                yield connection
        except DBAPIError as error:
            raise self._failure(error.orig) from None

    def _failure(self, cause: object) -> StorageError:
        return StorageError(f"Cannot use the database {self.path}: {cause}.")

    def _migrate(self) -> None:
        with self.read() as connection:
            if _revision(connection) == schema.REVISION:
                return
        # Alembic takes a third of a second to import, and is needed once per release.
        from alembic import command
        from alembic.config import Config
        from alembic.script import ScriptDirectory

        config = Config()
        config.set_main_option("script_location", "storyken.store:migrations")
        known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
        with _MIGRATING, self.write() as connection:
            found = _revision(connection)
            if found is not None and found not in known:
                raise StorageError(
                    f"{self.path} was written by a newer storyken (schema {found}; this one knows up to "
                    f"{schema.REVISION}). Upgrade storyken to open it. The file was not changed."
                )
            config.attributes["connection"] = connection
            command.upgrade(config, "head")


def _revision(connection: Connection) -> str | None:
    return connection.scalar(sa.select(_VERSION)) if sa.inspect(connection).has_table(_VERSION.name) else None


def _configure(connection: Any, _: object) -> None:
    connection.isolation_level = None  # transactions are opened by hand, so that writers queue instead of failing
    for pragma in ("synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")
    for last in _attempts():
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if last or error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                raise


def _attempts() -> Iterator[bool]:
    """Tells each attempt if it is the last. SQLite will not queue to checkpoint, or to change the journal's mode."""
    deadline = time.monotonic() + _WAIT_SECONDS
    while time.monotonic() < deadline:
        yield False
        time.sleep(0.01)
    yield True
