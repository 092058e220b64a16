"""A trace, as callers get it."""

from dataclasses import dataclass, field
from typing import Any, Literal

from storyken.audit.findings import Finding
from storyken.recall.context import Reason

Interface = Literal["game", "reply", "sync", "proxy", "context"]


@dataclass(slots=True)
class Retrieved:
    """One line that the turn was given, in the words that it had then. `id` is that of its source."""

    section: str
    kind: str
    id: str | None
    text: str
    why: str | None


@dataclass(slots=True)
class TracedMessage:
    """The words of one message of a prompt."""

    role: str
    content: str


@dataclass(slots=True)
class ActionOutcome:
    """What the game said became of an action."""

    name: str
    status: str
    reason: str | None = None


@dataclass(slots=True)
class Trace:
    """One turn as it happened. It is for the author alone.

    `cut` names the parts that were too long to keep whole. `events` are those that the turn wrote. `draft` is what the
    model wrote, if a check changed or refused it. `timings` are in seconds, and `cost` is in US dollars.
    """

    id: str
    made: str
    interface: Interface
    character: str | None = None
    character_id: str | None = None
    request: dict[str, Any] = field(default_factory=dict)
    retrieved: list[Retrieved] = field(default_factory=list)
    kept_out: list[Reason] = field(default_factory=list)
    prompt: list[TracedMessage] = field(default_factory=list)
    reply: str | None = None
    draft: str | None = None
    findings: list[Finding] = field(default_factory=list)
    actions: list[str] = field(default_factory=list)
    rejected_actions: list[str] = field(default_factory=list)
    results: list[ActionOutcome] = field(default_factory=list)
    events: list[str] = field(default_factory=list)
    model: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None
    timings: dict[str, float] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    error: str | None = None
    cut: list[str] = field(default_factory=list)


@dataclass(slots=True)
class TraceSummary:
    """`message` and `reply` are only how each begins."""

    id: str
    made: str
    interface: Interface
    character: str | None
    character_id: str | None
    message: str | None
    reply: str | None
    model: str | None
    seconds: float
    error: str | None


@dataclass(slots=True)
class TracePage:
    """Newest first. If there are older ones, give `next` as `before`."""

    traces: list[TraceSummary]
    next: int | None
