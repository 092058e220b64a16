"""What all of a library's stories share: the database, the models, and the stories held in memory."""

import logging
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from storyken.errors import InvalidInputError, NotFoundError, StorageError
from storyken.library import kept_models
from storyken.library.background import Background
from storyken.library.draft import Draft
from storyken.library.live import LiveStory, Worlds
from storyken.library.roles import Role, Roles
from storyken.library.settings import DEFAULT_EMBEDDER, Settings
from storyken.library.traces.keeping import Keeper
from storyken.models.chat import ChatModel
from storyken.models.embedder import Embedder
from storyken.recall.encoder import Encoder, Encoders
from storyken.store import log
from storyken.store.database import Database
from storyken.story.world import Effort, Mode

if TYPE_CHECKING:
    from storyken.library.calling import Caller
    from storyken.library.uploading import RunningImport
    from storyken.mind.personality.psyche import Psyche

_log = logging.getLogger("storyken")


def configured_embedder(settings: Settings) -> Embedder | None:
    if settings.embedder.casefold() == "none":
        return None
    if settings.embedder_url:
        from storyken.models.remote import RemoteEmbedder

        key = settings.embedder_key.get_secret_value() if settings.embedder_key else None
        return RemoteEmbedder(settings.embedder_url.get_secret_value(), settings.embedder, key)
    from storyken.models.local import LocalEmbedder

    return LocalEmbedder(settings.embedder, settings.model_cache.expanduser() / "models")


class Engine:
    def __init__(self, settings: Settings, embedder: Embedder | None, models: Mapping[str, ChatModel]) -> None:
        if embedder is None and settings.embedder_url and settings.embedder == DEFAULT_EMBEDDER:
            raise InvalidInputError("STORYKEN_EMBEDDER_URL is set, so set STORYKEN_EMBEDDER to that server's model.")
        self.database = Database(settings.database)
        self.encoders = Encoders((lambda: embedder) if embedder else partial(configured_embedder, settings))
        unused = settings.embedder.casefold() == "none"
        self.embedder_name = embedder.name if embedder else None if unused else settings.embedder
        self.worlds = Worlds()
        self.traces = Keeper(self.database, settings)
        kept, self.unreadable = kept_models.read(settings.folder)
        if self.unreadable:
            _log.warning(self.unreadable)
        self.roles = Roles(settings, models, kept)
        self.choosing = threading.Lock()  # held while the models are changed
        self.imports: dict[int, RunningImport] = {}
        self.claims: dict[tuple[str, str], threading.Event] = {}  # tasks in hand, by family and key
        self.replies = WeakKeyDictionary[object, tuple[str, threading.Event]]()  # those being written, to cancel them
        self._background = Background(self._organize) if settings.background else None
        self.indexer = Background(self._index) if settings.background else None
        self.unindexed: dict[str, int] = {}  # by story, the texts that the indexer has yet to embed
        self.just_told = Background(self._index_told) if settings.background else None
        self.told: dict[str, list[str]] = {}  # by story, the events left to `just_told`. Use under the story's lock.
        self._in_flight: dict[int, Callable[[], None]] = {}
        self._psyches: dict[str, Psyche] = {}
        self._held: OrderedDict[str, LiveStory] = OrderedDict()
        self._lock = threading.Lock()
        self._held_bytes = 0
        self._closed = False

    @property
    def settings(self) -> Settings:
        return self.roles.settings

    def use(self, roles: Roles) -> None:
        """Change the models. Stories in memory are looked at now, and the others when they are next used."""
        self.roles, self.unreadable = roles, None
        with self._lock:
            held = list(self._held)
        for story in held:
            self.wake(story)

    def close(self) -> None:
        self._closed = True
        for background in filter(None, (self._background, self.indexer, self.just_told)):
            background.close()
        with suppress(KeyError, StorageError):
            while self._in_flight:
                self._in_flight.popitem()[1]()
        self.traces.close()
        self._held.clear()
        self.database.close()

    def effort(self, live: LiveStory) -> Effort:
        return live.options.effort or self.settings.effort

    def check_mode(self, mode: Mode) -> None:
        if mode == "perspectives" and not self.roles.has("organizer"):
            raise InvalidInputError(
                "Perspectives needs a chat model. Set STORYKEN_MODEL, or keep to the standard mode."
            )

    def caller(
        self, role: Role, live: LiveStory | None = None, character: str | None = None, roles: Roles | None = None
    ) -> "Caller":
        from storyken.library.calling import Caller

        roles = roles or self.roles
        repairs = int((self.effort(live) if live else self.settings.effort) in ("balanced", "thorough"))
        story, epoch = (live.id, live.current.epoch) if live else (None, "")
        return Caller(
            self.database,
            roles.model(role),
            roles.settings.model_context,
            repairs,
            story,
            epoch,
            character,
            self._in_flight,
        )

    def psyche(self, encoder: Encoder) -> "Psyche":
        from storyken.mind.personality.psyche import Psyche

        if encoder.name not in self._psyches:
            self._psyches[encoder.name] = Psyche(encoder)
        return self._psyches[encoder.name]

    def wake(self, story: str) -> None:
        """Have the organizer look for work in this story, if it runs in the background."""
        if self._background and self.roles.has("organizer"):
            self._background.wake(story)

    def _organize(self, story: str) -> Iterator[float | None]:
        from storyken.library.work import in_background

        roles = self.roles
        for later in in_background(self, story) if roles.has("organizer") else ():
            yield later
            if self.roles is not roles:  # what is due may have changed with the effort, or there may be no model
                self.wake(story)
                return

    def _index(self, story: str) -> Iterator[None]:
        from storyken.library.chats.indexing import in_background

        yield from in_background(self, story)

    def _index_told(self, story: str) -> Iterator[None]:
        from storyken.library.indexing import index_told

        yield from index_told(self, story)

    def drop_family(self, family: str) -> None:
        """Take erased text out of memory at once. Other processes do so at their next read."""
        with self._lock:
            for live in list(self._held.values()):
                if (head := live.head) and head.family == family:
                    self._held_bytes -= self._held.pop(live.id).counted

    @contextmanager
    def reading(self, story: str) -> Iterator[LiveStory]:
        """The story, up to date with every write that any process has acknowledged."""
        with self._holding(story) as live:
            if log.peek(self.database, story) != live.head:
                with self.database.read() as connection:
                    live.catch_up(connection)
            yield live

    def snapshot(self, story: str) -> LiveStory:
        """A copy that nobody else holds, so that a long reading keeps no other waiting."""
        own = LiveStory(story, self.database, self.worlds)
        with self.reading(story), self.database.read() as connection:
            own.catch_up(connection)
        return own

    @contextmanager
    def changing(self, story: str, action: str, durable: bool = True) -> Iterator[Draft]:
        """A draft of one revision. It is written when the block ends, unless it is empty or the block fails."""
        with self.reading(story) as live:
            head = live.head
            try:
                with self.database.write(durable) as connection:
                    live.catch_up(connection)
                    head = live.head
                    draft = Draft(connection, live, action)
                    yield draft
                    draft.save()
            except BaseException:
                if live.head != head:  # memory is ahead of a commit that failed
                    live.reset()
                raise
        self.wake(story)

    @contextmanager
    def _holding(self, story: str) -> Iterator[LiveStory]:
        if self._closed:
            raise StorageError("The library is closed. Use its stories inside the `with` block.")
        with self._lock:
            live = self._held.get(story) or self._held.setdefault(story, LiveStory(story, self.database, self.worlds))
            self._held.move_to_end(story)
        with live.lock:
            try:
                yield live
            except NotFoundError:
                if live.head is None or not log.exists(self.database, story):
                    live.reset()
                raise
            finally:
                self._account(live)

    def _account(self, live: LiveStory) -> None:
        """Let go of the stories least recently used, once those held pass the memory setting."""
        size = live.nbytes
        if size == live.counted and live.head:
            return
        with self._lock:
            if self._held.get(live.id) is not live:
                return
            self._held_bytes += size - live.counted
            live.counted = size
            if live.head is None:
                self._held_bytes -= self._held.pop(live.id).counted
            while self._held_bytes > self.settings.memory_mb * 2**20 and len(self._held) > 1:
                self._held_bytes -= self._held.popitem(last=False)[1].counted
