"""A save game is a story that follows the game's world, and takes its people as the game names them."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from storyken.errors import InvalidInputError
from storyken.library import layering
from storyken.library.draft import Draft, new_piece
from storyken.library.engine import Engine
from storyken.library.live import LiveStory
from storyken.store import log, version, worlds
from storyken.store.database import Connection
from storyken.story.events import SCENE
from storyken.story.game import GAME, PLAYER, GameEvent, Npc, TurnRequest, Witness, stored_id
from storyken.story.layer import Piece
from storyken.story.names import refuse_reserved
from storyken.story.sent import NewEvent, NewPart
from storyken.story.world import Character, Options

_PLACE, _TIME = "location", "time_of_day"


class Meeting(NamedTuple):
    """What `meet` changed, and how the save stood before."""

    names: dict[str, str]
    pieces: Sequence[Piece]
    options: Options
    events: int


def ensure_world(connection: Connection) -> None:
    if not worlds.rows(connection, id=GAME):
        worlds.create(connection, GAME, "Game")


def begin(engine: Engine, connection: Connection, session_id: str) -> None:
    """Make the save, unless it is there. It asks nothing of a model until the author says so."""
    version.supported(connection)
    if not log.rows(connection, id=stored_id(session_id)):
        ensure_world(connection)
        options, world = Options(world=GAME, follow=True, effort="off"), engine.worlds.setting(connection, GAME)
        layering.begin(connection, stored_id(session_id), session_id, world, options, (), None, ())


def names(request: TurnRequest | GameEvent) -> dict[str, str | None]:
    """Those who are there, by id. The player is left out, and a witness may have no name."""
    people: list[Npc | Witness] = [*(request.witnesses or ()), *filter(None, [request.npc])]
    for name in filter(None, (*(person.name for person in people), request.player.name if request.player else None)):
        refuse_reserved(name)
    return {stored_id(person.id): person.name for person in sorted(people, key=lambda person: bool(person.name))}


def meet(draft: Draft, request: TurnRequest | GameEvent) -> Meeting:
    """Add or rename the request's people, in this save alone. All else about them still comes from the world."""
    live, people = draft.live, names(request)
    known, player = live.cast.setting.characters, live.options.player
    if live.options.world != GAME and player != PLAYER:
        raise InvalidInputError(f"The story {live.id!r} is not a save game. Send another `session_id`.")
    if request.player:
        player = player or PLAYER
        people[player] = request.player.name
    new = {p: name or p for p, name in people.items() if p not in known or name not in (None, known[p].name)}
    if not new and player == live.options.player:
        return Meeting({}, (), live.options, len(live.timeline))
    meeting = Meeting(new, list(live.pieces), live.options, len(live.timeline))
    pieces, own = list(live.pieces), _characters(live.pieces)
    for person, name in new.items():
        at = own.get(person, len(pieces))
        # Never the world's version: a copy would outlive the bio's removal.
        character = pieces[at].value if person in own else Character(id=person, name=name)
        pieces[at : at + 1] = [new_piece(character.model_copy(update={"name": name}))]
    # Someone known only by id keeps nothing but that, so a bio that is written later names them.
    kept = [("character", person, "name" if people[person] else "id") for person in new]
    amended = tuple(dict.fromkeys([*live.options.amended, *kept]))
    draft.put_pieces(layering.with_options(pieces, amended=amended, player=player))
    draft.save()
    return meeting


def unmeet(draft: Draft, meeting: Meeting, speaking: Collection[str]) -> None:
    """Take back the names that came with a failed turn, but for those that another turn has used or is using."""
    live, player = draft.live, draft.live.options.player
    used = {person for event in live.timeline.events[meeting.events :] for person in event.details.present or ()}
    used.update(speaking, [player] if speaking and player else [])
    now, before, known = _characters(live.pieces), _characters(meeting.pieces), live.cast.setting.characters
    back = {p for p, name in meeting.names.items() if p not in used and p in now and known[p].name == name}
    if not back:
        return
    old = {now[person]: meeting.pieces[before[person]] if person in before else None for person in back}
    pieces = [kept for at, piece in enumerate(live.pieces) if (kept := old.get(at, piece))]
    earlier = set(meeting.options.amended)
    amended = tuple(field for field in live.options.amended if field[1] not in back or field in earlier)
    player = meeting.options.player if player in back else player
    draft.put_pieces(layering.with_options(pieces, amended=amended, player=player))


def told(live: LiveStory, request: TurnRequest | GameEvent, lines: Sequence[tuple[str | None, str]]) -> list[NewEvent]:
    """Lines by speaker, for those who are there and nobody else, under a heading if the place or the time is new."""
    present = tuple(dict.fromkeys(filter(None, (*names(request), live.options.player))))

    def event(speaker: str | None, text: str) -> NewEvent:
        # What the game reports is plain to all who are there, even if it reads like a thought or a whisper.
        parts = None if speaker else (NewPart(kind="action", text=text),)
        return NewEvent(speaker=speaker, text=text, parts=parts, present=present, hearing=(), asleep=())

    return [*_heading(live, request.context or {}, present), *(event(*line) for line in lines)]


def _heading(live: LiveStory, context: Mapping[str, str], present: tuple[str, ...]) -> list[NewEvent]:
    """It is as private as the talk. Nothing is filled in from an earlier one, which may have been another NPC's."""
    place, time = (" ".join(context.get(key, "").split()) or None for key in (_PLACE, _TIME))
    if not (place or time):
        return []
    if (latest := live.timeline.kind.values.tobytes().rfind(bytes([SCENE]))) >= 0:
        scene, last = live.timeline.events[latest].details, live.timeline.events[-1].details
        stayed = all(set(present).issubset(details.present or ()) for details in (scene, last))
        if stayed and place in (None, scene.place) and time in (None, scene.date):
            return []
    return [NewEvent(kind="scene", place=place, date=time, present=present)]


def _characters(pieces: Sequence[Piece]) -> dict[str, int]:
    """Where the save's own version of each character is."""
    return {p.value.id: at for at, p in enumerate(pieces) if isinstance(p.value, Character) and not p.copied}
