"""For a client that calls its own model, the context that it is served is the turn."""

from storyken.library import reading
from storyken.library.engine import Engine
from storyken.library.traces.recording import Recording
from storyken.recall.compose import Request
from storyken.recall.context import Context


def traced_context(
    engine: Engine,
    story: str,
    character: str,
    request: Request,
    speaker: str | None,
    as_of: str | None,
    replacing: str | None,
    spoken: bool = True,
) -> Context:
    with Recording(engine, story, "context") as recording:
        sizes = {"budget": request.budget, "turns": request.turns, "moments": request.moments}
        fields = {"character": str(character), "speaker": speaker, "as_of": as_of, "replacing": replacing, **sizes}
        recording.asked(fields | {"message": request.message or None}, request.message or None)
        recording.by(character)
        context = reading.context(engine, story, character, request, speaker, as_of, replacing, spoken)
        recording.given(context)
        recording.prompted(context.messages)
        return context
