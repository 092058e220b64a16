"""`story.traces`: what each turn was given, and what came of it."""

from contextlib import suppress
from functools import cache
from typing import Annotated, Any

from pydantic import Field, TypeAdapter

from storyken import limits
from storyken.errors import NotFoundError, StorykenError
from storyken.library.engine import Engine
from storyken.library.traces.results import ActionOutcome, Interface, Trace, TracePage, TraceSummary
from storyken.store import log, traces
from storyken.story.fields import Id, Name, checked

PageSize = Annotated[int, Field(ge=1, le=limits.LIST_ITEMS)]
Cursor = Annotated[int, Field(ge=1, lt=2**63)]


@cache
def _reader(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


class Traces:
    """They hold what characters must not know, so they are for the author alone."""

    def __init__(self, engine: Engine, story: str) -> None:
        self._engine, self._story = engine, story

    def list(
        self,
        limit: int = limits.DEFAULT_TRACES,
        *,
        before: int | None = None,
        character: str | None = None,
        interface: Interface | None = None,
        search: str | None = None,
    ) -> TracePage:
        """Summaries, newest first. `search` looks in each turn's message, reply and error."""
        limit, before = checked(PageSize, limit, "limit"), checked(Cursor | None, before, "before")
        interface, search = checked(Interface | None, interface, "interface"), checked(Name | None, search, "search")
        who = None if character is None else self._person(checked(Name, character, "character"))
        self._engine.traces.flush()
        with self._engine.database.read() as connection:
            log.head(connection, self._story)
            rows = traces.summaries(connection, self._story, limit + 1, before, interface, who, search)
        found = [_reader(TraceSummary).validate_json(summary) for _, summary in rows[:limit]]
        return TracePage(found, rows[limit - 1][0] if len(rows) > limit else None)

    def get(self, trace_id: str) -> Trace:
        """A game turn's id is its `request_id`. If that was sent again after a failure, this is the latest try."""
        if trace := self._latest(checked(Id, trace_id, "trace"), by_event=False):
            return trace
        raise NotFoundError(f"The story has no trace {trace_id!r}. Only the latest are kept: list them to see which.")

    def of_event(self, event_id: str) -> Trace | None:
        """The trace of the latest turn that wrote this event, if one did and it is still kept."""
        return self._latest(checked(Id, event_id, "event"), by_event=True)

    def _latest(self, key: str, by_event: bool) -> Trace | None:
        self._engine.traces.flush()
        with self._engine.database.read() as connection:
            log.head(connection, self._story)
            row = traces.latest(connection, self._story, key, by_event)
        if row is None:
            return None
        trace: Trace = _reader(Trace).validate_json(row.body)
        trace.results = _reader(list[ActionOutcome]).validate_json(row.results or "[]")
        return trace

    def _person(self, key: str) -> tuple[str, str | None]:
        """Someone who has left the cast is still found by the name or the id that they had."""
        with suppress(StorykenError), self._engine.reading(self._story) as live:
            viewer = live.cast.viewer(key)
            return (key, viewer.character.id) if viewer.character else (viewer.name, None)
        return key, None
