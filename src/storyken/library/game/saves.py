"""A save game is a story that follows the game's world, and takes its people as the game names them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from storyken.errors import ConflictError
from storyken.library import layering
from storyken.library.draft import Draft, new_piece
from storyken.library.engine import Engine
from storyken.library.live import LiveStory
from storyken.store import log, worlds
from storyken.store.database import Connection
from storyken.story.events import SCENE
from storyken.story.game import GAME, PLAYER, GameEvent, Npc, TurnRequest, Witness, stored_id
from storyken.story.names import refuse_reserved
from storyken.story.sent import NewEvent
from storyken.story.world import Character, Options

_PLACE, _TIME = "location", "time_of_day"


def ensure_world(connection: Connection) -> None:
    if not worlds.rows(connection, id=GAME):
        worlds.create(connection, GAME, "Game")


def ensure(engine: Engine, session_id: str) -> str:
    """The id of the save's story, which is made on first use. It asks nothing of a model until the author says so."""
    story = stored_id(session_id)
    if not log.exists(engine.database, story):
        with suppress(ConflictError), engine.database.write() as connection:  # another request may make it first
            ensure_world(connection)
            options, world = Options(world=GAME, follow=True, effort="off"), engine.worlds.setting(connection, GAME)
            layering.begin(connection, story, session_id, world, options, (), None, ())
    return story


def names(request: TurnRequest | GameEvent) -> dict[str, str | None]:
    """Those who are there, by id. The player is left out, and a witness may have no name."""
    people: list[Npc | Witness] = [*(request.witnesses or ()), *filter(None, [request.npc])]
    for name in filter(None, (*(person.name for person in people), request.player and request.player.name)):
        refuse_reserved(name)
    return {stored_id(person.id): person.name for person in people}


def meet(draft: Draft, request: TurnRequest | GameEvent) -> None:
    """Add or rename the request's people, in this save alone. All else about them still comes from the world."""
    live, people = draft.live, names(request)
    known, player = live.cast.setting.characters, live.options.player
    if request.player:
        player = player or PLAYER
        people[player] = request.player.name
    new = {p: name or p for p, name in people.items() if p not in known or name not in (None, known[p].name)}
    if not new and player == live.options.player:
        return
    pieces = list(live.pieces)
    own = {piece.value.id: at for at, piece in enumerate(pieces) if piece.kind == "character"}  # type: ignore[union-attr]
    for person, name in new.items():
        character = known.get(person) or Character(id=person, name=name)
        at = own.get(person, len(pieces))
        pieces[at : at + 1] = [new_piece(character.model_copy(update={"name": name}))]
    amended = tuple(dict.fromkeys([*live.options.amended, *(("character", person, "name") for person in new)]))
    draft.put_pieces(layering.with_options(pieces, amended=amended, player=player))
    draft.save()


def told(live: LiveStory, request: TurnRequest | GameEvent, lines: Sequence[tuple[str | None, str]]) -> list[NewEvent]:
    """Lines by speaker, for those who are there and nobody else, under a heading if the place or the time is new."""
    present = tuple(filter(None, (*names(request), live.options.player)))
    events = [NewEvent(speaker=speaker, text=text, present=present, hearing=(), asleep=()) for speaker, text in lines]
    return [*_heading(live, request.context or {}), *events]


def _heading(live: LiveStory, context: Mapping[str, str]) -> list[NewEvent]:
    now = [" ".join(context.get(key, "").split()) or None for key in (_PLACE, _TIME)]
    if not any(now):
        return []
    latest = live.timeline.kind.values.tobytes().rfind(bytes([SCENE]))
    before = live.timeline.events[latest].details if latest >= 0 else None
    same = before and now == [before.place, before.date]
    return [] if same else [NewEvent(kind="scene", place=now[0], date=now[1])]
