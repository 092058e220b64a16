"""A character's or the narrator's next line, written by a model from their context alone."""

import threading
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from storyken import limits
from storyken.errors import ConflictError, InvalidInputError, ModelError
from storyken.library import editing, indexing, reading
from storyken.library.checking import Audit, Point, check
from storyken.library.draft import Draft
from storyken.library.engine import Engine
from storyken.library.live import LiveStory
from storyken.library.results import StoryEvent
from storyken.library.showing import shown
from storyken.library.traces.recording import STOPPED, Recording
from storyken.models.chat import Answer
from storyken.recall.compose import Request
from storyken.recall.context import Receipt
from storyken.story.fields import checked
from storyken.story.sent import NewEvent

_TRIES = 2


@dataclass(slots=True)
class Reply:
    """The line as it was stored, the message that it answers if one was sent, and the receipt of its context."""

    text: str
    event: StoryEvent
    message: StoryEvent | None
    receipt: Receipt
    warnings: list[str]
    audit: Audit | None = None  # of the draft, if it was checked

    def __str__(self) -> str:
        return self.text


class Wanted(NamedTuple):
    character: str
    message: str | None
    speaker: str | None
    message_id: str | None
    replacing: str | None
    budget: int | None
    max_tokens: int
    check: bool


class Replying:
    """A reply as it is written. Loop over it for the pieces; after the last, it is stored and `reply` is set."""

    def __init__(self, engine: Engine, story: str, wanted: Wanted) -> None:
        from storyken.mind.prompts import reply

        self._engine, self._story, self._wanted = engine, story, wanted
        self.reply: Reply | None = None
        self._cancelled = threading.Event()
        engine.roles.model("reply")
        engine.replies[self] = story, self._cancelled
        room = engine.settings.model_context - wanted.max_tokens - reply.INSTRUCTION_TOKENS
        if room < limits.LEAST_BUDGET:
            raise InvalidInputError(
                "`max_tokens` leaves no room for the story. Lower it, or raise STORYKEN_MODEL_CONTEXT."
            )
        self._trace = Recording(engine, story, "reply")
        with engine.changing(story, "append") as draft:
            self._name = _checked_speaker(draft.live, wanted)
            self.message = _add_message(draft, wanted, self._name) if wanted.message else None
            live = draft.live
            self._told = live.timeline.number.values[: live.timeline.end(wanted.replacing)].copy()
            self._caller = engine.caller("reply", live, self._name or "narrator")
        request = Request("", None, min(wanted.budget or room, room), limits.DEFAULT_TURNS, limits.DEFAULT_MOMENTS)
        self._trace.asked(wanted._asdict(), wanted.message)
        self._trace.by(wanted.character)
        try:
            self._context = reading.context(engine, story, wanted.character, request, None, None, wanted.replacing)
        except BaseException as error:
            self._trace.end(error)
            raise
        self._trace.given(self._context)
        with engine.reading(story) as live:
            viewpoint = live.lenses.lens(live.cast.viewer(wanted.character), None, wanted.replacing).viewpoint
            people = [viewpoint.lore.people.get(viewpoint.player or ""), *viewpoint.company, *viewpoint.voices.values()]
        # The narrator may give other characters their lines, but not the player.
        names = [person.name for person in (people if self._name else people[:1]) if person]
        others = [name for name in dict.fromkeys(names) if name != self._name]
        self._prompt = reply.build(self._name, self._context.messages, others, wanted.max_tokens)
        self._trace.prompted(self._prompt.messages)
        self._trace.answered(self._caller.model.name)
        self._pieces = self._write(others)

    def __iter__(self) -> Iterator[str]:
        return self._pieces

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def finish(self) -> Reply:
        """Wait for the rest."""
        for _ in self._pieces:
            pass
        if self.reply is None:
            raise _cancelled()
        return self.reply

    def cancel(self) -> None:
        """From any thread. Nothing of the reply is stored, and its reader gets a `ConflictError`."""
        self._cancelled.set()

    def close(self) -> None:
        """From the thread that reads it. If it is not finished, the request is ended and nothing is stored."""
        self._pieces.close()
        self._trace.end(STOPPED)
        self._engine.replies.pop(self, None)

    def _write(self, others: list[str]) -> Generator[str, None, None]:
        try:
            answers: list[Answer] = []
            if not self._wanted.check:
                self._store((yield from self._draft(others, answers)), answers)
                return
            text, audit = self._checked(others, answers)
            self._store(text, answers, audit)
            yield text
        except BaseException as error:
            self._trace.end(error)
            raise
        finally:
            self._engine.replies.pop(self, None)

    def _draft(self, others: list[str], answers: list[Answer]) -> Generator[str, None, str]:
        from storyken.mind.prompts.reply import own_words

        def texts(pieces: Iterator[str | Answer]) -> Iterator[str]:
            while not self._cancelled.is_set() and (piece := next(pieces, None)) is not None:
                if isinstance(piece, Answer):
                    answers.append(piece)
                    self._trace.answered(self._caller.model.name, piece)
                else:
                    yield piece

        written = []
        with closing(self._caller.stream(self._prompt)) as pieces:
            for piece in own_words(texts(pieces), self._name, others):
                written.append(piece)
                yield piece
        self._trace.lap("model")
        # The whole answer has had its thinking taken out even where the pieces could not.
        return "".join(own_words([answers[0].text], self._name, others) if answers else written)

    def _checked(self, others: list[str], answers: list[Answer]) -> tuple[str, Audit | None]:
        """A second try is not told what was wrong with the first, since that would name the secret."""
        wanted = self._wanted
        for _ in range(_TRIES):
            answers.clear()
            draft = _returned(self._draft(others, answers))
            if self._cancelled.is_set() or not draft.strip() or "\0" in draft:
                return draft, None
            audit = check(self._engine, self._story, wanted.character, draft, Point(None, wanted.replacing))
            self._trace.checked(draft, audit)
            self._trace.lap("check")
            if "failed" in audit.checks.values():
                raise ModelError(f"{audit.warnings[-1]} The reply was not stored.", passing=True)
            if audit.fixed:
                return audit.fixed, audit
        raise ModelError("Nothing of the model's reply passed the check, so none was stored. Ask again.", passing=True)

    def _store(self, text: str, answers: list[Answer], audit: Audit | None = None) -> None:
        replacing = self._wanted.replacing
        with self._engine.changing(self._story, "regenerate" if replacing else "reply") as draft:
            timeline = draft.live.timeline
            if self._cancelled.is_set():
                raise _cancelled()
            if not text.strip() or "\0" in text:
                raise ModelError("The model wrote no line of its own. Ask again.", passing=True)
            since = [] if replacing else timeline.events[len(self._told) :]
            barred = any(event.kind in ("forget", "never_learn") for event in since)
            if barred or not np.array_equal(timeline.number.values[: len(self._told)], self._told):
                raise ConflictError("The story was changed while the reply was being written, so it was not stored.")
            if replacing:
                event = editing.revise(draft, replacing, {"text": text, "parts": None}).event
            else:
                line = checked(NewEvent, {"speaker": self._name and self._wanted.character, "text": text}, "reply")
                event = editing.insert(draft, len(timeline), [line])[0]
        warnings = [*self._context.warnings, *indexing.index(self._engine, self._story, [event.id])]
        if any(answer.cut_short for answer in answers):
            warnings.append("The reply ran into `max_tokens`, so it may end in the middle.")
        self.reply = Reply(text, event, self.message, self._context.receipt, list(dict.fromkeys(warnings)), audit)
        self._trace.replied(text, [line.id for line in (self.message, event) if line])
        self._trace.warned(self.reply.warnings)
        self._trace.end()


def cancel_replies(engine: Engine, story: str) -> int:
    with engine.reading(story):
        running = [signal for of, signal in list(engine.replies.values()) if of == story and not signal.is_set()]
        for signal in running:
            signal.set()
    return len(running)


def _returned(pieces: Generator[str, None, str]) -> str:
    try:
        while True:
            next(pieces)
    except StopIteration as end:
        return str(end.value)


def _cancelled() -> ConflictError:
    return ConflictError("The reply was cancelled, and was not stored.")


def _checked_speaker(live: LiveStory, wanted: Wanted) -> str | None:
    """The character's name, or None for the narrator."""
    viewer = live.cast.viewer(wanted.character)
    if viewer.role not in (None, "narrator"):
        raise InvalidInputError(f"The {viewer.role} has no lines. Ask for a character's reply, or the narrator's.")
    if wanted.replacing:
        old = live.timeline.events[live.timeline.position(wanted.replacing)]
        if wanted.message:
            raise InvalidInputError("Give `message` or `replacing`, not both.")
        if old.kind != ("narration" if viewer.role else "line") or not (
            viewer.role or old.details.speaker in viewer.ids
        ):
            raise InvalidInputError(f"The event {old.id!r} is not {viewer.name}'s, so they cannot write it again.")
    return None if viewer.role else viewer.name


def _add_message(draft: Draft, wanted: Wanted, listener: str | None) -> StoryEvent:
    """It is said to whoever is to reply, so they are there for it."""
    live = draft.live
    speaker = wanted.speaker or live.options.player
    if speaker is None:
        raise InvalidInputError("The story has no player, so say who the message is from with `speaker`.")
    if wanted.message_id and (sent := live.timeline.by_id.get(wanted.message_id)) and sent.text == wanted.message:
        return shown(live, [live.timeline.position(sent.id)])[0]
    line = checked(NewEvent, {"id": wanted.message_id, "speaker": speaker, "text": wanted.message}, "message")
    event = editing.insert(draft, len(live.timeline), [line])[0]
    silent = live.timeline.by_id[event.id].silent
    if listener and listener not in event.present and not silent:
        return editing.correct(draft, event.id, event.id, None, [wanted.character], ())[0]
    return event
