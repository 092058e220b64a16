"""A world, as programs use it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

import numpy as np

from storyken.errors import ConflictError, InvalidInputError, NotFoundError
from storyken.library import archiving, searching
from storyken.library.engine import Engine
from storyken.library.memories import Memories
from storyken.library.parts import Parts, find
from storyken.library.results import WorldInfo
from storyken.library.searching import Search
from storyken.recall import entries
from storyken.recall.encoder import Encoder
from storyken.recall.held import indexed_texts
from storyken.recall.index import Index, Progress
from storyken.store import encodings, log, worlds
from storyken.store.database import Connection
from storyken.story import authoring
from storyken.story.columns import Numbering
from storyken.story.fields import Id, Name, checked
from storyken.story.memory import Memory
from storyken.story.world import Character, Entry, Part, PartKind, Setting


@dataclass(frozen=True)
class Core:
    """A world as a holder of parts."""

    engine: Engine
    world: str

    def setting(self, as_of: str | None = None) -> Setting:
        if as_of is not None:
            raise InvalidInputError("A world has no events, so it cannot be read as of one.")
        with self.engine.database.read() as connection:
            return self._setting(connection)

    def add(self, parts: Sequence[Part]) -> list[Part]:
        with self.changing() as (connection, setting):
            new = authoring.added(setting, parts)
            worlds.add_parts(connection, self.world, new)
        self.index(new)
        return new

    def update(self, kind: PartKind, key: str, changes: Mapping[str, object]) -> Part:
        with self.changing() as (connection, setting):
            old = find(setting, kind, key)
            new = authoring.updated(setting, old, changes)
            rewrite(connection, self.world, old, new)
        self.index([new])
        return new

    def remove(self, kind: PartKind, key: str) -> None:
        self.erase(lambda connection: find(self._setting(connection), kind, key))

    def erase(self, chosen: Callable[[Connection], Part]) -> None:
        """Delete a part, and with a character their memories, and leave none of its bytes in the file."""
        with self.engine.database.write() as connection:
            part = chosen(connection)
            memories = self._setting(connection).memories.values() if isinstance(part, Character) else ()
            parts = [part, *(memory for memory in memories if memory.character == part.id)]
            for gone in parts:
                worlds.remove_part(connection, self.world, gone)
            forget(connection, parts)
        searching.drop_index(self.engine)
        self.engine.database.scrub()

    def searching(self, viewer: str | None) -> AbstractContextManager[Search]:
        return searching.in_world(self.engine, self.world, self.setting(), viewer)

    @contextmanager
    def changing(self) -> Iterator[tuple[Connection, Setting]]:
        with self.engine.database.write() as connection:
            yield connection, self._setting(connection)

    def index(self, parts: Sequence[Part], progress: Progress | None = None) -> None:
        """Encode entries and memories once here, so that the stories set in this world need not each do it."""
        lore, memories = [p for p in parts if isinstance(p, Entry)], [p for p in parts if isinstance(p, Memory)]
        if not lore and not memories:
            return
        shelf = searching.world_shelf(self.engine, self.world)

        def work(encoder: Encoder, _: list[str]) -> None:
            index = Index(Numbering[str](), encoder, shelf)
            remembered = np.array(index.texts.numbers(indexed_texts(memories)), np.intp)
            index.include(np.append(entries.numbered(lore, index), remembered), progress)

        self.engine.encoders.run(work)

    def _setting(self, connection: Connection) -> Setting:
        info(connection, self.world)
        return self.engine.worlds.setting(connection, self.world)


def forget(connection: Connection, parts: Sequence[Part]) -> None:
    encodings.forget(connection, list(map(encodings.digest, _encoded(parts))))


def rewrite(connection: Connection, world: str, old: Part, new: Part) -> None:
    worlds.replace_part(connection, world, new)
    encodings.forget(connection, list(map(encodings.digest, _encoded([old]) - _encoded([new]))))


def _encoded(parts: Sequence[Part]) -> set[str]:
    sheets = (searching.searched_texts(part) for part in parts if isinstance(part, Character))
    return set(indexed_texts(parts)).union(*sheets)


def info(connection: Connection, world: str) -> WorldInfo:
    for row in worlds.rows(connection, id=world):
        return WorldInfo(row.id, row.name, row.created)
    raise NotFoundError(f"There is no world {world!r}. List the worlds to see their ids.")


class World:
    """Characters and entries that many stories can start from."""

    def __init__(self, engine: Engine, world_id: str) -> None:
        self._engine = engine
        self.id: str = checked(Id, world_id, "world")
        self._core = Core(engine, world_id)
        self.characters = Parts(self._core, Character, self._core.searching)
        self.entries = Parts(self._core, Entry, self._core.searching)
        self.memories = Memories(self._core)

    def __repr__(self) -> str:
        return f"World({self.id!r})"

    def info(self) -> WorldInfo:
        with self._engine.database.read() as connection:
            return info(connection, self.id)

    def rename(self, name: str) -> WorldInfo:
        with self._core.changing() as (connection, _):
            worlds.rename(connection, self.id, checked(Name, name, "name"))
        return self.info()

    def export(self) -> bytes:
        """The whole world, as JSON that `Library.import_data` reads."""
        with self._engine.database.read() as connection:
            info(connection, self.id)
            return archiving.export_world(self._engine, connection, self.id)

    def delete(self) -> None:
        """Erase the world. Stories keep their own copies; one that follows it must stop first."""
        with self._core.changing() as (connection, setting):
            if followers := [row.id for row in log.rows(connection, follows=self.id)]:
                raise ConflictError(
                    f"These stories follow the world: {', '.join(followers[:10])}. "
                    "Set `follow` to false on each, which gives it a copy, or delete it."
                )
            worlds.delete(connection, self.id)
            forget(connection, setting.parts)
            encodings.keep_only(connection, self.id, ())
        searching.drop_index(self._engine)
        self._engine.database.scrub()
