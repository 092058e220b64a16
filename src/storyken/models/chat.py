"""What storyken needs of a chat model."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from typing_extensions import TypedDict


class Message(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True, slots=True)
class Prompt:
    """One request. Only the first message may be a system message, and the others alternate, the user's first."""

    purpose: str  # such as "learn" or "reply"
    messages: Sequence[Message]
    max_tokens: int
    schema: Mapping[str, Any] | None = None  # a JSON Schema for the answer, which the messages describe too
    temperature: float | None = None
    stop: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Answer:
    """What the model wrote, without its thinking. Whatever the server does not report is None."""

    text: str
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None  # in US dollars
    cut_short: bool = False  # it ran into `max_tokens`


class ChatModel(Protocol):
    """Each call is one request. It raises `storyken.ModelError` if that fails, and may be made from any thread."""

    @property
    def name(self) -> str: ...

    def complete(self, prompt: Prompt) -> Answer: ...

    def stream(self, prompt: Prompt) -> Iterator[str | Answer]:
        """Pieces of text as they come, and last the whole `Answer`. Closing the iterator ends the request."""
