"""What an NPC says and asks to do, from their own context alone."""

from typing import NamedTuple

from storyken import limits
from storyken.library import reading
from storyken.library.engine import Engine
from storyken.models.chat import Prompt
from storyken.recall.compose import Request
from storyken.recall.context import Context
from storyken.story.game import GameEvent, GameOptions, TurnRequest

_BUDGET = 3000


class Cue(NamedTuple):
    story: str
    npc: str  # the character's id
    text: str
    is_event: bool  # nobody says it: it happened
    request: TurnRequest | GameEvent
    options: GameOptions


class Spoken(NamedTuple):
    reply: str
    actions: list[str]  # as asked for, allowed or not
    context: Context
    prompt: Prompt | None = None  # what the model was sent, or in mock mode would have been
    model: str | None = None  # None in mock mode
    seconds: float = 0  # in the model


def speak(engine: Engine, cue: Cue) -> Spoken:
    lines = cue.options.history_limit if cue.request.history_limit is None else cue.request.history_limit
    request = Request(cue.text, None, _BUDGET, lines, limits.DEFAULT_HITS, by_line=True)
    context = reading.context(engine, cue.story, cue.npc, request, None, None, None)
    return Spoken(f"You said: {cue.text}"[:1000], [], context)
