"""Notices a migration by another process."""

import sqlalchemy as sa

from storyken.errors import SchemaTooNewError
from storyken.store import schema
from storyken.store.database import Connection

_REVISION = sa.select(sa.table("alembic_version", sa.column("version_num")))


def supported(connection: Connection) -> int:
    """The schema's number. Opening the file brought it up to ours, so any other is newer."""
    if (found := connection.scalar(_REVISION)) != schema.REVISION:
        raise SchemaTooNewError(
            f"A newer storyken has migrated the database (schema {found}; this one knows up to {schema.REVISION}). "
            "Upgrade storyken, and start it again."
        )
    return int(schema.REVISION)
