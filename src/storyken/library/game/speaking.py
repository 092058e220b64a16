"""What an NPC says and asks to do, from their own context alone."""

import time
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from storyken import limits
from storyken.errors import ModelError
from storyken.library import reading
from storyken.library.engine import Engine
from storyken.library.game import mock, saves
from storyken.library.game.profiles import Profiles, ResolvedProfile
from storyken.mind.prompts import npc
from storyken.models.chat import ChatModel, Prompt
from storyken.recall.compose import Request
from storyken.recall.context import Context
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
    context: Context
    prompt: Prompt | None = None  # what the model was sent, or in mock mode would have been
    model: str | None = None  # None in mock mode
    seconds: float = 0  # in the model
    profile: str | None = None  # its name


def speak(engine: Engine, cue: Cue) -> Spoken:
    assert cue.request.npc is not None
    profile = Profiles(engine).resolved(cue.request.npc.id)
    scene = _scene(engine, cue, profile)
    room = engine.settings.model_context - npc.overhead(scene, cue.text)
    # Before the context is drawn, so that the log of calls can tell if a purge has come since.
    caller = _caller(engine, cue, profile, scene, room) if profile.mode == "model" else None
    lines = cue.options.history_limit if cue.request.history_limit is None else cue.request.history_limit
    budget = max(limits.LEAST_BUDGET, min(room, limits.DEFAULT_BUDGET))
    request = Request(cue.text, None, budget, lines, _MOMENTS, by_line=True)
    context = reading.context(engine, cue.story, cue.npc, request, None, None, None, spoken=not cue.is_event)
    code = npc.new_code(scene, context)
    prompt = npc.build(scene, context, code)
    if caller is None:
        said = mock.reply(engine, cue.story, cue.npc, cue.text, profile.name, context)
        return Spoken(said.reply, said.actions, context, prompt, profile=profile.name)
    started = time.perf_counter()
    for _ in range(_TRIES):
        said = npc.read(caller.complete(prompt), scene, code)
        if said.reply:
            seconds = time.perf_counter() - started
            return Spoken(said.reply, said.actions, context, prompt, caller.model.name, seconds, profile.name)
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
