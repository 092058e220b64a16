"""A summary, a diary entry and a proposed fact, as the author sees them."""

from dataclasses import dataclass
from typing import Literal

from storyken.story.memory import Evidence

ProposalStatus = Literal["pending", "approved", "rejected"]


@dataclass(slots=True)
class SummaryInfo:
    """`text` is what their contexts have. `by` is who wrote it, or its start if the organizer has since added chapters.

    `dormant` is an edited or regenerated summary that does not count now, since they have lost a view that it drew on.
    """

    character: str
    text: str
    by: Literal["person", "model", "extracts", "organizer"] | None
    dormant: str | None


@dataclass(slots=True)
class DiaryEntry:
    """A dormant one rests on words that the character has no view of now."""

    id: str
    text: str
    by: Literal["person", "model"]
    edited: bool
    evidence: list[Evidence]
    dormant: bool


@dataclass(slots=True)
class ProposedFact:
    """It reaches contexts only once approved, and while it is not dormant. `promoted` is its id in the game's world."""

    id: str
    text: str
    status: ProposalStatus
    evidence: list[Evidence]
    dormant: bool
    promoted: str | None
