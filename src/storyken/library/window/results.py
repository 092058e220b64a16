"""What `story.window` returns. It holds what was missed as well as what was not, so it is for the author alone."""

from dataclasses import dataclass
from typing import Literal

from storyken.library.results import StoryEvent
from storyken.library.views import CharacterView
from storyken.story.inferred import PartKind

Reach = Literal["whole", "part", "heard", "away", "asleep", "barred", "private", "unwritten", "offstage"]


@dataclass(slots=True)
class TextSpan:
    """`kind`, `by` and `to` are those of a private part. `missed` is by the rules, whatever view was written."""

    text: str
    missed: bool
    kind: PartKind | None
    by: str | None
    to: list[str]


@dataclass(slots=True)
class Arrival:
    """A character's bridge. `seconds` is the time that they missed, and `company` whom they find.

    `takes_note` says that the event is their `enter`, or that one inserted just before it would be.
    """

    character: str
    first: bool
    woke: bool
    seconds: int
    company: list[str]
    note: str | None
    takes_note: bool


@dataclass(slots=True)
class WindowRow:
    """`reach` is null with no viewer. They had the `whole` event, `part` of it, or what can be `heard`. Or they had
    none: they were `away` or `asleep`, a control `barred` it, it was `private`, their view is `unwritten`, or it is the
    author's and so `offstage`. `view` is theirs if a model or a person wrote it.

    Where more than 12 come at once, `crowd` counts them in place of `arrivals`. `exits` are those who are gone after
    it. `entry` is the title of the entry that a control names. With `synced`, its text is a chat client's.
    """

    event: StoryEvent
    position: int
    spans: list[TextSpan]
    reach: Reach | None
    view: CharacterView | None
    unfinished: list[CharacterView]
    arrivals: list[Arrival]
    crowd: int
    exits: list[str]
    entry: str | None
    synced: bool


@dataclass(slots=True)
class Window:
    """`events` counts the whole story's, and `unfinished` its passages of which someone lacks a view.

    `version` changes with the story and with what models write of it. `source` is the kind of client that it mirrors,
    and `models` are the roles that have a chat model. `cast_ids` go with `cast`, and tell namesakes apart.
    """

    rows: list[WindowRow]
    viewer: str | None
    events: int
    unfinished: int
    first_unfinished: str | None
    cast: list[str]
    cast_ids: list[str]
    revision: int
    version: str
    source: Literal["chat", "game"] | None
    models: list[str]
