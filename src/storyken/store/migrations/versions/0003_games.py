"""Preferences, the turns of games, and traces."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def _story(primary_key: bool) -> sa.Column[str]:
    owner = sa.ForeignKey("stories.id", ondelete="CASCADE")
    return sa.Column("story", sa.String, owner, primary_key=primary_key, nullable=False)


def upgrade() -> None:
    op.create_table(
        "preferences",
        sa.Column("kind", sa.String, primary_key=True),
        sa.Column("key", sa.String, primary_key=True),
        sa.Column("body", sa.Text, nullable=False),
    )
    op.create_table(
        "generations",
        _story(primary_key=True),
        sa.Column("npc", sa.String, primary_key=True),
        sa.Column("generation", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "requests",
        sa.Column("id", sa.String, primary_key=True),
        _story(primary_key=False),
        sa.Column("npc", sa.String),
        sa.Column("generation", sa.BigInteger),
        sa.Column("done", sa.Boolean, nullable=False),
        sa.Column("actions", sa.Text),
        sa.Column("report", sa.String),
    )
    op.create_index("requests_by_story", "requests", ["story"])
    op.create_table(
        "traces",
        sa.Column("number", sa.Integer, primary_key=True),
        _story(primary_key=False),
        sa.Column("world", sa.String, sa.ForeignKey("worlds.id", ondelete="CASCADE")),
        sa.Column("id", sa.String, nullable=False),
        sa.Column("interface", sa.String, nullable=False),
        sa.Column("character", sa.String),
        sa.Column("character_id", sa.String),
        sa.Column("failed", sa.Boolean, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("events", sa.Text, nullable=False),
        sa.Column("quoted", sa.Text, nullable=False),
        sa.Column("summary", sa.Text, nullable=False),
        sa.Column("results", sa.Text),
        sa.Column("words", sa.Text, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
    )
    op.create_index("traces_by_story", "traces", ["story", "number", "size"])
    op.create_table(
        "removals",
        sa.Column("world", sa.String, sa.ForeignKey("worlds.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("count", sa.BigInteger, nullable=False),
    )
