"""Worlds, the story log and the encodings of texts."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "worlds",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("version", sa.BigInteger, nullable=False),
        sa.Column("created", sa.String, nullable=False),
    )
    op.create_table(
        "world_parts",
        sa.Column("world", sa.String, sa.ForeignKey("worlds.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("kind", sa.String, primary_key=True),
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("position", sa.BigInteger, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
    )
    op.create_table(
        "families",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("records", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "stories",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("family", sa.String, sa.ForeignKey("families.id"), nullable=False, index=True),
        sa.Column("title", sa.String, nullable=False),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("epoch", sa.String, nullable=False),
        sa.Column("follows", sa.String, index=True),
        sa.Column("forked_from", sa.String),
        sa.Column("created", sa.String, nullable=False),
    )
    op.create_table(
        "records",
        sa.Column("family", sa.String, sa.ForeignKey("families.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("number", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("origin", sa.BigInteger, nullable=False),
        sa.Column("id", sa.String, nullable=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("details", sa.Text, nullable=False),
        sa.Column("batch", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "changes",
        sa.Column("story", sa.String, sa.ForeignKey("stories.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("revision", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("step", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("track", sa.String, nullable=False),
        sa.Column("start", sa.BigInteger, nullable=False),
        sa.Column("stop", sa.BigInteger, nullable=False),
        sa.Column("records", sa.Text, nullable=False),
        sa.Column("action", sa.String, nullable=False),
        sa.Column("returns_to", sa.BigInteger),
        sa.Column("made", sa.String, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "checkpoints",
        sa.Column("story", sa.String, sa.ForeignKey("stories.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("events", sa.BigInteger, nullable=False),
        sa.Column("created", sa.String, nullable=False),
    )
    op.create_table(
        "encodings",
        sa.Column("scope", sa.String, nullable=False),
        sa.Column("model", sa.String, nullable=False),
        sa.Column("digest", sa.LargeBinary, nullable=False),
        sa.Column("traits", sa.Integer, nullable=False),
        sa.Column("terms", sa.LargeBinary, nullable=False),
        sa.Column("meaning", sa.LargeBinary, nullable=False),
        sa.Index("encodings_by_text", "scope", "model", "digest", unique=True),
        sa.Index("encodings_by_scope", "scope", "model"),
    )
    op.create_table(
        "word_vectors",
        sa.Column("scope", sa.String, primary_key=True),
        sa.Column("model", sa.String, primary_key=True),
        sa.Column("digest", sa.LargeBinary, primary_key=True),
        sa.Column("vectors", sa.LargeBinary, nullable=False),
    )
