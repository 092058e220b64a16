"""The role-play files of one import, written inside a transaction that the caller owns."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Protocol

from storyken.errors import InvalidInputError
from storyken.formats.talemate.reading import Scene
from storyken.formats.tavern.cards import fields_of
from storyken.formats.tavern.chats import GROUP_BOOKKEEPING, PREFIX, ChatFile, GroupFile
from storyken.formats.tavern.fields import Ignored, short
from storyken.formats.tavern.gathering import Belongings
from storyken.formats.tavern.parts import book_id
from storyken.formats.tavern.reading import CardFile, LoreFile
from storyken.library import layering
from storyken.library.chats import opening
from storyken.library.draft import Draft
from storyken.library.engine import Engine
from storyken.library.live import LiveStory
from storyken.library.results import Imported
from storyken.library.roleplay import chats, merging, scenes
from storyken.store import log, worlds
from storyken.store.database import Connection
from storyken.story.chat import Transcript, card_id, digest
from storyken.story.names import fold
from storyken.story.world import Options, Setting


class File(Protocol):
    @property
    def content(self) -> object: ...
    @property
    def stem(self) -> str: ...
    def naming(self) -> AbstractContextManager[None]: ...


class Writer:
    """With `into`, everything goes into that story."""

    def __init__(
        self, engine: Engine, connection: Connection, title: str | None, player: str | None, into: Draft | None
    ) -> None:
        self._engine, self._connection, self._title, self._player, self._into = engine, connection, title, player, into

    def write(self, files: Mapping[int, File]) -> dict[int, Imported]:
        """A result for each file. What several files made is reported once, with the chat or else the first of them."""
        saved = {at: file.content for at, file in files.items() if isinstance(file.content, ChatFile)}
        things, results = _gathered(files, [*saved.values()]), dict[int, Imported]()
        for at, file in files.items():
            if isinstance(file.content, Scene):
                with file.naming():
                    results[at] = self._scene(file.content, file.stem)
        stories: list[str] = []
        for at in sorted(saved, key=lambda at: (bool(saved[at].parent), len(saved[at].messages))):
            theirs = things.of(saved[at], files[at].stem)
            with files[at].naming():
                results[at] = self._chat(saved[at], files[at].stem, theirs, stories)
            results = _shared(results[at], theirs.numbers) | results
        if (rest := things.without(set(results))).numbers:
            result = self._setting(rest)
            results |= _shared(result, rest.numbers) | {min(rest.numbers): result}
        for at, group in things.groups.items():
            ignored = Ignored()
            ignored.settings(group.model_extra, GROUP_BOOKKEEPING)
            results[at].ignored.extend(ignored.lines())
        return results

    def _chat(self, chat: ChatFile, stem: str, things: Belongings, earlier: list[str]) -> Imported:
        if self._into:
            chats.check_fits(self._into.live, chat)
        draft, fresh = (self._into, False) if self._into else self._story_of(chat, stem, earlier)
        earlier.append(draft.live.id)
        return _result(draft, *chats.tell(draft, chat, things, self._player, fresh))

    def _story_of(self, chat: ChatFile, stem: str, earlier: list[str]) -> tuple[Draft, bool]:
        """The chat's story, and whether it has only now been made."""
        story, draft = chat.story, self._found(chat.story)
        if draft and chats.is_another(draft.live, chat):
            earlier = [*earlier, story]
            draft = self._found(story := f"{story[:150]}-{digest(chat.parent, stem)}")
        if draft:
            return draft, False
        title = self._title or stem or ", ".join(dict.fromkeys(name for name, _ in chat.speakers[:3]))
        transcript = Transcript.model_construct(messages=chat.messages, title=short(title) or None)
        named = [row.id for row in log.rows(self._connection, title=chat.parent)] if chat.parent else []
        parents = (self._draft(parent).live for parent in (*named, *earlier) if chat.parent)
        if parent := next((live for live in parents if chats.opens_alike(live, chat)), None):
            opening.branch(self._connection, parent, story, transcript)
        else:
            opening.begin(self._connection, story, transcript)
        return self._draft(story), True

    def _scene(self, scene: Scene, stem: str) -> Imported:
        if self._into and self._into.live.id != scene.story:
            raise InvalidInputError("A Talemate scene is a story of its own, so it cannot go into another.")
        if not (draft := self._into or self._found(scene.story)):
            title = self._title or scene.title or stem or "Scene"
            layering.begin(self._connection, scene.story, title, Setting(), Options(), None, None, ())
            draft = self._draft(scene.story)
        if self._player:
            scene = replace(scene, player=self._player)
        return _result(draft, *scenes.tell(draft, scene), [*scene.ignored])

    def _setting(self, things: Belongings) -> Imported:
        """Cards and books that belong to no chat."""
        if not things.cards and not things.books:
            raise InvalidInputError("A group file only lists members. Import it with one of its chats, or their cards.")
        if draft := self._into:
            player = self._player or draft.live.cast.name(draft.live.options.player)
            merge = merging.of_belongings(draft.live.cast.setting, things, player)
            return _result(draft, 0, merging.into_story(draft, merge), merge.ignored)
        row = self._world(things)
        setting = self._engine.worlds.setting(self._connection, row.id)
        merge = merging.of_belongings(setting, things, self._player)
        warnings = merging.into_world(self._connection, row.id, setting, merge)
        cast = Setting.of([*setting.characters.values(), *merge.parts]).characters.values()
        return Imported(None, row.id, row.name, "", 0, [c.name for c in cast], warnings, ignored=merge.ignored)

    def _world(self, things: Belongings) -> worlds.WorldRow:
        """The world of the given title, else the one that an earlier import of these files made, else a new one."""
        cards, books = [*things.cards.values()], [*things.books.values()]
        # A book may be shared by many worlds, so it finds one only when it comes with no card.
        origins = tuple(card_id(card.file) for card in cards) or tuple(book_id(book.name) for book in books)
        for row in worlds.rows(self._connection):
            if self._title:
                if fold(row.name) == fold(self._title):
                    return row
            elif row.id.startswith(PREFIX):
                setting = self._engine.worlds.setting(self._connection, row.id)
                if any(part.id.startswith(origins) for part in setting.parts):
                    return row
                if not cards and merging.of_belongings(setting, things, self._player).gone:
                    return row
        groups = [short(group.name) for group in things.groups.values()]
        names = [self._title, *groups, *(book.name for book in books), *(fields_of(card).name for card in cards)]
        name = next(filter(None, names))
        if not worlds.rows(self._connection, id=(world := PREFIX + digest(fold(name)))):
            worlds.create(self._connection, world, name)
        return worlds.rows(self._connection, id=world)[0]

    def _found(self, story: str) -> Draft | None:
        return self._draft(story) if log.rows(self._connection, id=story) else None

    def _draft(self, story: str) -> Draft:
        return apart(self._engine, self._connection, story)


def apart(engine: Engine, connection: Connection, story: str) -> Draft:
    """The engine must not hold a story that may yet be rolled back, so this one is loaded apart from it."""
    live = LiveStory(story, engine.database, engine.worlds)
    live.catch_up(connection)
    return Draft(connection, live, "import")


def _gathered(files: Mapping[int, File], saved: list[ChatFile]) -> Belongings:
    things = Belongings(groups={at: f.content.group for at, f in files.items() if isinstance(f.content, GroupFile)})
    for at, file in sorted(files.items(), key=lambda pair: isinstance(pair[1].content, LoreFile)):
        if isinstance(file.content, CardFile):
            things.add_card(at, file.stem, file.content, saved)
        elif isinstance(file.content, LoreFile):
            things.add_book(at, file.stem, file.content)
    return things


def _shared(result: Imported, numbers: list[int]) -> dict[int, Imported]:
    return {at: replace(result, events=0, warnings=[], ignored=[]) for at in numbers}


def _result(draft: Draft, events: int, warnings: list[str], ignored: list[str]) -> Imported:
    live = draft.live
    cast, title = [c.name for c in live.cast.characters.values()], log.row(draft.connection, live.id).title
    return Imported(live.id, None, title, "", events, cast, warnings, ignored=ignored)
