"""Bios and facts, which every save shares. Adding or editing one touches its own rows alone."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike
from typing import Annotated, Any, cast

from pydantic import Field

from storyken import limits
from storyken.errors import ConflictError, InvalidInputError, NotFoundError
from storyken.knowledge.cast import ById
from storyken.library import searching
from storyken.library.engine import Engine
from storyken.library.game import saves
from storyken.library.listing import PAGE, Listing, page
from storyken.library.world import Core, rewrite
from storyken.store import worlds
from storyken.store.database import Connection
from storyken.story import layer
from storyken.story.authoring import new_id
from storyken.story.fields import Id, Prose, checked
from storyken.story.game import BIO, GAME, GameId, GameName, game_id, stored_id
from storyken.story.lore import Bio, Fact, NewBio, NewFact
from storyken.story.names import refuse_reserved
from storyken.story.world import Character, Entry, Part, PartKind, SheetPart, kind_of

NewBios = Annotated[list[NewBio], Field(max_length=limits.LORE_AT_ONCE)]
NewFacts = Annotated[list[NewFact], Field(max_length=limits.LORE_AT_ONCE)]

_CALLED = {"character": "bio", "entry": "fact"}


class Bios:
    """`library.game.bios`. NPCs are told apart by id alone, so any number may share a name."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def add(self, id: str, name: str, text: str) -> Bio:
        """`id` is the `npc.id` that the game sends."""
        return self.extend([checked(NewBio, {"id": id, "name": name, "text": text}, "")])[0]

    def extend(self, bios: Sequence[NewBio | Mapping[str, Any]], *, skip_existing: bool = False) -> Sequence[Bio]:
        """Add several, all or none, and return those added. A taken id is refused, or else skipped."""
        new = [
            Character(id=stored_id(bio.id), name=_name(bio.name), sheet={BIO: SheetPart(text=bio.text)})
            for bio in checked(NewBios, bios, "bios")
        ]
        return [Bio.of(character) for character in _add(self._engine, new, skip_existing)]

    def load(self, file: str | PathLike[str], *, skip_existing: bool = False) -> Sequence[Bio]:
        """`extend`, from a file of JSON or JSON Lines."""
        return self.extend(_read(file), skip_existing=skip_existing)

    def get(self, id: str) -> Bio:
        with self._engine.database.read() as connection:
            return Bio.of(_character(connection, id))

    def update(self, id: str, *, name: str | None = None, text: str | None = None) -> Bio:
        """Change what is given."""
        with self._engine.database.write() as connection:
            new = old = _character(connection, id)
            if name is not None:
                new = new.model_copy(update={"name": _name(name)})
            if text is not None:
                known_by = old.sheet[BIO].known_by if BIO in old.sheet else "owner"
                part = SheetPart(text=checked(Prose, text, "text"), known_by=known_by)
                new = new.model_copy(update={"sheet": {**old.sheet, BIO: part}})
            rewrite(connection, GAME, old, new)
        return Bio.of(new)

    def remove(self, id: str) -> None:
        """Their facts stay, as does what they have lived in each save."""
        Core(self._engine, GAME).erase(lambda connection: _character(connection, id))

    def list(self, query: str | None = None, *, limit: int = PAGE, offset: int = 0) -> Listing[Bio]:
        """A page of them, oldest first, or with a `query` as `search` gives them."""
        with _searching(self._engine, None) as search:
            return page(search.ranked(search.characters(), query), Bio.of, limit, offset, search.warnings)

    def search(self, query: str, *, limit: int = PAGE, offset: int = 0) -> Listing[Bio]:
        """Those that fit by id, name, words or meaning, best first."""
        return self.list(checked(searching.Sought, query, "query"), limit=limit, offset=offset)


class Facts:
    """`library.game.facts`. A fact is for one NPC, who needs no bio, or for all of them."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def add(
        self,
        text: str,
        *,
        npc: str | None = None,
        title: str | None = None,
        keys: Sequence[str] = (),
        id: str | None = None,
    ) -> Fact:
        """With `npc`, the id of an NPC, nobody else knows it."""
        return self.extend([checked(NewFact, {"text": text, "npc": npc, "title": title, "keys": keys, "id": id}, "")])[
            0
        ]

    def extend(self, facts: Sequence[NewFact | Mapping[str, Any]], *, skip_existing: bool = False) -> Sequence[Fact]:
        """Add several, all or none, and return those added. A taken id is refused, or else skipped."""
        new = [
            Entry(id=fact.id or new_id(), text=fact.text, title=fact.title, keys=fact.keys, **_audience(fact.npc))
            for fact in checked(NewFacts, facts, "facts")
        ]
        return [Fact.of(entry) for entry in _add(self._engine, new, skip_existing)]

    def load(self, file: str | PathLike[str], *, skip_existing: bool = False) -> Sequence[Fact]:
        """`extend`, from a file of JSON or JSON Lines."""
        return self.extend(_read(file), skip_existing=skip_existing)

    def get(self, id: str) -> Fact:
        with self._engine.database.read() as connection:
            return Fact.of(_entry(connection, id))

    def update(self, id: str, /, **changes: Any) -> Fact:
        """Change any of `text`, `npc`, `title` and `keys`. With `npc=None`, every NPC knows it."""
        if changes.pop("id", id) != id:
            raise InvalidInputError("An id cannot be changed.")
        with self._engine.database.write() as connection:
            old = _entry(connection, id)
            given: NewFact = checked(NewFact, {"text": old.text, **changes}, "")
            fields = {name: getattr(given, name) for name in changes if name != "npc"}
            if "npc" in changes and given.npc != Fact.of(old).npc:
                fields |= _audience(given.npc)
            new = old.model_copy(update=fields)
            rewrite(connection, GAME, old, new)
        Core(self._engine, GAME).index([new])
        return Fact.of(new)

    def remove(self, id: str) -> None:
        Core(self._engine, GAME).erase(lambda connection: _entry(connection, id))

    def list(
        self,
        query: str | None = None,
        *,
        npc: str | None = None,
        known_to: str | None = None,
        only_global: bool = False,
        limit: int = PAGE,
        offset: int = 0,
    ) -> Listing[Fact]:
        """A page of them, oldest first, or with a `query` as `search` gives them.

        `npc` keeps one NPC's own facts, `known_to` all that an NPC knows, and `only_global` those that all know.
        """
        owner = None if npc is None else _npc(npc, "npc")
        viewer = None if known_to is None else ById(_npc(known_to, "known_to"))
        with _searching(self._engine, viewer) as search:
            entries = [entry for entry in search.entries() if owner in (None, entry.owner)]
            if checked(bool, only_global, "only_global"):
                entries = [entry for entry in entries if entry.known_by == "everyone"]
            return page(search.ranked(entries, query), Fact.of, limit, offset, search.warnings)

    def search(self, query: str, **options: Any) -> Listing[Fact]:
        """Those that fit by id, key, words or meaning, best first. The options are those of `list`."""
        return self.list(checked(searching.Sought, query, "query"), **options)


def _read(file: str | PathLike[str]) -> list[Any]:
    from storyken.formats.files import read_file
    from storyken.formats.json_values import json_values

    name, data = read_file(file)
    try:
        values = [value for _, value in json_values(data.decode("utf-8-sig"))]
    except UnicodeDecodeError:
        raise InvalidInputError(f"{name} is not UTF-8 text. Convert it first.") from None
    return [item for value in values for item in (value if isinstance(value, list) else [value])]


def _npc(written: str, what: str) -> str:
    return stored_id(checked(GameId, written, what))


def _name(written: str) -> str:
    name: str = checked(GameName, written, "name")
    refuse_reserved(name)
    return name


def _audience(npc: str | None) -> dict[str, Any]:
    return {"owner": npc and stored_id(npc), "known_by": "owner" if npc else "everyone"}


def _character(connection: Connection, id: str) -> Character:
    return cast(Character, _stored(connection, "character", _npc(id, "id")))


def _entry(connection: Connection, id: str) -> Entry:
    return cast(Entry, _stored(connection, "entry", checked(Id, id, "id")))


def _stored(connection: Connection, kind: PartKind, id: str) -> object:
    for body in worlds.bodies(connection, GAME, kind, [id]).values():
        return layer.parse(kind, body)
    raise NotFoundError(f"There is no {_CALLED[kind]} with the id {game_id(id)!r}. List them to see their ids.")


def _add(engine: Engine, parts: Sequence[searching.P], skip_existing: bool) -> list[searching.P]:
    if not parts:
        return []
    kind, skip = kind_of(parts[0]), checked(bool, skip_existing, "skip_existing")
    given: dict[str, Part] = {}
    for part in parts:
        if given.setdefault(part.id, part) is not part:
            raise InvalidInputError(f"The id {game_id(part.id)!r} is given twice.")
    with engine.database.write() as connection:
        taken = worlds.bodies(connection, GAME, kind, list(given))
        if taken and not skip:
            first = game_id(next(iter(taken)))
            raise ConflictError(f"There is already a {_CALLED[kind]} with the id {first!r}. Update that one instead.")
        if new := [part for part in parts if part.id not in taken]:
            saves.ensure_world(connection)
            worlds.add_parts(connection, GAME, new)
    Core(engine, GAME).index(new)
    return new


@contextmanager
def _searching(engine: Engine, viewer: str | None) -> Iterator[searching.Search]:
    with engine.database.read() as connection:
        setting = engine.worlds.setting(connection, GAME)
    with searching.in_world(engine, GAME, setting, viewer) as search:
        yield search
