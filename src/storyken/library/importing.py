"""Imports: every file is read and checked, all are written in one transaction, and then they are indexed."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from pathlib import Path, PurePath
from typing import NamedTuple

from storyken import limits
from storyken.errors import InvalidInputError, StorykenError
from storyken.formats.export.archive import FORMAT, Archive, StoryArchive, WorldArchive
from storyken.formats.manuscript.book import Book
from storyken.formats.manuscript.reading import Chapters
from storyken.formats.reading import Content, Data, read
from storyken.formats.tavern.fields import short
from storyken.formats.tavern.reading import RolePlay
from storyken.formats.telling import Telling, cast_of, people_in
from storyken.library import archiving, books, editing, indexing, layering
from storyken.library.draft import Draft, record_following
from storyken.library.engine import Engine
from storyken.library.live import collector_paused
from storyken.library.manuscript import layout_of
from storyken.library.results import Imported
from storyken.library.roleplay import writing as role_play
from storyken.library.world import Core
from storyken.recall.index import Progress
from storyken.store import log, worlds
from storyken.store.database import Connection
from storyken.story.authoring import new_id
from storyken.story.world import Character, Options, Setting


class Wishes(NamedTuple):
    title: str | None
    player: str | None
    into: str | None
    format: str | None
    casting: books.Casting
    update: bool


class Source(NamedTuple):
    name: str | None
    content: Content

    @property
    def is_world(self) -> bool:
        return isinstance(self.content, Archive) and self.content.story is None

    @property
    def title(self) -> str:
        book = self.content if isinstance(self.content, Book) else None
        stem = (book and (book.title or (book.folder and book.name))) or PurePath(self.name or "").stem
        words = "".join(letter if letter.isprintable() else " " for letter in stem).split()
        return " ".join(words)[: limits.NAME_CHARACTERS].rstrip() or "Untitled"

    @property
    def stem(self) -> str:
        return short(self.title) if self.name else ""

    def naming(self) -> AbstractContextManager[None]:
        return _naming(self.name)


def import_all(
    engine: Engine, files: Iterable[tuple[str | None, Data]], wishes: Wishes, progress: Progress | None
) -> list[Imported]:
    if wishes.into and wishes.title:
        raise InvalidInputError("Give `title` or `into`, not both: a title is for a new story.")
    with collector_paused():
        prose = not wishes.into or _takes_a_book(engine, wishes.into) or wishes.casting != books.Casting()
        sources = [_read(name, data, wishes.format, prose) for name, data in files]
        if wishes.casting != books.Casting() and not any(isinstance(source.content, Book) for source in sources):
            raise InvalidInputError("`cast` and `narrator` are for a manuscript. If this is one, give its `format`.")
        results = _append(engine, sources, wishes.into, wishes) if wishes.into else _create(engine, sources, wishes)
    try:
        # Several files may have made one story.
        for result in {(result.story, result.world): result for result in results}.values():
            if result.world:
                core = Core(engine, result.world)
                core.index(core.setting().parts, progress)
            if result.story:
                result.warnings.extend(indexing.index(engine, result.story, None, lore=True, progress=progress))
                engine.wake(result.story)
    except KeyboardInterrupt as interruption:
        saved = ", ".join(result.story or result.world or "" for result in results)
        interruption.add_note(
            f"The import is saved, as {saved}. `storyken reindex` or its first read will finish indexing."
        )
        raise
    return results


@contextmanager
def _naming(name: str | None) -> Iterator[None]:
    try:
        yield
    except StorykenError as error:
        if not name:
            raise
        raise type(error)(f"{name}: {error}") from None


def _takes_a_book(engine: Engine, story: str) -> bool:
    """In a story that is being played, prose is only more narration."""
    with engine.reading(story) as live:
        return layout_of(live) is not None or not len(live.timeline)


def _read(name: str | None, data: Data, format: str | None, prose: bool) -> Source:
    if not isinstance(data, bytes | bytearray | Chapters) and not (isinstance(data, Path) and data.is_dir()):
        raise InvalidInputError("`data` is a file's bytes. Encode text first, or give a path to `import_file`.")
    with _naming(name):
        return Source(name, read(data, name, format, prose))


def _append(engine: Engine, sources: list[Source], story: str, wishes: Wishes) -> list[Imported]:
    with engine.changing(story, "import") as draft:
        results = _role_play(role_play.Writer(engine, draft.connection, None, wishes.player, draft), sources)
        # The player must be known before the events are, unless it is the events that bring them into the cast.
        if wishes.player and draft.live.cast.roster.matching(wishes.player):
            _choose_player(draft, wishes.player)
        for at, (name, content) in enumerate(sources):
            with _naming(name):
                if isinstance(content, Archive):
                    raise InvalidInputError("An export has a history of its own, so it cannot go into another story.")
                if isinstance(content, Book):
                    results[at] = _tell_book(draft, content, wishes)
                elif isinstance(content, Telling):
                    people_in(content.events)  # refuses a crowd
                    results[at] = _tell(draft, content, [])
        _choose_player(draft, wishes.player)
    return [results[at] for at in range(len(sources))]


def _role_play(writer: role_play.Writer, sources: list[Source]) -> dict[int, Imported]:
    """These files are written together, since a chat's cards and lorebooks are files of their own."""
    contents = {at: source.content for at, source in enumerate(sources) if isinstance(source.content, RolePlay)}
    return {
        at: replace(result, format=contents[at].format, warnings=[*contents[at].warnings, *result.warnings])
        for at, result in writer.write({at: sources[at] for at in contents}).items()
    }


def _create(engine: Engine, sources: list[Source], wishes: Wishes) -> list[Imported]:
    with engine.database.write() as connection:
        results = _role_play(role_play.Writer(engine, connection, wishes.title, wishes.player, None), sources)
        writer = _Writer(engine, connection, wishes)
        for at, source in sorted(enumerate(sources), key=lambda pair: not pair[1].is_world):
            if at not in results:
                with source.naming():
                    results[at] = writer.write(source)
    return [results[at] for at in range(len(sources))]


class _Writer(NamedTuple):
    """Makes new stories and worlds, inside a transaction that its caller owns."""

    engine: Engine
    connection: Connection
    wishes: Wishes

    def write(self, source: Source) -> Imported:
        content = source.content
        if isinstance(content, Telling):
            return self._telling(content, self.wishes.title or source.title)
        if isinstance(content, Book):
            return self._book(content, self.wishes.title or source.title)
        assert isinstance(content, Archive)
        if content.story:
            return self._story(content.story, content.world, [*content.warnings])
        assert content.world is not None
        return self._world(content.world, [*content.warnings])

    def _telling(self, telling: Telling, title: str) -> Imported:
        story, (names, warnings) = new_id(), cast_of(telling.events)
        cast = [Character(name=name) for name in names]
        player = Character(name=self.wishes.player) if self.wishes.player else None
        layering.begin(self.connection, story, title, Setting(), Options(), cast, player, ())
        draft = self._draft(story)
        if len(draft.live.cast.characters) > len(cast):
            warnings.append(f"The player {self.wishes.player!r} is not named in the file, and was added to the cast.")
        return _tell(draft, telling, warnings)

    def _book(self, book: Book, title: str) -> Imported:
        story = books.earlier_draft(self.engine, self.connection, book) if self.wishes.update else None
        if story is None:
            story = new_id()
            layering.begin(self.connection, story, title, Setting(), Options(), None, None, ())
        elif self.wishes.title:
            log.update_story(self.connection, story, title=title)
        draft = self._draft(story)
        result = _tell_book(draft, book, self.wishes)
        _choose_player(draft, self.wishes.player)
        return result

    def _story(self, story: StoryArchive, world: WorldArchive | None, warnings: list[str]) -> Imported:
        if world and not worlds.rows(self.connection, id=world.id):
            archiving.store_world(self.connection, world)
        elif world and self.engine.worlds.setting(self.connection, world.id).parts != world.setting.parts:
            warnings.append(
                f"The world {world.id!r} is here already and differs from the file's. It was left as it is."
            )
        story_id = _free("story", story.id, bool(log.rows(self.connection, id=story.id)), warnings)
        archiving.store_story(self.connection, replace(story, id=story_id, title=self.wishes.title or story.title))
        draft = self._draft(story_id)
        options = draft.live.options
        record_following(self.connection, story_id, options)
        if options.follow and not worlds.rows(self.connection, id=options.world or ""):
            warnings.append(f"The story follows the world {options.world!r}, which is not here. Import that too.")
        _choose_player(draft, self.wishes.player)
        return replace(_result(draft, FORMAT, len(draft.live.timeline), warnings), world=world.id if world else None)

    def _world(self, world: WorldArchive, warnings: list[str]) -> Imported:
        world_id = _free("world", world.id, bool(worlds.rows(self.connection, id=world.id)), warnings)
        world = replace(world, id=world_id, name=self.wishes.title or world.name)
        archiving.store_world(self.connection, world)
        cast = [character.name for character in world.setting.characters.values()]
        return Imported(None, world.id, world.name, FORMAT, 0, cast, warnings)

    def _draft(self, story: str) -> Draft:
        return role_play.apart(self.engine, self.connection, story)


def _free(kind: str, wanted: str, taken: bool, warnings: list[str]) -> str:
    if not taken:
        return wanted
    fresh = new_id()
    warnings.append(f"There is already a {kind} with the id {wanted!r}, so this one has the id {fresh!r}.")
    return fresh


def _tell(draft: Draft, telling: Telling, warnings: list[str]) -> Imported:
    before = len(draft.live.timeline)
    problems = editing.insert(draft, before, telling.events).warnings
    count = len(draft.live.timeline) - before
    if repeats := len(telling.events) - count:
        problems.append(f"{repeats:,} of the events were in the story already, and were not added again.")
    return _result(draft, telling.format, count, [*telling.warnings, *warnings, *problems])


def _tell_book(draft: Draft, book: Book, wishes: Wishes) -> Imported:
    report, warnings = books.tell(draft, book, wishes.casting)
    count = len(report.changes.added if report.changes else book.pieces)
    return replace(_result(draft, book.format, count, warnings), manuscript=report)


def _choose_player(draft: Draft, player: str | None) -> None:
    if player:
        layering.configure(draft, {"player": player})
        draft.save()


def _result(draft: Draft, format: str, events: int, warnings: list[str]) -> Imported:
    live = draft.live
    cast = [character.name for character in live.cast.characters.values()]
    return Imported(live.id, None, log.row(draft.connection, live.id).title, format, events, cast, warnings)
