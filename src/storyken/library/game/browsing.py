"""Which saves there are, and who is in each."""

from dataclasses import dataclass

from storyken.library.engine import Engine
from storyken.library.listing import Listing, page
from storyken.library.searching import Sought
from storyken.store import log, turns
from storyken.story.fields import checked
from storyken.story.game import GAME, game_id


@dataclass(frozen=True)
class SaveInfo:
    """`npcs` are the ids of all who were ever asked for a turn in it, even before a restore."""

    session_id: str
    story: str
    created: str
    revision: int
    npcs: list[str]


@dataclass(frozen=True)
class SaveNpc:
    """An NPC, by the name that they have in this save."""

    id: str
    name: str


def saves(engine: Engine, query: str | None, limit: int, offset: int) -> Listing[SaveInfo]:
    """No save is loaded for this, since each may hold a whole playthrough."""
    sought = _folded(query)
    with engine.database.read() as connection:

        def shown(row: log.StoryRow) -> SaveInfo:
            npcs = list(map(game_id, turns.npcs(connection, row.id)))
            return SaveInfo(game_id(row.id), row.id, row.created, row.revision, npcs)

        rows = [row for row in log.rows(connection, follows=GAME) if sought in game_id(row.id).casefold()]
        return page(rows, shown, limit, offset)


def npcs(engine: Engine, story: str, query: str | None, limit: int, offset: int) -> Listing[SaveNpc]:
    sought = _folded(query)
    with engine.reading(story) as live:
        met = {live.cast.identify(person) for person, _ in live.cast.speakers}
        met.update(getattr(piece.value, "id", "") for piece in live.pieces if piece.kind == "character")
        met.update(person for event in live.timeline.events for person in event.details.present or ())
        people = [c for c in live.cast.characters.values() if c.id in met and c.id != live.options.player]
    found = [c for c in people if sought in c.id.casefold() or sought in c.name.casefold()]
    return page(found, lambda character: SaveNpc(game_id(character.id), character.name), limit, offset)


def _folded(query: str | None) -> str:
    return str(checked(Sought | None, query, "query") or "").casefold()
