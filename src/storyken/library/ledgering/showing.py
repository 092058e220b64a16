"""The ledger as the author reads it: people by name, and who holds what at one moment."""

from dataclasses import fields
from functools import cached_property
from typing import Any

from storyken.knowledge import claims
from storyken.knowledge.gate import Gate
from storyken.library.ledgering.results import LedgerClaim, LedgerRelation, LedgerState
from storyken.library.live import LiveStory
from storyken.story.fields import Model
from storyken.story.ledger import READER, WITNESSES, Claim, Relation, State
from storyken.story.names import fold


def _same(shape: Any, part: Model, **otherwise: object) -> dict[str, Any]:
    """The fields that a result shares with the part that it shows."""
    values = {field.name: vars(part)[field.name] for field in fields(shape) if field.name in vars(part)}
    return {name: list(value) if isinstance(value, tuple) else value for name, value in values.items()} | otherwise


class Moment:
    """A story as of one event, with a gate for each viewer. Use it only while the story is locked."""

    def __init__(self, live: LiveStory, as_of: str | None = None) -> None:
        self.live, self.as_of, self.cast, self.setting = live, as_of, live.cast_as_of(as_of), live.cast.setting
        self._gates: dict[str, Gate] = {}
        self._in_force: dict[str, State | None] = {}

    def gate(self, viewer: str) -> Gate:
        if viewer not in self._gates:
            self._gates[viewer] = self.live.lenses.gate(self.live.cast.viewer(viewer), self.as_of, hindsight=True)
        return self._gates[viewer]

    @cached_property
    def characters(self) -> list[Gate]:
        return sorted(map(self.gate, self.cast.characters), key=lambda gate: gate.viewer.name)

    @cached_property
    def claims(self) -> list[Claim]:
        """Those that count."""
        timeline = self.live.timeline
        return [c for c in self.setting.claims.values() if c.review == "approved" and claims.stands(timeline, c)]

    @cached_property
    def _worded(self) -> dict[str, Claim]:
        return {fold(claim.text): claim for claim in self.claims}

    def meant(self, line: str) -> Claim | None:
        """The claim that a line of a state's list stands for: by its id, or by its very words."""
        return self.setting.claims.get(line) or self._worded.get(fold(line))

    def key(self, line: str) -> str:
        """The same for two lines that say the same."""
        return claim.id if (claim := self.meant(line)) else fold(line)

    def name(self, person: str) -> str:
        """In a form that can be written back."""
        if person in (READER, WITNESSES) and not self.live.cast.roster.matching(person[1:]):
            return person[1:]
        return self.live.cast.name(person) or person

    def exists(self, thing: str) -> bool:
        """Whether the end of a relation is there."""
        claim = self.setting.claims.get(thing)
        return claims.stands(self.live.timeline, claim) if claim else thing in self.live.timeline.by_id

    def claim(self, claim: Claim) -> LedgerClaim:
        holders = [gate.viewer.name for gate in self.characters if claims.holds(gate, claim)] if claim.held_by else []
        reader = claims.holds(self.gate(READER), claim)
        held_by = [holding.model_copy(update={"who": self.name(holding.who)}) for holding in claim.held_by]
        return LedgerClaim(
            **_same(LedgerClaim, claim, held_by=held_by),
            holders=holders,
            reader=reader,
            author_only=not holders and not reader,
            valid=claims.is_valid(self.gate(READER), claim),
            anchored=claims.stands(self.live.timeline, claim),
        )

    def in_force(self, subject: str) -> State | None:
        if subject not in self._in_force:
            self._in_force[subject] = claims.state_in_force(self.gate(READER), self.live.cast.identify(subject))
        return self._in_force[subject]

    def state(self, state: State) -> LedgerState:
        return LedgerState(
            **_same(LedgerState, state, subject=self.name(state.subject) if state.of == "character" else state.subject),
            in_force=self.in_force(state.subject) is state,
            anchored=state.valid_from is None or state.valid_from in self.live.timeline.by_id,
        )

    def relation(self, relation: Relation) -> LedgerRelation:
        remembers = relation.kind == "remembers" and not self.exists(relation.source)
        person = self.live.cast.name(relation.source) if remembers else None
        return LedgerRelation(
            **_same(LedgerRelation, relation, source=person or relation.source),
            anchored=bool(person or self.exists(relation.source)) and self.exists(relation.target),
        )
