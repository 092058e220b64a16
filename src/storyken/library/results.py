"""What the API returns about stories, events and worlds."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from storyken.story.events import Kind


@dataclass(slots=True)
class StoryEvent:
    """An event as the author sees it. `present` holds main names; `presence` says whether they were given."""

    id: str
    kind: Kind
    speaker: str | None
    text: str
    present: list[str]
    presence: Literal["given", "carried"]
    place: str | None
    date: str | None


@dataclass(slots=True)
class Added:
    """The events that were sent, in that order. It can be indexed and looped over as a list of them."""

    events: list[StoryEvent]
    warnings: list[str]

    def __len__(self) -> int:
        return len(self.events)

    def __iter__(self) -> Iterator[StoryEvent]:
        return iter(self.events)

    def __getitem__(self, index: int) -> StoryEvent:
        return self.events[index]


@dataclass(slots=True)
class Revised:
    event: StoryEvent
    warnings: list[str]


@dataclass(slots=True)
class Moved:
    """Where a story stands after a change. Restoring the revision `previous` takes the change back."""

    revision: int
    previous: int
    events: int


@dataclass(slots=True)
class Change:
    """One revision of a story, and how many events it put on the timeline and took off."""

    revision: int
    action: str
    made: str
    added: int
    removed: int


@dataclass(slots=True)
class StorySummary:
    id: str
    title: str
    revision: int
    forked_from: str | None
    created: str


@dataclass(slots=True)
class Purged:
    """How many versions of the event were erased, and every story that held one."""

    versions: int
    stories: list[StorySummary]


@dataclass(slots=True)
class StoryInfo:
    id: str
    title: str
    revision: int
    forked_from: str | None
    created: str
    events: int
    cast: list[str]
    places: list[str]
    player: str | None
    world: str | None
    follow: bool
    shared_history: bool


@dataclass(slots=True)
class WorldInfo:
    id: str
    name: str
    created: str


@dataclass(slots=True)
class Imported:
    """What a file became: a story, a world, or a story with the world that it follows."""

    story: str | None
    world: str | None
    title: str
    format: str
    events: int
    cast: list[str]
    warnings: list[str]
