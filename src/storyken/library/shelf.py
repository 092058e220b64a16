"""The stories as a list to choose from. None is loaded for it."""

from dataclasses import dataclass
from typing import Literal

from storyken.library.engine import Engine
from storyken.library.listing import Listing, page
from storyken.library.searching import Sought
from storyken.store import sizes
from storyken.story.fields import checked
from storyken.story.game import GAME
from storyken.story.names import fold

StoryKind = Literal["story", "fork", "save"]


@dataclass(frozen=True, slots=True)
class Shelved:
    """A `save` is a game's. `source` is the title of the story that this was forked from, while that exists."""

    id: str
    title: str
    kind: StoryKind
    source: str | None
    events: int
    created: str
    changed: str


def shelf(engine: Engine, query: str | None, kind: StoryKind | None, limit: int, offset: int) -> Listing[Shelved]:
    words = fold(checked(Sought | None, query, "query") or "").split()
    kind = checked(StoryKind | None, kind, "kind")
    with engine.database.read() as connection:
        rows = sizes.latest_first(connection)
        found = [row for row in rows if kind in (None, _kind(row)) and all(word in fold(row.title) for word in words)]
        listed = page(found, lambda row: row, limit, offset)
        events = sizes.events(connection, [row.id for row in listed.items])
    titles: dict[str | None, str] = {row.id: row.title for row in rows}
    items = [
        Shelved(row.id, row.title, _kind(row), titles.get(row.forked_from), events[row.id], row.created, row.changed)
        for row in listed.items
    ]
    return Listing(items, listed.total, listed.next, [])


def _kind(row: sizes.Dated) -> StoryKind:
    return "save" if row.follows == GAME else "fork" if row.forked_from else "story"
