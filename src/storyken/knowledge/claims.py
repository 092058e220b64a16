"""The gate for the ledger: which claims a viewer holds, and which state is in force."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from storyken.knowledge.sight import NONE
from storyken.story.events import PASSAGES
from storyken.story.ledger import WITNESSES, Claim, Holding, State
from storyken.story.names import fold
from storyken.story.timeline import Timeline
from storyken.story.world import Entry

if TYPE_CHECKING:
    from storyken.knowledge.gate import Gate

_ENTRY = Entry.model_construct(text="", known_by="author")


def stands(timeline: Timeline, claim: Claim) -> bool:
    """False while the event that it is first seen in, or valid from, is rewound."""
    return all(event is None or event in timeline.by_id for event in (claim.first_seen, claim.valid_from))


def given(gate: "Gate", claim: Claim) -> bool:
    """The author has given them the claim by name, so its own words may go into their context."""
    ids = gate.holder
    for holding in claim.held_by:
        if holding.who in ids and gate.has_reached(holding.since or claim.first_seen):
            return claim.review == "approved"
    return False


def holdings(gate: "Gate", claim: Claim) -> list[Holding]:
    """Each way in which it has been given to them by now."""
    return [h for h in claim.held_by if h.who in gate.holder and gate.has_reached(h.since or claim.first_seen)]


def is_barred(gate: "Gate", event: str) -> bool:
    """A Forget or a Never Learn keeps this event from them, or the story itself made them forget it."""
    if not gate.has_reached(event):
        return False
    ruled = gate.controls.events.get(gate.timeline.by_id[event].number)
    return ruled is False or any(gate.timeline.position(event) in item.lost for item in gate.forgotten)


def witnessed(gate: "Gate", claim: Claim) -> bool:
    """Their view of the event where it is first seen holds its quote, or with no quote all of that event."""
    if not claim.first_seen or not gate.has_reached(claim.first_seen):
        return False
    if not any(holding.who == WITNESSES and gate.has_reached(holding.since) for holding in claim.held_by):
        return False
    timeline = gate.timeline
    position = timeline.position(claim.first_seen)
    view = gate.sight.text.item(position)
    if view == NONE or view == timeline.text.values.item(position):
        return bool(view != NONE)
    quote = " ".join(claim.quote.split())
    return bool(quote) and quote in " ".join(timeline.texts.values[view].split())


def holds(gate: "Gate", claim: Claim) -> bool:
    return given(gate, claim) or (claim.review == "approved" and witnessed(gate, claim))


def since(gate: "Gate", claim: Claim) -> str | None:
    """The event from which they hold a claim, if they do. None is the start."""
    events = [h.since or claim.first_seen for h in claim.held_by if h.who in gate.holder]
    if witnessed(gate, claim):
        later = (h.since for h in claim.held_by if h.who == WITNESSES and gate.has_reached(h.since))
        events += (max(event, claim.first_seen, key=gate.when) for event in later)
    return min(filter(gate.has_reached, events), key=gate.when, default=None)


def for_context(gate: "Gate") -> tuple[Claim, ...]:
    """What they were given, and take to be so. Whoever missed the passage that ended a claim goes on believing it."""
    held = [c for c in gate.cast.setting.claims.values() if c.held_by and given(gate, c)]
    held = [c for c in held if c.valid_from is None or gate.has_happened(c.valid_from)]
    ended = {c.id: c.valid_until for c in held if c.valid_until and gate.has_happened(c.valid_until)}
    if not ended:
        return tuple(held)
    current = {(c.subject, c.attribute) for c in held if c.attribute and c.id not in ended}

    def lingers(claim: Claim) -> bool:
        position = gate.timeline.position(ended[claim.id])
        unseen = position >= gate.end or gate.sight.text.item(position) == NONE
        is_passage = gate.timeline.events[position].kind in PASSAGES
        return unseen and is_passage and (claim.subject, claim.attribute) not in current

    return tuple(claim for claim in held if claim.id not in ended or lingers(claim))


def as_entry(claim: Claim) -> Entry:
    """The form in which a claim is searched. Its words were checked when it was written."""
    return _ENTRY.model_copy(update={"id": claim.id, "text": claim.wording})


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
