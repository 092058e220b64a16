"""A data folder's stories and worlds."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar

from storyken.errors import InvalidInputError, NotFoundError, StorykenError
from storyken.library import indexing, layering, traits, uploading
from storyken.library.chats.results import Synced
from storyken.library.engine import Engine
from storyken.library.listing import PAGE, Listing
from storyken.library.outcomes import Created, Diagnosis
from storyken.library.results import Imported, StorySummary, WorldInfo
from storyken.library.roles import MODEL_SETTINGS
from storyken.library.settings import Settings
from storyken.library.shelf import Shelved, StoryKind, shelf
from storyken.library.story import Story
from storyken.library.traits import Trait
from storyken.library.work import Cost, totalled
from storyken.library.world import Core, World
from storyken.models.chat import ChatModel
from storyken.models.embedder import Embedder
from storyken.recall.index import Progress
from storyken.store import calls, encodings, log, worlds
from storyken.story import authoring
from storyken.story.fields import Id, Name, Prose, checked
from storyken.story.names import fold
from storyken.story.world import Character, Effort, Entry, Mode, Options, Setting

if TYPE_CHECKING:
    from storyken.formats.reading import Data
    from storyken.library.chats.syncing import ChatSync
    from storyken.library.game.game import Game
    from storyken.library.model_setup import Models
    from storyken.library.proxy.proxy import Proxy
    from storyken.story.chat import ChatMessage

CharacterInput = Character | Mapping[str, Any] | str
EntryInput = Entry | Mapping[str, Any]
Format = Literal[
    "transcript", "jsonl", "storyken", "manuscript", "text", "markdown", "docx", "epub",
    "card", "lorebook", "chat", "group", "talemate",
]  # fmt: skip
T = TypeVar("T")


def open(
    folder: str | PathLike[str] | None = None, *, embedder: Embedder | str | None = None, **settings: Any
) -> "Library":
    """Open the library in a folder, making it if need be. With no folder, open the user's own.

    `embedder` is a model's name or folder, "none" for keywords alone, or an object of your own.
    Other keywords are the `STORYKEN_` settings in lower case, and win over the environment. `model`, and each
    role's such as `reply_model`, may be a `ChatModel` of your own.
    """
    if isinstance(embedder, str):
        settings["embedder"], embedder = embedder, None
    models = {name: settings.pop(name) for name in MODEL_SETTINGS if not isinstance(settings.get(name), str | None)}
    return Library(Settings.read(home=folder, **settings), embedder, models)


class Library:
    """Threads may share one, and several processes may open the same folder."""

    def __init__(
        self, settings: Settings, embedder: Embedder | None = None, models: Mapping[str, ChatModel] | None = None
    ) -> None:
        self._engine = Engine(settings, embedder, models or {})

    @property
    def settings(self) -> Settings:
        """With the chat models that are saved in the folder."""
        return self._engine.settings

    @property
    def models(self) -> "Models":
        from storyken.library.model_setup import Models

        return Models(self._engine)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._engine.close()

    @property
    def game(self) -> "Game":
        from storyken.library.game.game import Game

        return Game(self._engine)

    def create_story(
        self,
        title: str | None = None,
        *,
        cast: Iterable[CharacterInput] | None = None,
        player: CharacterInput | None = None,
        entries: Iterable[EntryInput] = (),
        world: World | str | None = None,
        follow: bool = False,
        shared_history: bool = False,
        mode: Mode = "standard",
        effort: Effort | None = None,
        fading: bool = True,
        id: str | None = None,
    ) -> Story:
        """Start a story. In a world, `cast` says who it is about, and may add characters of its own."""
        if follow and world is None:
            raise InvalidInputError("`follow` needs a `world` to follow.")
        world_id = world.id if isinstance(world, World) else world and self.world(world).id
        switches = {"world": world_id, "follow": follow, "shared_history": shared_history}
        options: Options = checked(Options, switches | {"mode": mode, "effort": effort, "fading": fading}, "story")
        self._engine.check_mode(options.mode)
        story = checked(Id | None, id, "id") or authoring.new_id()
        with self._engine.database.write() as connection:
            layering.begin(
                connection,
                story,
                title=checked(Name, title or "Untitled", "title"),
                world=self._engine.worlds.setting(connection, world_id),
                options=options,
                cast=checked(list[Character] | None, cast, "cast"),
                player=checked(Character | None, player, "player"),
                entries=checked(list[Entry], entries, "entries"),
            )
        return Story(self._engine, story)

    def create_example(self) -> Story:
        """A new copy of a short story with secrets, minds and a ledger. It asks nothing of a model."""
        from storyken.library import example

        return example.create(self)

    def story(self, key: str) -> Story:
        """A story by its id, or by its title if no other has it."""
        key = checked(Id | Name, key, "story")
        if not log.exists(self._engine.database, key):
            key = _only("story", key, [story.id for story in self.stories() if fold(story.title) == fold(key)])
        return Story(self._engine, key)

    def story_by_id(self, story_id: str) -> Story:
        """A handle that looks nothing up. If there is no such story, its first use says so."""
        return Story(self._engine, story_id)

    def stories(self) -> list[StorySummary]:
        with self._engine.database.read() as connection:
            return [StorySummary(*row) for row in log.rows(connection)]

    def shelf(
        self, query: str | None = None, *, kind: StoryKind | None = None, limit: int = PAGE, offset: int = 0
    ) -> Listing[Shelved]:
        """The stories whose titles hold the query's words, last changed first, with their sizes. None is loaded."""
        return shelf(self._engine, query, kind, limit, offset)

    def sync_chat(
        self,
        story_id: str,
        messages: "Sequence[ChatMessage | Mapping[str, Any]] | ChatSync",
        character: str | None = None,
        **options: Any,
    ) -> Synced:
        """Make a story mirror a client's whole chat, and say what `character`'s prompt must lose and should gain.

        The story is made on first use. The options are the fields of `ChatSync`, and `wait` is true unless given.
        """
        from storyken.library.chats.syncing import ChatSync, sync

        if not isinstance(messages, ChatSync):
            messages = checked(ChatSync, {"messages": messages, "character": character, "wait": True, **options}, "")
        return sync(self._engine, checked(Id, story_id, "story"), messages)

    @cached_property
    def proxy(self) -> "Proxy":
        """What the OpenAI-compatible proxy does to a request and to its reply."""
        from storyken.library.proxy.proxy import Proxy

        return Proxy(self._engine)

    def create_world(
        self, name: str, *, characters: Iterable[CharacterInput] = (), entries: Iterable[EntryInput] = ()
    ) -> World:
        people: list[Character] = checked(list[Character], characters, "characters")
        lore: list[Entry] = checked(list[Entry], entries, "entries")
        world, parts = authoring.new_id(), authoring.added(Setting(), [*people, *lore])
        with self._engine.database.write() as connection:
            worlds.create(connection, world, checked(Name, name, "name"))
            worlds.add_parts(connection, world, parts)
        Core(self._engine, world).index(parts)
        return World(self._engine, world)

    def world(self, key: str) -> World:
        """A world by its id, or by its name if no other has it."""
        known, key = self.worlds(), checked(Name, key, "world")
        matches = [w.id for w in known if w.id == key] or [w.id for w in known if fold(w.name) == fold(key)]
        return World(self._engine, _only("world", key, matches))

    def world_by_id(self, world_id: str) -> World:
        """A handle that looks nothing up. If there is no such world, its first use says so."""
        return World(self._engine, world_id)

    def worlds(self) -> list[WorldInfo]:
        with self._engine.database.read() as connection:
            return [WorldInfo(row.id, row.name, row.created) for row in worlds.rows(connection)]

    def create_character(
        self,
        name: str,
        description: str,
        *,
        story: Story | str | None = None,
        world: World | str | None = None,
        pronouns: str | None = None,
        groups: Iterable[str] = (),
    ) -> Created:
        """Have the model build a sheet, traits and core memories from a description and the lore that they may know.

        It is stored in the story or the world, all or nothing, and with neither it is only returned.
        Someone who exists already gets only what they lack.
        """
        from storyken.library.creating import create

        if story is not None and world is not None:
            raise InvalidInputError("Give `story` or `world`, not both.")
        wanted = checked(Character, {"name": name, "pronouns": pronouns, "groups": groups}, "character")
        description = checked(Prose, description, "description").strip()
        story_id = story.id if isinstance(story, Story) else None if story is None else self.story(story).id
        world_id = world.id if isinstance(world, World) else None if world is None else self.world(world).id
        return create(self._engine, wanted, description, story_id, world_id)

    def import_data(
        self,
        data: bytes,
        *,
        name: str | None = None,
        title: str | None = None,
        player: str | None = None,
        into: Story | str | None = None,
        format: Format | None = None,
        cast: Iterable[CharacterInput] | str | None = None,
        narrator: str | None = None,
        update: bool = False,
        progress: Progress | None = None,
    ) -> Imported:
        """Import an export, a transcript, JSON Lines, a manuscript or a SillyTavern or Talemate file, all or nothing.

        `name` is the file's, for the default title and for messages. `into` appends the events to that story, or
        revises the manuscript that it holds. With `update`, a manuscript finds the story of its earlier draft itself.
        A manuscript's `cast` and first-person `narrator` are proposed unless they are given. The cast may be one
        string, as in "Mira Vale=Mira=the Captain, Oren": people between commas, and aliases after `=`.
        """
        return self._import([(name, data)], title, player, into, format, cast, narrator, update, progress)[0]

    def import_file(
        self,
        path: str | PathLike[str],
        *,
        title: str | None = None,
        player: str | None = None,
        into: Story | str | None = None,
        format: Format | None = None,
        cast: Iterable[CharacterInput] | str | None = None,
        narrator: str | None = None,
        update: bool = False,
        progress: Progress | None = None,
    ) -> Imported:
        """Import a file, as `import_data` does its bytes, or a folder of chapters."""
        return self._import(_opened([path]), title, player, into, format, cast, narrator, update, progress)[0]

    def import_files(
        self,
        paths: Iterable[str | PathLike[str]],
        *,
        title: str | None = None,
        player: str | None = None,
        into: Story | str | None = None,
        format: Format | None = None,
        cast: Iterable[CharacterInput] | str | None = None,
        narrator: str | None = None,
        update: bool = False,
        progress: Progress | None = None,
    ) -> list[Imported]:
        """Import several files, all or none, with one result for each. A chat takes its cards and lorebooks."""
        listed = [paths] if isinstance(paths, str | PathLike) else paths
        return self._import(_opened(listed), title, player, into, format, cast, narrator, update, progress)

    def import_together(
        self,
        files: Iterable[tuple[str, bytes]],
        *,
        chapters: bool = False,
        title: str | None = None,
        player: str | None = None,
        into: Story | str | None = None,
        format: Format | None = None,
        cast: Iterable[CharacterInput] | str | None = None,
        narrator: str | None = None,
        update: bool = False,
        progress: Progress | None = None,
    ) -> list[Imported]:
        """As `import_files`, from names and bytes. With `chapters` they are one book, with one result."""
        from storyken.formats.manuscript.reading import Chapters

        listed = uploading.named(files)
        sources: Sequence[tuple[str | None, Data]] = [(title, Chapters(listed))] if chapters else listed
        with uploading.watched(self._engine, listed[0][0], progress) as note:
            return self._import(sources, title, player, into, format, cast, narrator, update, note)

    def running_imports(self) -> list[uploading.RunningImport]:
        """How far each `import_together` on another thread has come."""
        return [replace(running) for running in self._engine.imports.copy().values()]

    def _import(
        self,
        files: "Iterable[tuple[str | None, Data]]",
        title: str | None,
        player: str | None,
        into: Story | str | None,
        format: Format | None,
        cast: Iterable[CharacterInput] | str | None,
        narrator: str | None,
        update: bool,
        progress: Progress | None,
    ) -> list[Imported]:
        # Most programs never import, and should not wait for the readers to load.
        from storyken.library.books import Casting
        from storyken.library.importing import Wishes, import_all

        wishes = Wishes(
            checked(Name | None, title, "title"),
            checked(Name | None, player, "player"),
            into.id if isinstance(into, Story) else None if into is None else self.story(into).id,
            checked(Format | None, format, "format"),
            Casting(checked(list[Character] | None, _listed(cast), "cast"), checked(Name | None, narrator, "narrator")),
            update,
        )
        return import_all(self._engine, files, wishes, progress)

    def prepare(self) -> list[str]:
        """Load the embedder now, downloading it if need be, and not at the first read. Returns any warning."""
        return self._engine.encoders.run(lambda _, warnings: warnings)

    def doctor(self) -> Diagnosis:
        """Try the data folder, the database, the embedder and each chat model. A failure is reported, not raised."""
        from storyken.library.doctor import diagnose

        return diagnose(self._engine)

    def traits(self) -> list[Trait]:
        """The dimensions on which a character can differ from the average person."""
        return traits.listed()

    def cost(self) -> Cost:
        """The requests that belong to no story, such as the doctor's and those for a world's characters."""
        with self._engine.database.read() as connection:
            return totalled(calls.spent(connection, None))

    def reindex(self, progress: Progress | None = None) -> None:
        """Encode every story with the current embedder now, and drop other models' vectors.

        After a change of model, a story's first read would do the same for that story.
        """
        model, problems = self._engine.encoders.run(lambda encoder, warnings: (encoder.name, warnings))
        for world in self.worlds():
            core = Core(self._engine, world.id)
            core.index(core.setting().parts, progress)
        for story in self.stories():
            problems += indexing.index(self._engine, story.id, None, lore=True, progress=progress)
        if problems:
            raise StorykenError(f"Reindexing did not finish. {problems[0]}")
        with self._engine.database.write() as connection:
            encodings.drop_other_models(connection, model)


def _listed(cast: object) -> object:
    if not isinstance(cast, str):
        return cast
    people = (person.split("=") for person in cast.split(",") if person.strip())
    return [{"name": name, "aliases": aliases} for name, *aliases in people]


def _opened(paths: Iterable[str | PathLike[str]]) -> Iterator[tuple[str, bytes | Path]]:
    from storyken.formats.files import read_file

    for path in map(Path, paths):
        yield (str(path), path) if path.is_dir() else read_file(path)


def _only(kind: str, key: str, matches: list[str]) -> str:
    if len(matches) > 1:
        raise InvalidInputError(f"More than one {kind} is called {key!r}. Use an id: {', '.join(matches[:10])}.")
    if not matches:
        raise NotFoundError(f"There is no {kind} {key!r}. List them to see their ids.")
    return matches[0]
