"""A turn: claim it, have the reply written outside any lock, and store it only if nothing has overtaken it."""

import json
from contextlib import suppress

from storyken.errors import GameConflictError, NotFoundError, StorykenError
from storyken.library import editing, reading
from storyken.library.engine import Engine
from storyken.library.game import saves
from storyken.library.game.options import game_options
from storyken.library.game.results import Turn
from storyken.library.game.speaking import Cue, speak
from storyken.store import turns
from storyken.store.database import Connection
from storyken.store.turns import RequestRow
from storyken.story.game import ActionReport, GameEvent, TurnRequest, stored_id
from storyken.story.learned import fingerprint


def take_turn(engine: Engine, request: TurnRequest | GameEvent) -> Turn:
    assert request.npc is not None
    saves.names(request)
    story, npc = saves.ensure(engine, request.session_id), stored_id(request.npc.id)
    with engine.changing(story, "meet") as draft:
        _refuse_duplicate(draft.connection, request.request_id)
        saves.meet(draft, request)
        claim = RequestRow(request.request_id, story, npc, turns.advance(draft.connection, story, npc), done=False)
        turns.put(draft.connection, claim)
        options, player = game_options(draft.connection), draft.live.options.player
    is_event = isinstance(request, GameEvent)
    said = (
        (None, f"Game event ({request.type}): {request.text}")
        if isinstance(request, GameEvent)
        else (player, request.text)
    )
    try:
        spoken = speak(engine, Cue(story, npc, said[1], is_event, request, options))
        asked = list(dict.fromkeys(spoken.actions))
        actions = [name for name in asked if name in options.actions]
        with engine.changing(story, "turn") as draft:
            _refuse_stale(draft.connection, claim)
            events = saves.told(draft.live, request, [said, (npc, spoken.reply)])
            added = editing.insert(draft, len(draft.live.timeline), events)
            turns.put(draft.connection, claim._replace(done=True, actions=json.dumps(actions)))
    except BaseException as error:
        _release(engine, claim, error)
        raise
    warnings = [*spoken.context.warnings, *reading.index(engine, story, [event.id for event in added])]
    rejected = [name for name in asked if name not in actions]
    assert claim.generation is not None
    return Turn(
        claim.id, request.npc.id, claim.generation, spoken.reply, actions, rejected, list(dict.fromkeys(warnings))
    )


def log_event(engine: Engine, request: GameEvent) -> None:
    saves.names(request)
    story = saves.ensure(engine, request.session_id)
    with engine.changing(story, "game event") as draft:
        _refuse_duplicate(draft.connection, request.request_id)
        saves.meet(draft, request)
        added = editing.insert(draft, len(draft.live.timeline), saves.told(draft.live, request, [(None, request.text)]))
        turns.put(draft.connection, RequestRow(request.request_id, story, None, None, done=True))
    reading.index(engine, story, [event.id for event in added])


def cancel(engine: Engine, session_id: str, npc_id: str) -> int:
    story = saves.ensure(engine, session_id)
    with engine.database.write() as connection:
        return turns.advance(connection, story, stored_id(npc_id))


def report(engine: Engine, sent: ActionReport) -> bool:
    """Whether this very report had been made before."""
    mark = fingerprint(*sorted(result.model_dump_json() for result in sent.results))
    with engine.database.write() as connection:
        row = turns.request(connection, sent.request_id)
        if not row or not row.actions or (row.story, row.npc) != (stored_id(sent.session_id), stored_id(sent.npc_id)):
            raise NotFoundError("That NPC has no completed turn with this `request_id` in that save.")
        if strangers := [result.name for result in sent.results if result.name not in json.loads(row.actions)]:
            raise GameConflictError("action_not_returned", f"The turn did not return the action {strangers[0]!r}.")
        if row.report not in (None, mark):
            raise GameConflictError("already_reported", "Other results have been reported for this turn.")
        turns.put(connection, row._replace(report=mark))
        return row.report == mark


def _refuse_duplicate(connection: Connection, request_id: str) -> None:
    """A turn that can no longer be stored, such as one cut short by a crash and then overtaken, frees its id."""
    row = turns.request(connection, request_id)
    if row and (row.done or not _is_stale(connection, row)):
        raise GameConflictError("duplicate_request", "This `request_id` has been used. Send a new one.")


def _is_stale(connection: Connection, claim: RequestRow) -> bool:
    return turns.generation(connection, claim.story, claim.npc or "") != claim.generation


def _refuse_stale(connection: Connection, claim: RequestRow) -> None:
    if _is_stale(connection, claim) or turns.request(connection, claim.id) != claim:
        raise GameConflictError("stale", "A cancel, a newer turn or a restore overtook this turn. None of it was kept.")


def _release(engine: Engine, claim: RequestRow, error: BaseException) -> None:
    """A turn that failed because the story moved under it is stale, whatever the failure was."""
    with suppress(StorykenError), engine.database.write() as connection:
        if turns.request(connection, claim.id) == claim:
            turns.drop(connection, claim.id)
    if isinstance(error, NotFoundError):
        raise GameConflictError("stale", "The save was restored or deleted during this turn.") from None
