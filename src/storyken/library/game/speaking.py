"""What an NPC says and asks to do, from their own context alone."""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from storyken import limits
from storyken.errors import ModelError
from storyken.library import reading
from storyken.library.engine import Engine
from storyken.library.game import mock, saves
from storyken.library.game.profiles import Profiles, ResolvedProfile
from storyken.library.traces.recording import Recording
from storyken.mind.prompts import npc
from storyken.models.chat import ChatModel
from storyken.recall.compose import Request
from storyken.story.game import GameEvent, GameOptions, TurnRequest

if TYPE_CHECKING:
    from storyken.library.calling import Caller

_TRIES = 2
_MOMENTS = 20
_MOST_COMPANY = 12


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
    warnings: list[str]


def speak(engine: Engine, cue: Cue, trace: Recording) -> Spoken:
    """Each step is traced as it is taken, so a turn that fails keeps what came before."""
    assert cue.request.npc is not None
    profile = Profiles(engine).resolved(cue.request.npc.id)
    scene = _scene(engine, cue, profile)
    room = engine.settings.model_context - npc.overhead(scene, cue.text)
    # Before the context is drawn, so that the log of calls can tell if a purge has come since.
    caller = _caller(engine, cue, profile, scene, room) if profile.mode == "model" else None
    lines = cue.options.history_limit if cue.request.history_limit is None else cue.request.history_limit
    budget = max(limits.LEAST_BUDGET, min(room, limits.DEFAULT_BUDGET))
    request = Request(cue.text, None, budget, lines, _MOMENTS, by_line=True, loosely=True)
    context = reading.context(engine, cue.story, cue.npc, request, None, None, None, spoken=not cue.is_event)
    code = npc.new_code(scene, context)
    prompt = npc.build(scene, context, code)
    trace.given(context)
    trace.prompted(prompt.messages)  # in mock mode, what a model would have been sent
    if caller is None:
        said = mock.reply(engine, cue.story, cue.npc, cue.text, profile.name, context)
        trace.lap("recall")
        return Spoken(said.reply, said.actions, context.warnings)
    trace.answered(caller.model.name)
    for _ in range(_TRIES):
        try:
            answer = caller.complete(prompt)
        finally:
            trace.lap("model")
        trace.answered(caller.model.name, answer)
        if (said := npc.read(answer, scene, code)).reply:
            return Spoken(said.reply, said.actions, context.warnings)
    raise ModelError(f"The model wrote nothing that {scene.name} could say. Ask again.", passing=True)


def _scene(engine: Engine, cue: Cue, profile: ResolvedProfile) -> npc.Scene:
    request = cue.request
    assert request.npc is not None
    assert request.player is not None
    others = [(person, name) for person, name in saves.names(request).items() if person != cue.npc][:_MOST_COMPANY]
    if not all(name for _, name in others):
        with engine.reading(cue.story) as live:
            known = live.cast.setting.characters
            others = [(person, known[person].name if person in known else name) for person, name in others]
    company = [request.player.name, *(name or person for person, name in others)]
    event = cue.text if cue.is_event else None
    return npc.Scene(request.npc.name, company, profile.prompt, request.context or {}, cue.options.actions, event)


def _caller(engine: Engine, cue: Cue, profile: ResolvedProfile, scene: npc.Scene, room: int) -> "Caller":
    if room < limits.LEAST_BUDGET:
        raise ModelError(
            f"The prompt of the profile {profile.name!r} and this request leave no room for {scene.name}'s memory. "
            "Shorten them, or raise STORYKEN_MODEL_CONTEXT."
        )
    model = _model(engine, profile)
    with engine.reading(cue.story) as live:
        return replace(engine.caller(profile.provider, live, scene.name), model=model)


def _model(engine: Engine, profile: ResolvedProfile) -> ChatModel:
    try:
        return engine.roles.model(profile.provider, profile.model)
    except ModelError as error:
        raise ModelError(f"The profile {profile.name!r} needs a model that is not configured. {error}") from None
