"""`story.inspector`: a turn tried out, and the words behind the ids of a receipt."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from storyken import limits
from storyken.errors import StorykenError
from storyken.library.engine import Engine
from storyken.library.traces.results import Retrieved, TracedMessage, retrieved
from storyken.recall.context import Reason
from storyken.story.fields import Id, Model, Name, checked

if TYPE_CHECKING:
    from storyken.library.story import Story

_GLIMPSE = 300
_OF_MEMORIES = {"memory", "mood", "plan", "feeling", "fact"}
_OF_CHARACTERS = {"character", "sheet", "state", "personality"}


class Cited(Model):
    """The `kind` and `id` of a line of a receipt or a trace."""

    kind: Name
    id: Id | None = None


Citations = Annotated[list[Cited], Field(max_length=limits.LIST_ITEMS)]


@dataclass(slots=True)
class Source:
    """What a line of a receipt stands for, as the author has it now. `text` is only how it begins."""

    kind: Literal["event", "entry", "claim", "character", "memory", "mechanism"]
    id: str
    title: str | None
    text: str


@dataclass(slots=True)
class Trial:
    """A context in the shape of a trace. It is for the author alone."""

    character: str
    text: str
    prompt: list[TracedMessage]
    retrieved: list[Retrieved]
    kept_out: list[Reason]
    context_tokens: int
    budget: int
    timings: dict[str, float]
    warnings: list[str]


class Inspector:
    """Nothing here changes the story or keeps a trace."""

    def __init__(self, engine: Engine, story: "Story") -> None:
        self._engine, self._story = engine, story

    def trial(
        self,
        character: str,
        message: str | None = None,
        budget: int = limits.DEFAULT_BUDGET,
        *,
        speaker: str | None = None,
        as_of: str | None = None,
        replacing: str | None = None,
    ) -> Trial:
        """What `story.context` gives, with each line's reason and tokens beside it."""
        started = time.perf_counter()
        made = self._story.context(character, message, budget, speaker=speaker, as_of=as_of, replacing=replacing)
        timings = {"recall": round(time.perf_counter() - started, 6)}
        prompt = [TracedMessage(turn["role"], turn["content"]) for turn in made.messages]
        lines, kept_out = retrieved(made), made.receipt.kept_out
        return Trial(
            made.character, made.text, prompt, lines, kept_out, made.tokens, made.budget, timings, made.warnings
        )

    def sources(
        self, lines: Sequence[Reason | Retrieved | Cited | Mapping[str, Any]], character: str | None = None
    ) -> list[Source | None]:
        """One for each line, or None where it is gone. Memories are looked for among those of `character`."""
        given = checked(list[Any], lines, "lines")
        plain = [{"kind": one.kind, "id": one.id} if isinstance(one, Reason | Retrieved) else one for one in given]
        cited: list[Cited] = checked(Citations, plain, "lines")
        character = checked(Name | None, character, "character")
        memories = self._memories(character) if character and any(c.kind in _OF_MEMORIES for c in cited) else {}
        with self._engine.reading(self._story.id) as live:
            setting, people = live.cast.setting, live.cast.characters

            def find(kind: str, key: str) -> Source | None:
                if kind in _OF_MEMORIES:
                    return memories.get(key)
                if kind in _OF_CHARACTERS:
                    return _source("character", key, people[key].name) if key in people else None
                if kind == "mechanism":
                    return _mechanism(key)
                if kind == "entry":
                    if entry := setting.entries.get(key):
                        return _source("entry", key, entry.title, entry.text)
                    claim = setting.claims.get(key)
                    return _source("claim", key, None, claim.wording) if claim else None
                with suppress(StorykenError):
                    if kind != "message":  # whose id is a position in a client's chat
                        event = live.timeline.events[live.timeline.position(key)]
                        return _source("event", key, live.cast.name(event.details.speaker), event.text)
                return None

            return [find(line.kind, line.id) if line.id else None for line in cited]

    def _memories(self, character: str) -> dict[str, Source]:
        with suppress(StorykenError):  # the narrator has none, and a trace outlives its character
            return {m.id: _source("memory", m.id, m.title, m.body) for m in self._story.memories.list(character)}
        return {}


def _source(kind: Any, key: str, title: str | None, text: str = "") -> Source:
    return Source(kind, key, title, text if len(text) <= _GLIMPSE else text[: _GLIMPSE - 1] + "…")


def _mechanism(key: str) -> Source | None:
    from storyken.mind.personality.model import mechanisms

    return next((_source("mechanism", key, m.name, m.trigger) for m in mechanisms() if m.id == key), None)
