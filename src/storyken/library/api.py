"""The public names. `storyken` serves them from here, on first use."""

from storyken.library.library import Library, open
from storyken.library.results import (
    Added,
    Change,
    Imported,
    Knowledge,
    Moved,
    Purged,
    Revised,
    StoryEvent,
    StoryInfo,
    StorySummary,
    WorldInfo,
)
from storyken.library.story import Story
from storyken.library.world import World
from storyken.models.embedder import Embedder, Embedding
from storyken.recall.context import Context, Receipt
from storyken.recall.moments import Hit, Recall
from storyken.store.checkpoints import Checkpoint
from storyken.story.sent import NewEvent, NewPart
from storyken.story.world import Character, Entry, SheetPart

__all__ = [
    "Added",
    "Change",
    "Character",
    "Checkpoint",
    "Context",
    "Embedder",
    "Embedding",
    "Entry",
    "Hit",
    "Imported",
    "Knowledge",
    "Library",
    "Moved",
    "NewEvent",
    "NewPart",
    "Purged",
    "Recall",
    "Receipt",
    "Revised",
    "SheetPart",
    "Story",
    "StoryEvent",
    "StoryInfo",
    "StorySummary",
    "World",
    "WorldInfo",
    "open",
]
