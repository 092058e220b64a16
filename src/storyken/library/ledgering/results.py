"""What `story.ledger` returns. It is for the author alone: any of it may name a secret."""

from dataclasses import dataclass, field
from typing import Literal

from storyken.audit.findings import Proof, Severity
from storyken.story.ledger import Claim, ClaimKind, Holding, RelationKind, Review, Spine

ProblemType = Literal["leaked_secret", "future_knowledge", "knows_and_must_not", "contradiction", "dangling"]


@dataclass(slots=True)
class LedgerClaim:
    """`held_by` is as it was written. `holders` and `reader` are what the gate makes of it at the moment asked for.

    It is `author_only` if nobody holds it then, and `valid` if it is so then. It is not `anchored` while the event that
    it is first seen in, or valid from, is rewound.
    """

    id: str
    kind: ClaimKind
    text: str
    held_by: list[Holding]
    first_seen: str | None
    quote: str
    status: Literal["dormant", "paid_off", "contradicted"]
    keys: list[str]
    subject: str | None
    attribute: str | None
    value: str | None
    valid_from: str | None
    valid_until: str | None
    participants: list[str]
    cause: str
    cause_withheld: bool
    review: Review
    holders: list[str]
    reader: bool
    author_only: bool
    valid: bool
    anchored: bool


@dataclass(slots=True)
class LedgerState:
    """A state as it was written. It is not `anchored` while the event at which it begins is rewound."""

    id: str
    subject: str
    of: Literal["character", "place", "institution"]
    title: str | None
    valid_from: str | None
    valid_until: str | None
    disposition: str
    knows: list[str]
    must_not_know: list[str]
    reader_knows: list[str]
    author_knows: list[str]
    motifs: list[str]
    warnings: list[str]
    voice_rules: list[str]
    in_force: bool
    anchored: bool


@dataclass(slots=True)
class LedgerRelation:
    """It is not `anchored` while one of its ends is rewound or removed."""

    id: str
    kind: RelationKind
    source: str
    target: str
    held_open: bool
    note: str
    anchored: bool


@dataclass(slots=True)
class LedgerProblem:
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
    problems: list[LedgerProblem]
    warnings: list[str]


def proof(claim: Claim) -> Proof:
    return Proof("claim", claim.id, claim.text)


@dataclass(slots=True)
class Unread:
    """Events for which the organizer gave no usable answer. Propose again from `first` to `last`."""

    first: str
    last: str
    why: str


@dataclass(slots=True)
class Proposals:
    """The claims that are newly proposed. `ok` means that nothing was left unread."""

    ok: bool
    claims: list[LedgerClaim]
    unread: list[Unread]
    warnings: list[str]


@dataclass(slots=True)
class Known:
    """A line of a list of knowledge. It is `written` in the state, `derived` from the gate, or both."""

    text: str
    claim: str | None = None
    entry: str | None = None
    written: bool = False
    derived: bool = False


@dataclass(slots=True)
class StateAsOf:
    """How a character, place or institution stands at one event. `state` is the id of the one in force, if any."""

    subject: str
    of: Literal["character", "place", "institution"]
    state: str | None
    title: str | None
    spine: Spine | None
    disposition: str
    knows: list[Known]
    must_not_know: list[Known]
    reader_knows: list[Known]
    author_knows: list[Known]
    motifs: list[str]
    warnings: list[str]
    voice_rules: list[str]


@dataclass(slots=True)
class Step:
    """What changed between the end of the state before and the end of this one."""

    state: str
    title: str | None
    valid_from: str | None
    disposition_before: str
    disposition: str
    learned: list[str]
    lost: list[str]
    motifs_gained: list[str]
    motifs_dropped: list[str]
    voice_rules_gained: list[str]
    voice_rules_dropped: list[str]


@dataclass(slots=True)
class SharedScene:
    """`first` and `last` are the passages at which they were all present, `passages` of them.

    `heading` is the id of the scene's event, or null before the first.
    """

    heading: str | None
    title: str
    chapter: int | None
    first: str
    last: str
    passages: int


@dataclass(slots=True)
class MissedPassage:
    """`text` is what the reader has. `perceived` is what reached the character, if any of it did."""

    event: str
    speaker: str | None
    text: str
    perceived: str | None


@dataclass(slots=True)
class Irony:
    """What the reader knows and a character does not. `passages` are the latest of the `missed` ones."""

    character: str
    claims: list[LedgerClaim]
    passages: list[MissedPassage]
    missed: int


@dataclass(slots=True)
class Quiet:
    """A setup or a motif, the event that last touched it, and how many passages have gone by since."""

    text: str
    kind: Literal["setup", "motif"]
    claim: str | None  # null for a motif that only a state lists
    last_touched: str | None
    passages: int
