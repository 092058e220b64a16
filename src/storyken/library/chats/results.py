"""What a sync returns."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class ChatChanges:
    """How many messages were found to be new, reworded and gone. A swipe is an edit."""

    added: int = 0
    edited: int = 0
    deleted: int = 0


@dataclass(slots=True)
class ChatProgress:
    """Of `total` messages, the first `read` are in the story. Until `unindexed` is zero, recall goes by keywords."""

    total: int
    read: int
    unindexed: int


@dataclass(slots=True)
class PartialMessage:
    """All that the speaker perceived of the message at `position`."""

    position: int
    text: str


@dataclass(slots=True)
class Recollected:
    """One line of a memory block, and why it is there. `position` is its message's, if it comes from one."""

    kind: str
    text: str
    why: str
    position: int | None


@dataclass(slots=True)
class Briefing:
    """What one speaker's prompt must lose and should gain. Positions count from 0 in the messages that were sent."""

    character: str
    character_id: str | None  # null for the narrator
    memory: str
    tokens: int
    hide: list[int]
    partial: list[PartialMessage]
    away: bool  # they did not perceive the latest passage
    recalled: list[Recollected]


@dataclass(slots=True)
class ChatMember:
    """Someone in the cast, and where they are now: `here`, `hearing`, `asleep` or `away`."""

    id: str
    name: str
    state: str
    player: bool


@dataclass(slots=True)
class Synced:
    """Until `ready`, the story has only part of the chat and there is no briefing: send the same again."""

    story: str
    ready: bool
    progress: ChatProgress
    changes: ChatChanges
    people: list[ChatMember]
    last_event: str | None  # the event of the last message that is story
    briefing: Briefing | None
    ignored: list[str] = field(default_factory=list)  # settings of cards and lorebooks that storyken has no use for
    warnings: list[str] = field(default_factory=list)
