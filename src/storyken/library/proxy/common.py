"""What several characters all know, for a request that does not say which of them speaks."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from storyken.knowledge.gate import Gate
from storyken.knowledge.sight import NONE, Sight
from storyken.knowledge.stock import Rule
from storyken.library.lenses import Lens
from storyken.recall.held import Mind, Recollection
from storyken.story.columns import Flags
from storyken.story.ledger import Claim, State
from storyken.story.world import Entry


@dataclass(frozen=True)
class _CommonGate(Gate):
    """It passes only what each of `gates` passes alike."""

    gates: Sequence[Gate] = ()

    @cached_property
    def sight(self) -> Sight:
        sights = [gate.sight for gate in self.gates]
        same = np.all([sight.text == sights[0].text for sight in sights], axis=0)
        return replace(
            sights[0],
            text=np.where(same, sights[0].text, NONE),
            missed=np.any([sight.missed for sight in sights], axis=0),
            there=np.all([sight.there for sight in sights], axis=0),
        )

    @cached_property
    def ledger(self) -> tuple[tuple[Claim, ...], State | None]:
        return (), None

    @cached_property
    def rule(self) -> Rule:
        rules = [gate.rule for gate in self.gates]
        return lambda known_by, owner: all(rule(known_by, owner) for rule in rules)

    def knows_entry(self, entry: Entry) -> bool:
        return all(gate.knows_entry(entry) for gate in self.gates)

    @cached_property
    def entries_known(self) -> Flags:
        return np.asarray(np.all([gate.entries_known for gate in self.gates], axis=0))


class _CommonLens(Lens):
    @cached_property
    def mind(self) -> Mind:
        """What anyone has concluded is theirs alone."""
        return Mind(Recollection(self.gate.timeline.texts))


def in_common(lenses: Sequence[Lens]) -> Lens:
    if len(lenses) == 1:
        return lenses[0]
    first = lenses[0]
    given = {field.name: getattr(first.gate, field.name) for field in fields(Gate)}
    given["viewer"] = first.gate.cast.viewer("@reader")
    gate = _CommonGate(**given, gates=[lens.gate for lens in lenses])
    return _CommonLens(gate, gate.lore(), first.grounding, first.holder, first.reader)
