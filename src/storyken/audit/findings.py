"""What a check finds. It is for the author alone: a finding may name a secret."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from typing import Literal

FindingType = Literal["leak", "contradiction", "invented_past", "unsupported", "anachronism"]
Severity = Literal["error", "warning"]


@dataclass(slots=True)
class Proof:
    """Words that bear a finding out, and the id of the event, entry, sheet's character, memory, claim or state."""

    kind: Literal["event", "entry", "sheet", "memory", "claim", "state", "setting"]
    id: str | None
    text: str


@dataclass(slots=True)
class Finding:
    """`quote` is the offending words, which start at `start` in the draft. `character` is null for the narration.

    Only an error makes a draft fail. A lie that the speaker tells on purpose is `deliberate`, and only a warning.
    """

    type: FindingType
    character: str | None
    quote: str
    why: str
    start: int
    evidence: list[Proof] = field(default_factory=list)
    severity: Severity = "error"
    deliberate: bool = False
    replacement: str | None = None  # words that would mend it in place of the quote, and that are no secret

    @property
    def stop(self) -> int:
        return self.start + len(self.quote)


def errors_in(findings: Iterable[Finding], excused: Container[str] = ()) -> list[Finding]:
    """`excused` holds the quotes of lies told on purpose, which never excuse a leak."""
    return [f for f in findings if f.severity == "error" and (f.type == "leak" or f.quote not in excused)]
