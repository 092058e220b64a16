"""The traces of a game's turns."""

from pydantic_core import to_json

from storyken.library.engine import Engine
from storyken.library.results import Added
from storyken.library.traces.keeping import Reported
from storyken.library.traces.recording import Recording
from storyken.story.game import ActionReport, GameEvent, TurnRequest, stored_id


class GameRecording(Recording):
    def __init__(self, engine: Engine, story: str, npc: str, request: TurnRequest | GameEvent) -> None:
        super().__init__(engine, story, "game", request.request_id)
        if self.on:
            self.asked(request.model_dump(exclude_none=True), request.text)
            self.trace.character, self.trace.character_id = request.npc.name if request.npc else None, npc

    def stored(self, reply: str, added: Added, actions: list[str], rejected: list[str], warnings: list[str]) -> None:
        self.replied(reply, [event.id for event in added], actions, rejected)
        self.warned(warnings)
        self.lap("store")
        self.end()

    def failed(self, error: BaseException, stale: bool) -> None:
        if stale:
            self.unsay()
            self.end("The turn was stale, so none of its words were kept.")
        else:
            self.end(error)


def note_results(engine: Engine, sent: ActionReport) -> None:
    engine.traces.put(Reported(stored_id(sent.session_id), sent.request_id, to_json(sent.results).decode()))
