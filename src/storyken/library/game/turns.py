"""A turn: claim it, have the reply written outside any lock, and store it only if nothing has overtaken it."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from storyken.errors import GameConflictError, NotFoundError, StorageError, StorykenError
from storyken.library import editing, indexing
from storyken.library.draft import Draft
from storyken.library.engine import Engine
from storyken.library.game import saves
from storyken.library.game.options import game_options
from storyken.library.game.profiles import Profiles
from storyken.library.game.results import Turn
from storyken.library.game.speaking import Cue, speak
from storyken.library.results import Added
from storyken.library.traces.games import GameRecording, note_results
from storyken.store import log, turns, version
from storyken.store.database import Connection
from storyken.store.turns import RequestRow
from storyken.story.game import ActionReport, GameEvent, TurnRequest, stored_id
from storyken.story.learned import fingerprint

_OVERTAKEN = "A cancel, a newer turn or a restore overtook this turn. None of it was kept."


class PendingTurn:
    """A turn that has its generation, and so has overtaken the NPC's earlier ones. Call `finish` once."""

    def __init__(self, engine: Engine, request: TurnRequest | GameEvent) -> None:
        assert request.npc is not None
        self._engine, self._request, self._npc_id = engine, request, request.npc.id
        self.waits = Profiles(engine).resolved(self._npc_id).mode != "mock"  # for a model
        story, npc = stored_id(request.session_id), stored_id(self._npc_id)
        with _admitted(engine, request, "meet") as draft:
            # The prompt needs these two names. Witnesses can wait until there is something to store.
            self._meeting = saves.meet(draft, request.model_copy(update={"witnesses": None}))
            self._generation, self._family = turns.advance(draft.connection, story, npc), draft.live.current.family
            self._claim = RequestRow(request.request_id, story, npc, self._generation, done=False)
            turns.put(draft.connection, self._claim)
            options = game_options(draft.connection)
            engine.claims[_key(self._family, self._claim)] = threading.Event()
        self._cue = Cue(story, npc, _wording(request), isinstance(request, GameEvent), request, options)
        self._trace = GameRecording(engine, story, npc, request)

    def finish(self) -> Turn:
        """Have the reply written, and store it."""
        try:
            return self._answer()
        except BaseException as error:
            self._trace.failed(error, stale := self._release())
            if stale and isinstance(error, StorykenError) and not isinstance(error, StorageError):
                raise GameConflictError("stale", _OVERTAKEN) from None
            raise
        finally:
            self._engine.claims.pop(_key(self._family, self._claim), None)

    def _answer(self) -> Turn:
        engine, request, claim, cue = self._engine, self._request, self._claim, self._cue
        if self.waits:  # it may have queued, and a reply that cannot be kept is not worth paying for
            with engine.database.read() as connection:
                self._refuse_stale(connection)
        spoken = speak(engine, cue, self._trace)
        asked = list(dict.fromkeys(spoken.actions))
        actions = [name for name in asked if name in cue.options.actions]
        rejected = [name for name in asked if name not in actions]
        with engine.changing(claim.story, "turn") as draft:
            self._refuse_stale(draft.connection)
            saves.meet(draft, request)
            said = (None if cue.is_event else draft.live.options.player, cue.text)
            events = saves.told(draft.live, request, [said, (cue.npc, spoken.reply)])
            added = editing.insert(draft, len(draft.live.timeline), events)
            turns.put(draft.connection, claim._replace(done=True, actions=json.dumps(actions)))
        warnings = list(dict.fromkeys([*spoken.warnings, *_index(engine, claim.story, added)]))
        self._trace.stored(spoken.reply, added, actions, rejected, warnings)
        return Turn(claim.id, self._npc_id, self._generation, spoken.reply, actions, rejected, warnings)

    def _holds_id(self, connection: Connection) -> bool:
        """A save that was deleted and begun again counts from 1 too, but is of another family."""
        claim = self._claim
        return turns.request(connection, claim.id) == claim and log.head(connection, claim.story).family == self._family

    def _refuse_stale(self, connection: Connection) -> None:
        version.supported(connection)
        if not self._holds_id(connection) or _is_stale(connection, self._claim):
            raise GameConflictError("stale", _OVERTAKEN)

    def _release(self) -> bool:
        """Keep nothing of a turn that failed. Returns whether it had been overtaken, which explains any failure."""
        claim = self._claim
        try:
            with self._engine.changing(claim.story, "drop turn") as draft:
                version.supported(draft.connection)
                if held := self._holds_id(draft.connection):
                    turns.drop(draft.connection, claim.id)
                if self._meeting.names and draft.live.current.family == self._family:
                    saves.unmeet(draft, self._meeting, turns.speaking(draft.connection, claim.story))
                return not held or _is_stale(draft.connection, claim)
        except StorykenError as error:
            return isinstance(error, NotFoundError)


def take_turn(engine: Engine, request: TurnRequest | GameEvent) -> Turn:
    return PendingTurn(engine, request).finish()


def log_event(engine: Engine, request: GameEvent) -> None:
    story = stored_id(request.session_id)
    with _admitted(engine, request, "game event") as draft:
        saves.meet(draft, request)
        events = saves.told(draft.live, request, [(None, _wording(request))])
        added = editing.insert(draft, len(draft.live.timeline), events)
        turns.put(draft.connection, RequestRow(request.request_id, story, None, None, done=True))
    _index(engine, story, added)


def cancel(engine: Engine, session_id: str, npc_id: str) -> int:
    """It takes no story's lock, so it never waits for a long save to load."""
    with engine.database.write() as connection:
        saves.begin(engine, connection, session_id)
        return turns.advance(connection, stored_id(session_id), stored_id(npc_id))


def report(engine: Engine, sent: ActionReport) -> bool:
    """Whether this very report had been made before."""
    mark = fingerprint(*sorted(result.model_dump_json() for result in sent.results))
    with engine.database.write() as connection:
        version.supported(connection)
        row = turns.request(connection, sent.request_id)
        if not row or not row.actions or (row.story, row.npc) != (stored_id(sent.session_id), stored_id(sent.npc_id)):
            raise NotFoundError("That NPC has no completed turn with this `request_id` in that save.")
        if strangers := [result.name for result in sent.results if result.name not in json.loads(row.actions)]:
            raise GameConflictError("action_not_returned", f"The turn did not return the action {strangers[0]!r}.")
        if row.report not in (None, mark):
            raise GameConflictError("already_reported", "Other results have been reported for this turn.")
        turns.put(connection, row._replace(report=mark))
    if row.report is None:
        note_results(engine, sent)
    return row.report == mark


@contextmanager
def _admitted(engine: Engine, request: TurnRequest | GameEvent, action: str) -> Iterator[Draft]:
    """A draft of the request's save. A request that is refused does not start one."""
    saves.names(request)
    story = stored_id(request.session_id)
    if not log.exists(engine.database, story):
        with engine.database.write() as connection:
            saves.begin(engine, connection, request.session_id)
            _refuse_duplicate(engine, connection, request.request_id)
    try:
        with engine.changing(story, action, durable=action != "meet") as draft:
            version.supported(draft.connection)
            _refuse_duplicate(engine, draft.connection, request.request_id)
            yield draft
    except NotFoundError:
        raise GameConflictError("stale", "The save was deleted as this request came. None of it was kept.") from None


def _refuse_duplicate(engine: Engine, connection: Connection, request_id: str) -> None:
    """An unfinished turn that is not in hand here gives up its id: either a crash cut it short, or it will be stale."""
    if not (row := turns.request(connection, request_id)):
        return
    in_hand = _key(log.head(connection, row.story).family, row) in engine.claims
    if row.done or (in_hand and not _is_stale(connection, row)):
        raise GameConflictError("duplicate_request", "This `request_id` has been used. Send a new one.")


def _key(family: str, claim: RequestRow) -> tuple[str, str]:
    return family, f"turn {claim.story} {claim.npc} {claim.generation}"


def _is_stale(connection: Connection, claim: RequestRow) -> bool:
    return turns.generation(connection, claim.story, claim.npc or "") != claim.generation


def _wording(request: TurnRequest | GameEvent) -> str:
    return f"Game event ({request.type}): {request.text}" if isinstance(request, GameEvent) else request.text


def _index(engine: Engine, story: str, added: Added) -> list[str]:
    with suppress(NotFoundError):  # it was stored before the save was deleted
        return indexing.index_later(engine, story, [event.id for event in added])
    return []
