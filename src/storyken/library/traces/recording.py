"""A trace as its turn goes on. Everything is copied as it is noted, and nothing here can fail the turn."""

import secrets
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import partial, wraps
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self

from pydantic_core import to_json

from storyken import limits
from storyken.errors import StorykenError
from storyken.library.engine import Engine
from storyken.library.traces.fitting import Room
from storyken.library.traces.keeping import Waiting, lost
from storyken.library.traces.results import Interface, Retrieved, Trace, TracedMessage, TraceSummary
from storyken.models.chat import Answer
from storyken.recall.context import Context, Reason
from storyken.recall.offers import Offer
from storyken.store import traces
from storyken.store.database import now

if TYPE_CHECKING:
    from storyken.library.checking import Audit

P = ParamSpec("P")

STOPPED = "It was stopped before the end."
_LONG, _SHORT, _GLIMPSE = limits.TRACE_PROMPT_CHARACTERS, limits.TRACE_PART_CHARACTERS, 200


def harmless(note: Callable[Concatenate["Recording", P], None]) -> Callable[Concatenate["Recording", P], None]:
    """A note is skipped once the recording is over, and one that fails ends it."""

    @wraps(note)
    def guarded(recording: "Recording", /, *args: P.args, **kwargs: P.kwargs) -> None:
        if recording.on:
            try:
                note(recording, *args, **kwargs)
            except Exception as error:
                recording.on = False
                lost(error)

    return guarded


class Recording:
    """Start it before the turn reads the story. As a context manager, it ends with the block, and notes its error."""

    def __init__(
        self, engine: Engine, story: str, interface: Interface, trace_id: str | None = None, wanted: bool = True
    ) -> None:
        self._engine, self._story, self.on = engine, story, wanted and engine.traces.on
        self._started = self._lap = time.perf_counter()
        self.trace = Trace(trace_id or secrets.token_hex(8), now(), interface)
        self._basis: traces.Basis | None = None
        self._message: str | None = None
        self._quoted: set[str | None] = set()
        self.anchor()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self.end(error)

    def room(self, part: str, characters: int = _SHORT) -> Room:
        return Room(part, characters, self.trace.cut)

    @harmless
    def anchor(self) -> None:
        """Call it again if the turn has had to make the story."""
        self._basis = self._basis or traces.peek(self._engine.database, self._story)

    @harmless
    def lap(self, name: str) -> None:
        """Count the time since the last lap under this name."""
        before, self._lap = self._lap, time.perf_counter()
        self.trace.timings[name] = round(self.trace.timings.get(name, 0) + self._lap - before, 6)

    @harmless
    def by(self, character: str | None) -> None:
        self.trace.character = character and str(character)
        if character and self._basis:
            with suppress(StorykenError), self._engine.reading(self._story) as live:
                viewer = live.cast.viewer(character)
                self.trace.character = viewer.name
                self.trace.character_id = viewer.character.id if viewer.character else None

    @harmless
    def asked(self, fields: Mapping[str, object], message: str | None, newest_first: Iterable[object] = ()) -> None:
        room = self.room("request")
        self.trace.request = {name: room.value(value) for name, value in fields.items() if value is not None}
        if messages := room.each(newest_first, room.value):
            self.trace.request["messages"] = messages[::-1]
        self._message = message and Room("", _SHORT, []).text(message)

    @harmless
    def given(self, context: Context) -> None:
        why = {(reason.kind, reason.id): reason.why for reason in context.receipt.included}
        self._retrieved(
            [(s.name, i.kind, i.id, i.text, why.get((i.kind, i.id))) for s in context.sections for i in s.items]
        )
        self._quoted.update(source for _, source in why)
        self.kept_out((reason.kind, reason.id, reason.why, reason.tokens) for reason in context.receipt.kept_out)
        self.warned(context.warnings)

    @harmless
    def offered(self, lines: Sequence[Offer]) -> None:
        self._retrieved([(line.section, line.item.kind, line.item.id, line.item.text, line.why) for line in lines])

    @harmless
    def kept_out(self, reasons: Iterable[tuple[str, str | None, str, int | None]]) -> None:
        self.trace.kept_out = self.room("kept_out").each(reasons, lambda reason: Reason(*reason))

    @harmless
    def withheld(self, hidden: Sequence[int], partial: Sequence[int]) -> None:
        """Messages of a chat, by their positions in it."""
        whys = ((partial, "they did not perceive all of it"), (hidden, "left out of their prompt"))
        self.kept_out(("message", str(at), why, None) for positions, why in whys for at in reversed(positions))

    @harmless
    def prompted(self, messages: Sequence[Any], text: Callable[[Any], str] = lambda m: m["content"]) -> None:
        """Of a long prompt, the first message and the latest are kept."""
        room = self.room("prompt", _LONG)
        most = _LONG // 2 if len(messages) > 1 else _LONG
        first = [TracedMessage(message["role"], room.text(text(message), most)) for message in messages[:1]]
        rest = room.each(messages[:0:-1], lambda message: TracedMessage(message["role"], room.text(text(message))))
        self.trace.prompt = [*first, *reversed(rest)]

    @harmless
    def answered(self, model: str | None, answer: Answer | None = None) -> None:
        """The tokens and costs of several answers add up."""
        self.trace.model = model and self.room("model", limits.NAME_CHARACTERS).text(model)
        for name in ("input_tokens", "output_tokens", "cost"):
            if (spent := getattr(answer, name, None)) is not None:
                setattr(self.trace, name, (getattr(self.trace, name) or 0) + spent)

    @harmless
    def checked(self, draft: str, audit: "Audit") -> None:
        room = self.room("findings")
        for finding in room.each(audit.findings, deepcopy):
            finding.quote, finding.why = room.text(finding.quote), room.text(finding.why)
            for proof in finding.evidence:
                proof.text = room.text(proof.text)
                self._quoted.add(proof.id)
            self.trace.findings.append(finding)
        if audit.fixed != draft and self.trace.draft is None:
            self.trace.draft = self.room("draft").text(draft)

    @harmless
    def replied(
        self, text: str, events: Iterable[str] = (), actions: Iterable[str] = (), rejected: Iterable[str] = ()
    ) -> None:
        trace, room = self.trace, self.room("actions")
        trace.reply, trace.events = self.room("reply").text(text), list(events)
        trace.actions, trace.rejected_actions = room.each(actions, room.text), room.each(rejected, room.text)

    @harmless
    def warned(self, warnings: Iterable[str]) -> None:
        room = self.room("warnings")
        self.trace.warnings = room.each(warnings, room.text)

    @harmless
    def unsay(self) -> None:
        """Drop every word noted so far. Who it was for, and what it cost, stay."""
        kept = ("character", "character_id", "model", "input_tokens", "output_tokens", "cost", "timings")
        old, self._message = self.trace, None
        self.trace = Trace(old.id, old.made, old.interface, **{name: getattr(old, name) for name in kept})

    @harmless
    def end(self, error: BaseException | str | None = None) -> None:
        self.on = False
        if error is not None:
            self.trace.error = self.room("error").text(_explained(error))
        self.trace.timings["total"] = round(time.perf_counter() - self._started, 6)
        if self._basis:
            row = partial(_row, self.trace, self._message, self._quoted)
            self._engine.traces.put(Waiting(self._story, self._basis, row))

    def _retrieved(self, lines: Sequence[tuple[str, str, str | None, str, str | None]]) -> None:
        room = self.room("retrieved", _LONG)
        self.trace.retrieved = room.each(lines, lambda line: Retrieved(*line[:3], room.text(line[3]), line[4]))
        self._quoted.update(line[2] for line in lines)
        self.lap("recall")


def _explained(error: BaseException | str) -> str:
    if isinstance(error, str | StorykenError):
        return str(error)
    return f"It failed with {type(error).__name__}." if isinstance(error, Exception) else STOPPED


def _row(trace: Trace, message: str | None, quoted: set[str | None]) -> dict[str, object]:
    who = trace.interface, trace.character, trace.character_id
    said = message and message[:_GLIMPSE], trace.reply and trace.reply[:_GLIMPSE]
    summary = TraceSummary(trace.id, trace.made, *who, *said, trace.model, trace.timings["total"], trace.error)
    texts = {
        "events": traces.listed(trace.events),
        "quoted": traces.listed(filter(None, quoted)),
        "summary": to_json(summary).decode(),
        "words": "\n".join(filter(None, (message, trace.reply, trace.error))).casefold(),
        "body": to_json(trace).decode(),
    }
    size = sum(len(text.encode()) for text in texts.values())
    named = dict(zip(("interface", "character", "character_id"), who, strict=True))
    return {"id": trace.id, "failed": trace.error is not None, "size": size, **named, **texts}
