"""What each endpoint asks of `library.game`, and how the answer is worded."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import cache
from importlib.metadata import version
from typing import TYPE_CHECKING, Any, NamedTuple

from starlette.responses import Response

from storyken.errors import NotFoundError
from storyken.server.game.wire import RefusalError
from storyken.server.workers import Lane
from storyken.story.fields import checked
from storyken.story.game import GameEvent, TurnRequest

if TYPE_CHECKING:
    from storyken.library.game.game import Game

Fields = Mapping[str, Any]


class Later(NamedTuple):
    """The part of a request that waits for a model, and so must not hold a thread that quick requests need."""

    lane: Lane
    job: Callable[[], Fields | Response]


Outcome = Fields | Response | Later


class Endpoint(NamedTuple):
    answer: Callable[["Game", Any], Outcome]
    method: str = "POST"
    takes_json: bool = True
    needs_id: bool = False
    needs_database: bool = True
    provider: str = "llm"


_version = cache(version)


def _health(game: "Game", _: bytes) -> Outcome:
    return {"service": "storyken", "server_version": _version("storyken"), **asdict(game.health())}


def _turn(game: "Game", sent: Fields) -> Outcome:
    return _taken(game, checked(TurnRequest, sent, ""), {})


def _event(game: "Game", sent: Fields) -> Outcome:
    event: GameEvent = checked(GameEvent, sent, "")
    if event.respond:
        return _taken(game, event, {"respond": True})
    game.event(**dict(event))
    return {"respond": False, "logged": True}


def _taken(game: "Game", request: TurnRequest | GameEvent, more: Fields) -> Outcome:
    pending = game.begin(request)

    def finish() -> Fields:
        turn = pending.finish()
        actions = [{"name": name, "args": {"target_id": turn.npc_id}} for name in turn.actions]
        fields = {**asdict(turn), "actions": actions, "logged": True, **more}
        return {name: value for name, value in fields.items() if value or name != "warnings"}

    return Later("reply", finish) if pending.waits else finish()


def _cancel(game: "Game", sent: Fields) -> Outcome:
    generation = game.cancel(*_picked(sent, "session_id", "npc_id"))
    return {"npc_id": sent["npc_id"], "generation": generation, "logged": True}


def _result(game: "Game", sent: Fields) -> Outcome:
    try:
        return {"repeat": game.report(*_picked(sent, "session_id", "npc_id", "request_id", "results"))}
    except NotFoundError as error:
        raise RefusalError(404, "unknown_request", str(error)) from None


def _decision(game: "Game", sent: Fields) -> Outcome:
    def decide() -> Fields:
        return asdict(game.decide(*_picked(sent, "transcript", "baseline_id", "candidates")))

    return Later("work", decide) if game.decides_by_model() else decide()


def _speak(game: "Game", sent: Fields) -> Outcome:
    def speak() -> Response:
        speech = game.speak(*_picked(sent, "text", "npc_id"))
        return Response(speech.wav, 200, {"X-Voice-Source": speech.source}, "audio/wav")

    return Later("work", speak)


def _listen(game: "Game", body: bytes) -> Outcome:
    return Later("work", lambda: {"text": game.listen(body)})


def _picked(sent: Fields, *names: str) -> list[Any]:
    return [sent.get(name) for name in names]


ENDPOINTS = {
    "health.php": Endpoint(_health, "GET", takes_json=False, needs_database=False),
    "turn.php": Endpoint(_turn, needs_id=True),
    "event.php": Endpoint(_event, needs_id=True),
    "cancel.php": Endpoint(_cancel),
    "result.php": Endpoint(_result, needs_id=True),
    "decision.php": Endpoint(_decision, needs_database=False),
    "speak.php": Endpoint(_speak, provider="tts"),
    "listen.php": Endpoint(_listen, takes_json=False, needs_database=False, provider="stt"),
}
