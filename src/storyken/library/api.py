"""The public names. `storyken` serves them from here, on first use."""

from storyken.audit.findings import Finding, Proof
from storyken.library.chats.results import Briefing, Synced
from storyken.library.checking import Audit
from storyken.library.game.browsing import SaveInfo, SaveNpc
from storyken.library.game.example import ExampleAdded
from storyken.library.game.profiles import ResolvedProfile
from storyken.library.game.results import Decision, GameHealth, Speech, Turn
from storyken.library.in_character import InCharacter, Remembered
from storyken.library.ledgering.results import LedgerClaim, LedgerRelation, LedgerState, Validation
from storyken.library.library import Library, open
from storyken.library.listing import Listing
from storyken.library.memories import HeldMemory, ImportedVault
from storyken.library.minds import MindInfo
from storyken.library.noting.results import DiaryEntry, ProposedFact, SummaryInfo
from storyken.library.outcomes import Created, Diagnosis, SetupCheck
from storyken.library.proxy.results import Prepared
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
from storyken.library.rewrites.outcome import Rewrite
from storyken.library.story import Story
from storyken.library.traces.results import Trace, TracePage, TraceSummary
from storyken.library.views import CharacterView
from storyken.library.work import Cost, WorkStatus
from storyken.library.world import World
from storyken.models.chat import Answer, ChatModel, Prompt
from storyken.models.embedder import Embedder, Embedding
from storyken.recall.context import Context, Receipt
from storyken.recall.moments import Hit, Recall
from storyken.store.calls import Call
from storyken.store.checkpoints import Checkpoint
from storyken.story.ledger import Claim, Holding, Relation, Spine, State
from storyken.story.lore import Bio, Fact
from storyken.story.memory import Evidence, Memory
from storyken.story.profile import Profile
from storyken.story.rewrite import RewriteReceipt
from storyken.story.sent import NewEvent, NewPart
from storyken.story.voice import Drift, Voice
from storyken.story.world import Character, Entry, SheetPart

__all__ = [
    "Added",
    "Answer",
    "Audit",
    "Bio",
    "Briefing",
    "Call",
    "Change",
    "Character",
    "CharacterView",
    "ChatModel",
    "Checkpoint",
    "Claim",
    "Context",
    "Cost",
    "Created",
    "Decision",
    "Diagnosis",
    "DiaryEntry",
    "Drift",
    "Embedder",
    "Embedding",
    "Entry",
    "Evidence",
    "ExampleAdded",
    "Fact",
    "Finding",
    "GameHealth",
    "HeldMemory",
    "Hit",
    "Holding",
    "Imported",
    "ImportedVault",
    "InCharacter",
    "Knowledge",
    "LedgerClaim",
    "LedgerRelation",
    "LedgerState",
    "Library",
    "Listing",
    "Memory",
    "MindInfo",
    "Moved",
    "NewEvent",
    "NewPart",
    "Prepared",
    "Profile",
    "Prompt",
    "Proof",
    "ProposedFact",
    "Purged",
    "Recall",
    "Receipt",
    "Relation",
    "Remembered",
    "Reply",
    "Replying",
    "ResolvedProfile",
    "Revised",
    "Rewrite",
    "RewriteReceipt",
    "SaveInfo",
    "SaveNpc",
    "SetupCheck",
    "SheetPart",
    "Speech",
    "Spine",
    "State",
    "Story",
    "StoryEvent",
    "StoryInfo",
    "StorySummary",
    "SummaryInfo",
    "Synced",
    "Trace",
    "TracePage",
    "TraceSummary",
    "Turn",
    "Validation",
    "Voice",
    "WorkStatus",
    "World",
    "WorldInfo",
    "open",
]
