"""The tables as they are now. A change here needs a migration, and `REVISION` moves with it."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
)

REVISION = "0003"

metadata = MetaData()

worlds = Table(
    "worlds",
    metadata,
    Column("id", String, primary_key=True),
    Column("name", String, nullable=False),
    Column("version", BigInteger, nullable=False),
    Column("created", String, nullable=False),
)

world_parts = Table(
    "world_parts",
    metadata,
    Column("world", String, ForeignKey("worlds.id", ondelete="CASCADE"), primary_key=True),
    Column("kind", String, primary_key=True),
    Column("id", String, primary_key=True),
    Column("position", BigInteger, nullable=False),
    Column("body", Text, nullable=False),
)

# A story and all its forks. They share records, and one lock: this row.
families = Table(
    "families",
    metadata,
    Column("id", String, primary_key=True),
    Column("records", BigInteger, nullable=False),  # how many numbers have been given out
    Column("results", BigInteger, nullable=False, server_default="0"),  # and how many to results
)

stories = Table(
    "stories",
    metadata,
    Column("id", String, primary_key=True),
    Column("family", String, ForeignKey("families.id"), nullable=False, index=True),
    Column("title", String, nullable=False),
    Column("revision", BigInteger, nullable=False),
    Column("epoch", String, nullable=False),  # new after a purge, so that every process drops what it holds
    Column("follows", String, index=True),  # the world that it follows now
    Column("forked_from", String),
    Column("created", String, nullable=False),
)

# Versions of events, characters, entries and options. Written once, and changed only by erasing.
records = Table(
    "records",
    metadata,
    Column("family", String, ForeignKey("families.id", ondelete="CASCADE"), primary_key=True),
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    Column("origin", BigInteger, nullable=False),
    Column("id", String, nullable=False),
    Column("kind", String, nullable=False),
    Column("text", Text, nullable=False),
    Column("details", Text, nullable=False),
    Column("batch", BigInteger, nullable=False),
)

changes = Table(
    "changes",
    metadata,
    Column("story", String, ForeignKey("stories.id", ondelete="CASCADE"), primary_key=True),
    Column("revision", BigInteger, primary_key=True, autoincrement=False),
    Column("step", Integer, primary_key=True, autoincrement=False),
    Column("track", String, nullable=False),
    Column("start", BigInteger, nullable=False),
    Column("stop", BigInteger, nullable=False),
    Column("records", Text, nullable=False),
    Column("action", String, nullable=False),
    Column("returns_to", BigInteger),
    Column("made", String, nullable=False),
    sqlite_with_rowid=False,
)

checkpoints = Table(
    "checkpoints",
    metadata,
    Column("story", String, ForeignKey("stories.id", ondelete="CASCADE"), primary_key=True),
    Column("name", String, primary_key=True),
    Column("revision", BigInteger, nullable=False),
    Column("events", BigInteger, nullable=False),
    Column("created", String, nullable=False),
)

# Derived, and safe to drop. `scope` is a family or a world; `digest` is a hash of the text.
encodings = Table(
    "encodings",
    metadata,
    Column("scope", String, nullable=False),
    Column("model", String, nullable=False),
    Column("digest", LargeBinary, nullable=False),
    Column("traits", Integer, nullable=False),
    Column("terms", LargeBinary, nullable=False),
    Column("meaning", LargeBinary, nullable=False),
    Index("encodings_by_text", "scope", "model", "digest", unique=True),
    Index("encodings_by_scope", "scope", "model"),  # reads a whole story in the order it was written
)

# Ten times the size of the rest, and needed only for a query's best candidates, so kept apart.
word_vectors = Table(
    "word_vectors",
    metadata,
    Column("scope", String, primary_key=True),
    Column("model", String, primary_key=True),
    Column("digest", LargeBinary, primary_key=True),
    Column("vectors", LargeBinary, nullable=False),
)

# What models wrote. Each cost a call, so these are kept for as long as the records that they were drawn from.
results = Table(
    "results",
    metadata,
    Column("family", String, ForeignKey("families.id", ondelete="CASCADE"), primary_key=True),
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    Column("kind", String, nullable=False),
    Column("key", String, nullable=False),
    Column("subject", String, nullable=False),
    Column("sources", Text, nullable=False),
    Column("stored", Text, nullable=False),
)

# A call that belongs to no story, such as a test of the set-up, keeps none of its words.
calls = Table(
    "calls",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("story", String, ForeignKey("stories.id", ondelete="CASCADE")),
    Column("made", String, nullable=False),
    Column("purpose", String, nullable=False),
    Column("character", String),
    Column("model", String, nullable=False),
    Column("seconds", Float, nullable=False),
    Column("input_tokens", BigInteger),
    Column("output_tokens", BigInteger),
    Column("cost", Float),
    Column("error", Text),
    Column("kept", Integer, nullable=False),
    Column("dropped", Integer, nullable=False),
    Column("drops", Text, nullable=False),
    Column("prompt", Text),
    Column("answer", Text),
    Index("calls_by_story", "story", "number"),
)

failures = Table(
    "failures",
    metadata,
    Column("story", String, ForeignKey("stories.id", ondelete="CASCADE"), primary_key=True),
    Column("task", String, primary_key=True),
    Column("error", Text, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("again", Float),
)

# What is set up through the API and belongs to no story, such as the game's options and profiles. Never a key.
preferences = Table(
    "preferences",
    metadata,
    Column("kind", String, primary_key=True),
    Column("key", String, primary_key=True),
    Column("body", Text, nullable=False),
)

# Raised by each turn, cancel and restore. It is outside the log, because a restore must not take it back.
generations = Table(
    "generations",
    metadata,
    Column("story", String, ForeignKey("stories.id", ondelete="CASCADE"), primary_key=True),
    Column("npc", String, primary_key=True),
    Column("generation", BigInteger, nullable=False),
)

# The turns and events of games, by the client's id. They hold no words of a story.
requests = Table(
    "requests",
    metadata,
    Column("id", String, primary_key=True),
    Column("story", String, ForeignKey("stories.id", ondelete="CASCADE"), nullable=False),
    Column("npc", String),
    Column("generation", BigInteger),  # null for an event with no reply
    Column("done", Boolean, nullable=False),
    Column("actions", Text),
    Column("report", String),  # a fingerprint of what the game said became of them
    Index("requests_by_story", "story"),
)

# `world` is the one that the story followed then, and `quoted` lists the ids of all that the trace quotes.
traces = Table(
    "traces",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("story", String, ForeignKey("stories.id", ondelete="CASCADE"), nullable=False),
    Column("world", String, ForeignKey("worlds.id", ondelete="CASCADE")),
    Column("id", String, nullable=False),
    Column("interface", String, nullable=False),
    Column("character", String),
    Column("character_id", String),
    Column("failed", Boolean, nullable=False),
    Column("size", Integer, nullable=False),
    Column("events", Text, nullable=False),
    Column("quoted", Text, nullable=False),
    Column("summary", Text, nullable=False),
    Column("results", Text),
    Column("words", Text, nullable=False),
    Column("body", Text, nullable=False),
    Index("traces_by_story", "story", "number", "size"),
)

# How many parts each world has lost, so that a trace begun before a removal is not written after it.
removals = Table(
    "removals",
    metadata,
    Column("world", String, ForeignKey("worlds.id", ondelete="CASCADE"), primary_key=True),
    Column("count", BigInteger, nullable=False),
)
