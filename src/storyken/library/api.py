"""The public names. `storyken` serves them from here, on first use."""

from storyken.library.library import Library, open
from storyken.library.memories import HeldMemory, ImportedVault
from storyken.library.minds import MindInfo
from storyken.library.outcomes import Created, Diagnosis, SetupCheck
from storyken.library.replying import Reply, Replying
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
from storyken.library.views import CharacterView
from storyken.library.work import Cost, WorkStatus
from storyken.library.world import World
from storyken.models.chat import Answer, ChatModel, Prompt
from storyken.models.embedder import Embedder, Embedding
from storyken.recall.context import Context, Receipt
from storyken.recall.moments import Hit, Recall
from storyken.store.calls import Call
from storyken.store.checkpoints import Checkpoint
from storyken.story.memory import Evidence, Memory
from storyken.story.sent import NewEvent, NewPart
from storyken.story.world import Character, Entry, SheetPart

__all__ = [
    "Added",
    "Answer",
    "Call",
    "Change",
    "Character",
    "CharacterView",
    "ChatModel",
    "Checkpoint",
    "Context",
    "Cost",
    "Created",
    "Diagnosis",
    "Embedder",
    "Embedding",
    "Entry",
    "Evidence",
    "HeldMemory",
    "Hit",
    "Imported",
    "ImportedVault",
    "Knowledge",
    "Library",
    "Memory",
    "MindInfo",
    "Moved",
    "NewEvent",
    "NewPart",
    "Prompt",
    "Purged",
    "Recall",
    "Receipt",
    "Reply",
    "Replying",
    "Revised",
    "SetupCheck",
    "SheetPart",
    "Story",
    "StoryEvent",
    "StoryInfo",
    "StorySummary",
    "WorkStatus",
    "World",
    "WorldInfo",
    "open",
]
