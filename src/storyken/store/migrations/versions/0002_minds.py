"""Results of model calls, the log of calls, and failed work."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("families", sa.Column("results", sa.BigInteger, nullable=False, server_default="0"))
    op.create_table(
        "results",
        sa.Column("family", sa.String, sa.ForeignKey("families.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("number", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("key", sa.String, nullable=False),
        sa.Column("subject", sa.String, nullable=False),
        sa.Column("sources", sa.Text, nullable=False),
        sa.Column("stored", sa.Text, nullable=False),
    )
    op.create_table(
        "calls",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("story", sa.String, sa.ForeignKey("stories.id", ondelete="CASCADE")),
        sa.Column("made", sa.String, nullable=False),
        sa.Column("purpose", sa.String, nullable=False),
        sa.Column("character", sa.String),
        sa.Column("model", sa.String, nullable=False),
        sa.Column("seconds", sa.Float, nullable=False),
        sa.Column("input_tokens", sa.BigInteger),
        sa.Column("output_tokens", sa.BigInteger),
        sa.Column("cost", sa.Float),
        sa.Column("error", sa.Text),
        sa.Column("kept", sa.Integer, nullable=False),
        sa.Column("dropped", sa.Integer, nullable=False),
        sa.Column("drops", sa.Text, nullable=False),
        sa.Column("prompt", sa.Text),
        sa.Column("answer", sa.Text),
    )
    op.create_index("calls_by_story", "calls", ["story", "number"])
    op.create_table(
        "failures",
        sa.Column("story", sa.String, sa.ForeignKey("stories.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("task", sa.String, primary_key=True),
        sa.Column("error", sa.Text, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("again", sa.Float),
    )
