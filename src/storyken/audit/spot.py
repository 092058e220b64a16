"""A passage at its point in a story. A draft and a paragraph of a book are held against the ledger in the same way."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from storyken.audit.canon import Canon, canon_of
from storyken.audit.case import Case
from storyken.audit.stated.passage import Passage
from storyken.audit.stated.statement import Statement
from storyken.knowledge import claims
from storyken.knowledge.cast import Cast, Viewer
from storyken.knowledge.gate import Gate
from storyken.story.events import SCENE, Event
from storyken.story.inferred import Span
from storyken.story.ledger import Claim


@dataclass
class Spot:
    passage: Passage
    cast: Cast
    event: str | None  # that the passage is, or would replace
    heading: Event | None  # of its scene
    happened: Callable[[str | None], bool]  # by then, in story time
    holds: Callable[[Viewer, Claim], bool]

    @cached_property
    def canon(self) -> Canon:
        return canon_of(self.cast)

    @cached_property
    def statements(self) -> list[Statement]:
        return self.canon.statements(self.passage)

    def is_valid(self, claim: Claim) -> bool:
        return self.happened(claim.valid_from) and not (claim.valid_until and self.happened(claim.valid_until))

    def alarms(self, claim: Claim) -> bool:
        """The author has not already said that the story goes against it."""
        return claim.status != "contradicted" and claim.id not in self.canon.held_open

    def voice(self, at: int) -> Viewer | None:
        """The character whose words these are."""
        said = self.passage.spoken(at)
        person = said.by if said else self.passage.speaker
        return self.cast.viewer(person) if person and person in self.cast.characters else None

    def name(self, at: int) -> str | None:
        voice = self.voice(at)
        return voice.name if voice else None


def spot_of(case: Case) -> Spot:
    """Kept on the case, as a cached property is, so that the draft is read once for all the checks."""
    held: dict[str, Spot] = vars(case)
    return held.get("spot") or held.setdefault("spot", _spot(case))


def _spot(case: Case) -> Spot:
    gate = case.gate(case.author)
    cast, standing = gate.cast, gate.presence.before(gate.now + 1)
    letters, speech = [" "] * len(case.draft), []  # remarks out of character stay blank
    for start, text, viewer, spoken, _ in case.voiced:
        letters[start : start + len(text)] = text
        if spoken:
            speech.append(Span(start, start + len(text), "speech", viewer.character.id if viewer.character else None))
    text = "".join(letters)
    voices = {each.viewer.character.id if each.viewer.character else None for each in case.voiced}
    # Narration that is all one quotation has one voice too, but then it is no less that character's line.
    speaker = voices.pop() if len(voices) == 1 else None
    others = (standing.after.here if standing.after else frozenset()) - {speaker}
    listener = next(iter(others)) if speaker and len(others) == 1 else None
    people, things = cast.people(standing.met), canon_of(cast).things(text)
    passage = Passage(text, people, speech, speaker, cast.options.narrator, listener, things=things)
    heading = next(iter(headings(gate)), None)
    return Spot(passage, cast, case.event, heading, gate.has_happened, lambda v, c: claims.holds(case.gate(v), c))


def headings(gate: Gate) -> list[Event]:
    """The latest first."""
    positions = np.flatnonzero(gate.timeline.kind.values[: gate.told] == SCENE)
    return [gate.timeline.events[at] for at in positions[::-1].tolist()]
