"""What validation finds. It is for the author alone: a problem may name a secret."""

from dataclasses import dataclass, field
from typing import Literal

from storyken.audit.findings import Proof, Severity
from storyken.story.ledger import Claim

ProblemType = Literal["leaked_secret", "future_knowledge", "knows_and_must_not", "contradiction", "dangling"]


@dataclass(slots=True)
class Problem:
    """`id` is of the claim, state or relation at fault. `event` and `quote` are where it shows, if anywhere."""

    type: ProblemType
    id: str
    why: str
    severity: Severity = "error"
    event: str | None = None
    quote: str = ""
    evidence: list[Proof] = field(default_factory=list)


@dataclass(slots=True)
class Validation:
    """`ok` means that no problem is an error."""

    ok: bool
    problems: list[Problem]
    warnings: list[str]


def proof(claim: Claim) -> Proof:
    return Proof("claim", claim.id, claim.text)
