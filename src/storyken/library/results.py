"""What the API returns about stories, events and worlds."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from storyken.story.events import Kind
from storyken.story.inferred import PartKind
from storyken.story.world import Character, Effort, Mode

How = Literal["said", "thought", "saw", "heard", "told", "disclosed", "learned", "background"]


@dataclass(slots=True)
class PassagePart:
    """A stretch of a passage, which starts at `start` in its text."""

    kind: PartKind
    text: str
    start: int
    by: str | None
    to: list[str]


@dataclass(slots=True)
class StoryEvent:
    """An event as the author sees it. People are given by their main names.

    `present` is everyone who perceives it, and `hearing` those of them who do not see. `parts` is the whole passage
    if `perception` is given, and otherwise only what was found to be private. `duration` is in seconds.
    """

    id: str
    kind: Kind
    speaker: str | None
    text: str
    present: list[str]
    presence: Literal["given", "inferred"]
    reasons: list[str]
    hearing: list[str]
    asleep: list[str]
    parts: list[PassagePart]
    perception: Literal["given", "inferred"]
    place: str | None
    date: str | None
    duration: int | None
    who: list[str] | None
    entry: str | None
    events: list[str] | None
    group: str | None
    flashback: str | None = None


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
class Quote:
    """Words that a character perceived or holds, and the event, entry, sheet, memory or claim that they are from."""

    text: str
    event: str | None = None
    speaker: str | None = None
    entry: str | None = None
    sheet: str | None = None  # whose
    memory: str | None = None
    claim: str | None = None


@dataclass(slots=True)
class Knower:
    """`since` is an event's id, or None for what they knew from the start. `told_by` goes with told and disclosed."""

    character: str
    since: str | None
    how: How
    told_by: str | None
    quotes: list[Quote]


@dataclass(slots=True)
class Knowledge:
    """Who knows a thing. If the story holds nothing like it, nobody does. It is for the author alone."""

    knows: list[str]
    does_not_know: list[str]
    knowers: list[Knower]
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
    groups: dict[str, list[str]]
    elapsed: int  # seconds of story time
    player: str | None
    world: str | None
    follow: bool
    shared_history: bool
    mode: Mode
    effort: Effort
    fading: bool
    year: int | None


@dataclass(slots=True)
class WorldInfo:
    id: str
    name: str
    created: str


@dataclass(slots=True)
class DraftChanges:
    """The ids of the scenes and paragraphs that an import added, edited, moved and removed."""

    added: list[str]
    edited: list[str]
    moved: list[str]
    removed: list[str]
    unchanged: int


@dataclass(slots=True)
class ImportedManuscript:
    """`characters` are those who joined the cast. `changes` is null unless the story held an earlier draft."""

    chapters: int
    characters: list[Character]
    narrator: str | None
    changes: DraftChanges | None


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
    manuscript: ImportedManuscript | None = None
    ignored: list[str] = field(default_factory=list)  # what a role-play file holds that storyken has no use for
