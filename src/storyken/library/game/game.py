"""`library.game`: NPCs who remember all of one playthrough, and nothing of another."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from storyken.library.engine import Engine
from storyken.library.game import browsing, deciding, example, options, saves, turns
from storyken.library.game.results import Decision, GameHealth, Speech, Turn
from storyken.library.listing import PAGE, Listing
from storyken.library.story import Story
from storyken.library.world import World
from storyken.store import version
from storyken.story.decision import Choice
from storyken.story.fields import checked
from storyken.story.game import (
    GAME,
    ActionReport,
    GameEvent,
    GameId,
    GameOptions,
    TurnRequest,
    new_request_id,
    stored_id,
)

if TYPE_CHECKING:
    from storyken.library.game.lore import Bios, Facts
    from storyken.library.game.profiles import Profiles
    from storyken.library.noting.notes import Notes

Fields = Mapping[str, Any]

_ALWAYS = ("turn", "cancel", "result", "game_event", "action_target", "decision", "profiles", "memory", "trace")


class Game:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    @property
    def world(self) -> World:
        """The world that every save follows. It is made, empty, on first use."""
        with self._engine.database.write() as connection:
            saves.ensure_world(connection)
        return World(self._engine, GAME)

    @property
    def bios(self) -> "Bios":
        from storyken.library.game.lore import Bios

        return Bios(self._engine)

    @property
    def facts(self) -> "Facts":
        from storyken.library.game.lore import Facts

        return Facts(self._engine)

    @property
    def profiles(self) -> "Profiles":
        from storyken.library.game.profiles import Profiles

        return Profiles(self._engine)

    def notes(self, session_id: str, npc_id: str) -> "Notes":
        """One NPC's summary, diary and proposed facts in one save."""
        from storyken.library.noting.notes import Notes

        return Notes(self._engine, self.save(session_id).id, stored_id(checked(GameId, npc_id, "npc_id")))

    def save(self, session_id: str) -> Story:
        """The story of a save game, with its checkpoints and traces."""
        return Story(self._engine, stored_id(checked(GameId, session_id, "session_id")))

    def saves(self, query: str | None = None, *, limit: int = PAGE, offset: int = 0) -> Listing[browsing.SaveInfo]:
        """A page of the saves, oldest first. `query` is a part of a `session_id`."""
        return browsing.saves(self._engine, query, limit, offset)

    def npcs(
        self, session_id: str, query: str | None = None, *, limit: int = PAGE, offset: int = 0
    ) -> Listing[browsing.SaveNpc]:
        """A page of the NPCs who have appeared in a save. `query` is a part of an id or a name."""
        return browsing.npcs(self._engine, self.save(session_id).id, query, limit, offset)

    def add_example(self) -> example.ExampleAdded:
        """Add two NPCs and a few facts. Only what is missing is added, so no edit is overwritten."""
        return example.add_example(self._engine)

    def options(self) -> GameOptions:
        with self._engine.database.read() as connection:
            return options.game_options(connection)

    def update(self, **changes: Any) -> GameOptions:
        """Change the options that are given."""
        with self._engine.database.write() as connection:
            return options.change(connection, changes)

    def turn(self, session_id: str, npc: Fields, player: Fields | str, text: str, **more: Any) -> Turn:
        """Have an NPC answer the player, and store both lines.

        `more` may hold `request_id`, `context`, `witnesses` and `history_limit`.
        """
        fields = {"session_id": session_id, "npc": npc, "player": player, "text": text}
        return turns.take_turn(
            self._engine, checked(TurnRequest, {"request_id": new_request_id(), **more, **fields}, "")
        )

    def begin(self, request: TurnRequest | GameEvent) -> turns.PendingTurn:
        """The quick half of a turn, for a server that has the other half wait its turn for a thread."""
        return turns.PendingTurn(self._engine, request)

    def event(self, session_id: str, type: str, text: str, **more: Any) -> Turn | None:
        """Tell the `npc` and the `witnesses` of something that happened. With `respond`, the NPC takes a turn on it."""
        fields = {"request_id": new_request_id(), **more, "session_id": session_id, "type": type, "text": text}
        event: GameEvent = checked(GameEvent, fields, "")
        if event.respond:
            return turns.take_turn(self._engine, event)
        turns.log_event(self._engine, event)
        return None

    def cancel(self, session_id: str, npc_id: str) -> int:
        """Make this NPC's turns in flight stale. Returns their new generation."""
        return turns.cancel(self._engine, checked(GameId, session_id, "session_id"), checked(GameId, npc_id, "npc_id"))

    def decide(self, transcript: str, baseline_id: str, candidates: Sequence[Fields]) -> Decision:
        """Choose which candidate, each an `id` with perhaps a `name` and `cues`, is being spoken to."""
        fields = {"transcript": transcript, "baseline_id": baseline_id, "candidates": candidates}
        return deciding.decide(self._engine, checked(Choice, fields, ""))

    def decides_by_model(self) -> bool:
        return deciding.asks_a_model(self._engine)

    def speak(self, text: str, npc_id: str | None = None) -> Speech:
        """The text as a WAV file, in the voice of the NPC's profile or else of the settings."""
        from storyken.library.game import audio

        return audio.speak(self._engine, text, npc_id)

    def listen(self, wav: bytes) -> str:
        """The words in a WAV file."""
        from storyken.library.game import audio

        return audio.listen(self._engine, wav)

    def health(self) -> GameHealth:
        """What a game may ask for. It raises `StorageError` if the database cannot be used."""
        settings = self._engine.settings
        audio = [name for name, url in (("speak", settings.tts_url), ("listen", settings.stt_url)) if url]
        with self._engine.database.read() as connection:
            return GameHealth(version.supported(connection), [*_ALWAYS, *audio])

    def report(self, session_id: str, npc_id: str, request_id: str, results: Sequence[Fields]) -> bool:
        """Say what became of a turn's actions. Returns whether this very report had been made before."""
        fields = {"session_id": session_id, "npc_id": npc_id, "request_id": request_id, "results": results}
        return turns.report(self._engine, checked(ActionReport, fields, ""))
