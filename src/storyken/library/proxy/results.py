"""What the proxy decided."""

from dataclasses import dataclass, field
from typing import Any

from storyken.library.chats.results import ChatChanges

Json = dict[str, Any]


@dataclass(slots=True)
class Prepared:
    """`body` is what to send upstream. With no `character`, it holds only what all the `viewers` know.

    `hidden` and `partial` are positions in the request's messages: those left out, and those cut down.
    """

    story: str
    body: Json
    character: str | None
    viewers: list[str]
    check: bool
    changes: ChatChanges
    hidden: list[int] = field(default_factory=list)
    partial: list[int] = field(default_factory=list)
    memory: str = ""
    warnings: list[str] = field(default_factory=list)
