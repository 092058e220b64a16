"""What an export holds, in the store's own terms."""

from dataclasses import dataclass, field

from storyken.store.checkpoints import Checkpoint
from storyken.store.log import ChangeRow, Record
from storyken.story.learned import Result
from storyken.story.world import Setting

FORMAT = "storyken"
VERSION = 3


@dataclass(frozen=True)
class StoryArchive:
    id: str
    title: str
    created: str
    records: list[Record]
    purged: list[int]  # records that earlier revisions name, and that no longer exist
    changes: list[ChangeRow]
    checkpoints: list[Checkpoint]
    learned: list[Result]


@dataclass(frozen=True)
class WorldArchive:
    id: str
    name: str
    setting: Setting


@dataclass(frozen=True)
class Archive:
    """A story, a world, or a story with the world that it follows."""

    story: StoryArchive | None
    world: WorldArchive | None
    warnings: list[str] = field(default_factory=list)
