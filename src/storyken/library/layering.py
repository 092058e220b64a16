"""Changes to a story's own layer: its characters, entries and options, and its copy of the world."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from storyken.errors import ConflictError, InvalidInputError, NotFoundError
from storyken.library import indexing
from storyken.library.draft import Draft, new_piece, record_following, write_pieces, write_revision
from storyken.library.engine import Engine
from storyken.library.live import LiveStory
from storyken.library.parts import find
from storyken.store import log, worlds
from storyken.store.database import Connection
from storyken.story import authoring, layer
from storyken.story.changes import Splice, pack
from storyken.story.layer import Piece
from storyken.story.world import Character, Entry, Options, Part, PartKind, Setting, kind_of


def begin(
    connection: Connection,
    story: str,
    title: str,
    world: Setting,
    options: Options,
    cast: Sequence[Character] | None,
    player: Character | None,
    entries: Sequence[Entry],
) -> None:
    """Write a new story's first revision. A bare name that the world knows stands for that character."""

    def known(character: Character, setting: Setting) -> str | None:
        bare = not (character.aliases or character.pronouns or character.groups or character.sheet)
        bare = bare and not character.traits and character.learns is None and character.spine is None
        if character.id:
            return character.id if bare and character.id in setting.characters else None
        return setting.roster.one(character.name) if bare and setting.roster.matching(character.name) else None

    own = authoring.identified(world, [character for character in cast or () if not known(character, world)])
    leads = [*filter(None, (known(character, world) for character in cast or ())), *(part.id for part in own)]
    everyone = Setting.of([*world.parts, *own])
    player_id = player and known(player, everyone)
    if player and not player_id:
        own += authoring.identified(everyone, [player])
        player_id = own[-1].id
    own = authoring.added(world, [*own, *entries])
    chosen = tuple(leads) if cast is not None and options.world else None
    options = options.model_copy(update={"player": player_id, "leads": chosen})

    copies = [] if options.follow else [new_piece(part, copied=True) for part in world.parts]
    family = log.new_family(connection)
    log.new_story(connection, story, family, title)
    numbers = write_pieces(connection, family, [new_piece(options), *copies, *map(new_piece, own)])
    write_revision(connection, story, 1, "create", [Splice("setting", 0, 0, pack(numbers))])
    record_following(connection, story, options)


def with_options(pieces: Sequence[Piece], **changes: object) -> list[Piece]:
    """The options are always the first piece."""
    options = pieces[0].value.model_copy(update=changes)
    return list(pieces) if options == pieces[0].value else [new_piece(options), *pieces[1:]]


def _with_world(draft: Draft, follow: bool) -> list[Piece]:
    """The pieces with a fresh copy of the world, or with none if the story is to follow it."""
    live, world = draft.live, draft.live.options.world
    if world is None:
        raise InvalidInputError("The story is not set in a world, so there is none to sync with or follow.")
    if not worlds.rows(draft.connection, id=world) and (follow or not live.options.follow):
        raise NotFoundError("The story's world no longer exists. The story keeps its own copy.")
    held = {(piece.kind, getattr(piece.value, "id", "")): piece for piece in live.pieces if piece.copied}
    copies = []
    for part in [] if follow else live.worlds.setting(draft.connection, world).parts:
        fresh = new_piece(part, copied=True)
        old = held.get((fresh.kind, part.id))
        copies.append(old if old and old.value.model_dump_json() == part.model_dump_json() else fresh)
    options, *own = [piece for piece in live.pieces if not piece.copied]
    return with_options([options, *copies, *own], follow=follow)


def sync(draft: Draft) -> None:
    draft.put_pieces(_with_world(draft, draft.live.options.follow))


def configure(draft: Draft, changes: Mapping[str, object]) -> None:
    """`changes` holds fields of `Options`, with the player by any name."""
    live, changes = draft.live, dict(changes)
    follow = bool(changes.pop("follow", live.options.follow))
    pieces = live.pieces if follow == live.options.follow else _with_world(draft, follow)
    if isinstance(player := changes.get("player"), str):
        character = live.cast.characters[live.cast.roster.one(player)]
        changes["player"] = character.id
        if character.id not in live.cast.setting.characters:
            pieces = [*pieces, new_piece(character)]
    draft.put_pieces(with_options(pieces, **changes))


@dataclass(frozen=True)
class Layer:
    """A story as a holder of parts. Changing a part that came from the world changes it for this story alone."""

    engine: Engine
    story: str

    def setting(self, as_of: str | None = None) -> Setting:
        with self.engine.reading(self.story) as live:
            return with_newcomers(live, as_of)

    def add(self, parts: Sequence[Part]) -> list[Part]:
        with self.engine.changing(self.story, "add to setting") as draft:
            live = draft.live
            parts = _as_newcomers(parts, live)
            promoted = {p.id for p in parts if isinstance(p, Character)} - live.cast.setting.characters.keys()
            others = {person: c for person, c in live.cast.characters.items() if person not in promoted}
            new = authoring.added(replace(live.cast.setting, characters=others), parts)
            leads = live.options.leads
            joined = None if leads is None else (*leads, *(part.id for part in new if isinstance(part, Character)))
            draft.put_pieces(with_options([*live.pieces, *map(new_piece, new)], leads=joined))
        indexing.index(self.engine, self.story, events=[], lore=True)
        return new

    def update(self, kind: PartKind, key: str, changes: Mapping[str, object]) -> Part:
        with self.engine.changing(self.story, "update setting") as draft:
            setting, pieces = with_newcomers(draft.live), list(draft.live.pieces)
            old = find(setting, kind, key)
            new = authoring.updated(setting, old, changes)
            if new != old:
                at = _own_position(pieces, old)
                pieces[at : at + 1] = [new_piece(new)]
                options = draft.live.options
                changed = [(kind, new.id, field) for field in layer.differences(old, new) if options.world]
                draft.put_pieces(with_options(pieces, amended=tuple(dict.fromkeys([*options.amended, *changed]))))
        indexing.index(self.engine, self.story, events=[], lore=True)
        return new

    def remove(self, kind: PartKind, key: str) -> None:
        with self.engine.changing(self.story, "remove from setting") as draft:
            live, pieces = draft.live, list(draft.live.pieces)
            part = find(with_newcomers(live), kind, key)
            speakers = {live.cast.identify(person) for person, _ in live.cast.speakers}
            if kind == "character" and part.id in speakers:
                raise ConflictError(f"{key!r} speaks in this story. Retract their lines before removing them.")
            at = _own_position(pieces, part)
            del pieces[at : at + 1]
            options = live.options
            without = tuple(dict.fromkeys([*options.without, (kind, part.id)])) if options.world else ()
            player = None if (kind, part.id) == ("character", options.player) else options.player
            amended = tuple(field for field in options.amended if field[:2] != (kind, part.id))
            draft.put_pieces(with_options(pieces, without=without, amended=amended, player=player))


def with_newcomers(live: LiveStory, as_of: str | None = None) -> Setting:
    return replace(live.cast.setting, characters=live.cast_as_of(as_of).characters)


def _as_newcomers(parts: Sequence[Part], live: LiveStory) -> list[Part]:
    """Someone who has spoken or been placed stays the same person when added, and so through a later rename."""
    met = live.presence.everyone()

    def kept(part: Part) -> Part:
        if isinstance(part, Character) and not part.id:
            person = live.cast.newcomer(part.name)
            if person in met and live.cast.identify(person) == person:
                return part.model_copy(update={"id": person})
        return part

    return [kept(part) for part in parts]


def _own_position(pieces: Sequence[Piece], part: Part) -> int:
    """Where the story's own version of this part is, or the end if it has none."""
    keys = [(piece.kind, getattr(piece.value, "id", "")) for piece in pieces]
    return keys.index((kind_of(part), part.id)) if (kind_of(part), part.id) in keys else len(pieces)
