"""The parts of a chat completion request that the proxy reads. It leaves the rest alone."""

from collections.abc import Mapping
from typing import Any

from pydantic import model_validator

from storyken import limits
from storyken.errors import InvalidInputError, TooLargeError
from storyken.library import arguments
from storyken.library.proxy.results import Json
from storyken.story.fields import Model, Name, Names

SYSTEM, TOOLS = ("system", "developer"), ("tool", "function")
REASONING = frozenset({"reasoning", "reasoning_content", "reasoning_details"})
_ROLES = (*SYSTEM, *TOOLS, "user", "assistant")


class Wishes(Model):
    """The request's `storyken` field."""

    character: Name | None = None
    player: Name | None = None
    members: Names | None = None
    check: bool | None = None
    learn: bool | None = None
    budget: arguments.Budget | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_macros(cls, value: Any) -> Any:
        """A client's macros give strings, and stay as they were written if it does not know them."""
        if not isinstance(value, Mapping):
            return value
        given = {name: item for name, item in value.items() if not _missing(item)}
        members = given.get("members")
        if isinstance(members := members.split(",") if isinstance(members, str) else members, list):
            given["members"] = [name for name in members if not _missing(name)] or None
        return given


def _missing(value: object) -> bool:
    return isinstance(value, str) and (not value.strip() or ("{{" in value and "}}" in value))


def messages_of(body: object) -> list[Json]:
    messages = body.get("messages") if isinstance(body, Mapping) else None
    if not isinstance(messages, list) or not messages:
        raise InvalidInputError("The body must be an object whose `messages` is a list of at least one message.")
    if len(messages) > limits.CHAT_MESSAGES:
        raise TooLargeError(f"A request holds at most {limits.CHAT_MESSAGES:,} messages.")
    for at, message in enumerate(messages):
        if not isinstance(message, dict) or message.get("role") not in _ROLES:
            raise InvalidInputError(f"messages[{at}] must be an object whose `role` is one of {', '.join(_ROLES)}.")
        content = message.get("content")
        if not (type(content) is str or content is None or (isinstance(content, list) and all(map(_is_part, content)))):
            raise InvalidInputError(f"messages[{at}].content must be text, null or a list of parts.")
    return messages


def _is_part(part: object) -> bool:
    return isinstance(part, dict) and isinstance(part.get("text", ""), str)


def text_of(message: Json) -> str:
    content = message.get("content") or ""
    return content if isinstance(content, str) else "\n\n".join(part["text"] for part in content if "text" in part)


def calls_tools(message: Json) -> bool:
    return bool(message.get("tool_calls") or message.get("function_call"))
