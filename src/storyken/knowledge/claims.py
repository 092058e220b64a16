"""The gate for the ledger: which claims a viewer holds, and which state is in force."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from storyken.knowledge.sight import NONE
from storyken.story.ledger import READER, WITNESSES, Claim, State
from storyken.story.names import fold
from storyken.story.timeline import Timeline

if TYPE_CHECKING:
    from storyken.knowledge.gate import Gate


def stands(timeline: Timeline, claim: Claim) -> bool:
    """False while the event that it is first seen in, or valid from, is rewound."""
    return all(event is None or event in timeline.by_id for event in (claim.first_seen, claim.valid_from))


def given(gate: "Gate", claim: Claim) -> bool:
    """The author has given them the claim by name, so its own words may go into their context."""
    ids = {READER} if gate.viewer.role else gate.viewer.ids | gate.controls.groups
    named = (holding for holding in claim.held_by if holding.who in ids)
    return claim.review == "approved" and any(gate.has_reached(h.since or claim.first_seen) for h in named)


def witnessed(gate: "Gate", claim: Claim) -> bool:
    """Their view of the event where it is first seen holds its quote, or with no quote all of that event."""
    holdings = [holding for holding in claim.held_by if holding.who == WITNESSES]
    if (
        not claim.first_seen
        or not any(gate.has_reached(h.since) for h in holdings)
        or not gate.has_reached(claim.first_seen)
    ):
        return False
    timeline = gate.timeline
    position = timeline.position(claim.first_seen)
    view = gate.sight.text.item(position)
    quote = " ".join(claim.quote.split())
    whole = view == timeline.text.values.item(position)
    return view != NONE and (whole or (bool(quote) and quote in " ".join(timeline.texts.values[view].split())))


def holds(gate: "Gate", claim: Claim) -> bool:
    return given(gate, claim) or (claim.review == "approved" and witnessed(gate, claim))


def is_valid(gate: "Gate", claim: Claim) -> bool:
    """Whether it is so at the gate's moment, whoever knows it."""
    over = claim.valid_until is not None and gate.has_happened(claim.valid_until)
    counts = claim.review == "approved" and stands(gate.timeline, claim)
    return counts and gate.has_happened(claim.valid_from) and not over


def states_of(gate: "Gate", subject: str) -> list[State]:
    """A character's states by their id, or a place's or an institution's by its name, in story time."""
    states: Iterable[State] = gate.cast.setting.states.values()
    theirs = [state for state in states if fold(gate.cast.identify(state.subject)) == fold(subject)]
    standing = [state for state in theirs if state.valid_from is None or state.valid_from in gate.timeline.by_id]
    return sorted(standing, key=lambda state: gate.when(state.valid_from))


def state_in_force(gate: "Gate", subject: str) -> State | None:
    begun = [state for state in states_of(gate, subject) if gate.has_happened(state.valid_from)]
    lasting = (s for s in reversed(begun) if s.valid_until is None or not gate.has_happened(s.valid_until))
    return next(lasting, None)
