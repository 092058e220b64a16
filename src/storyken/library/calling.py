"""Requests to a chat model, each of them logged."""

import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from typing import TypeVar

from pydantic import ValidationError

from storyken.errors import ModelError
from storyken.mind.asking import Read, Tally, UnusableError
from storyken.models.answers import json_in
from storyken.models.chat import Answer, ChatModel, Message, Prompt
from storyken.store import calls, log
from storyken.store.calls import Call
from storyken.store.database import Database, now
from storyken.story.fields import explain

T = TypeVar("T")

UNUSABLE = "The model's answer cannot be used"


class UnusableAnswerError(ModelError):
    """The model did answer, so the next request may well go better."""


@dataclass(frozen=True)
class Caller:
    """`epoch` is the story's when the prompts were drawn from it. After a purge, the log keeps none of their words."""

    database: Database
    model: ChatModel
    context: int
    repairs: int
    story: str | None = None
    epoch: str = ""
    character: str | None = None
    in_flight: dict[int, Callable[[], None]] = field(default_factory=dict)  # each logs its request as abandoned

    def ask(self, prompt: Prompt, read: Read[T]) -> T:
        asked = prompt
        for _ in range(self.repairs + 1):
            with self._logged(asked) as call:
                answer, tally = self.model.complete(asked), Tally()
                _note(call, answer)
                try:
                    return read(json_in(answer.text), tally)
                except ValueError as error:
                    problem = (
                        explain(error.errors(include_input=False)) if isinstance(error, ValidationError) else str(error)
                    )
                    call.error = f"{UNUSABLE}: {problem}."
                    hint = error.hint if isinstance(error, UnusableError) else "Be briefer." if answer.cut_short else ""
                    asked = _with_note(prompt, f"Your last answer could not be used: {problem}. {hint}".strip())
                finally:
                    call.kept, call.dropped, call.drops = tally.kept, len(tally.drops), tally.drops
        raise UnusableAnswerError(call.error or "")

    def complete(self, prompt: Prompt) -> Answer:
        with self._logged(prompt) as call:
            _note(call, answer := self.model.complete(prompt))
            return answer

    def stream(self, prompt: Prompt) -> Generator[str | Answer, None, None]:
        with self._logged(prompt) as call, closing(_each(self.model, prompt)) as pieces:
            call.error = "It was stopped before the end."
            for piece in pieces:
                if isinstance(piece, Answer):
                    call.error = None
                    _note(call, piece)
                yield piece

    @contextmanager
    def _logged(self, prompt: Prompt) -> Iterator[Call]:
        call, started = Call(now(), prompt.purpose, self.character, self.model.name), time.monotonic()
        call.prompt = "\n\n".join(f"[{message['role']}]\n{message['content']}" for message in prompt.messages)
        self.in_flight[id(call)] = lambda: self._save(
            replace(call, error="The library was closed before the answer came.")
        )
        try:
            yield call
        except (ModelError, OSError) as error:  # a model of the caller's own may raise a plain time-out
            call.error = sentence(str(error) or type(error).__name__)
            raise ModelError(call.error, passing=getattr(error, "passing", True)) from None
        except Exception as error:  # its message could hold words of the story, which a purge would miss
            call.error = f"The request failed with {type(error).__name__}."
            raise ModelError(call.error) from error
        finally:
            call.seconds = round(time.monotonic() - started, 3)
            if self.in_flight.pop(id(call), None):
                self._save(call)

    def _save(self, call: Call) -> None:
        with self.database.write() as connection:
            story = self.story if self.story and log.rows(connection, id=self.story) else None
            if not story or not log.has_epoch(connection, story, self.epoch):
                call = replace(call, prompt=None, answer=None, drops=[], character=call.character if story else None)
            calls.add(connection, story, call)


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")


def _each(model: ChatModel, prompt: Prompt) -> Generator[str | Answer, None, None]:
    yield from model.stream(prompt)


def _note(call: Call, answer: Answer) -> None:
    call.answer = answer.text.encode(errors="replace").decode()
    call.input_tokens, call.output_tokens, call.cost = answer.input_tokens, answer.output_tokens, answer.cost


def _with_note(prompt: Prompt, note: str) -> Prompt:
    """The bad answer is not sent back: it might not fit, and a small model would only copy it."""
    *others, last = prompt.messages
    return replace(
        prompt, messages=[*others, Message(role="user", content=f"{last['content']}\n\n{note}")], temperature=0.5
    )
