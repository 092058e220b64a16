"""How a mind asks a model for something, and checks what comes back."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from storyken.models.chat import Message, Prompt
from storyken.recall import tokens

T = TypeVar("T")

_LEAST_ROOM = 300


class UnusableError(ValueError):
    """What is wrong with an answer. `hint` is for the model alone, so it may hold words of the story."""

    def __init__(self, problem: str, hint: str = "") -> None:
        super().__init__(problem)
        self.hint = hint


@dataclass
class Tally:
    """What became of the writes in one answer."""

    kept: int = 0
    drops: list[str] = field(default_factory=list)


Read = Callable[[Mapping[str, Any], Tally], T]


class Asker(Protocol):
    @property
    def context(self) -> int:
        """How many tokens a prompt and its answer may take."""

    def ask(self, prompt: Prompt, read: Read[T]) -> T:
        """What `read` makes of the JSON in the answer. If that raises a ValueError, a repair may be asked for."""


def size(*texts: str) -> int:
    """In tokens. A budget's estimate errs high by a quarter or more, and most of that is taken back."""
    return sum(tokens.estimate(text) for text in texts) * 4 // 5


def room(asker: Asker, empty: Prompt) -> int:
    """How many tokens of story fit into this prompt, leaving some for a repair's note."""
    return max(_LEAST_ROOM, asker.context - empty.max_tokens - size(*(m["content"] for m in empty.messages)) - 100)


def prompt(
    purpose: str,
    system: str,
    user: Sequence[str],
    schema: Mapping[str, Any],
    max_tokens: int,
    example: tuple[Sequence[str], Mapping[str, Any]] | None = None,
) -> Prompt:
    """`user` is paragraphs, of which empty ones are left out. `example` is such a request, with its answer."""
    messages = [Message(role="system", content=system)]
    if example:
        messages.append(Message(role="user", content="\n\n".join(example[0])))
        messages.append(Message(role="assistant", content=json.dumps(example[1])))
    messages.append(Message(role="user", content="\n\n".join(filter(None, user))))
    return Prompt(purpose, messages, max_tokens, schema, temperature=0.2)


STRING: Mapping[str, Any] = {"type": "string"}
# Where a server holds a model to these, one that has started to repeat itself is stopped.
PHRASE: Mapping[str, Any] = {**STRING, "maxLength": 60}
SENTENCES: Mapping[str, Any] = {**STRING, "maxLength": 320}


def record(**fields: Mapping[str, Any]) -> dict[str, Any]:
    """A JSON Schema in the plain form that every server takes: all fields required, and no others."""
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def several(item: Mapping[str, Any], most: int) -> dict[str, Any]:
    return {"type": "array", "items": item, "maxItems": most}


def one_of(*values: str) -> dict[str, Any]:
    return {"type": "string", "enum": list(values)}
