"""What one speaker knows, and what is kept from them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from storyken.audit.case import Case
from storyken.audit.findings import Proof, Severity
from storyken.knowledge import claims
from storyken.knowledge.cast import Viewer
from storyken.knowledge.gate import Gate
from storyken.knowledge.sight import NONE
from storyken.knowledge.written import MISSING, OUT_OF_DATE
from storyken.recall.corpus import name_terms
from storyken.recall.held import name_words
from storyken.story.columns import Ints
from storyken.story.events import DISCLOSE, ENTER, NARRATION, NOTE
from storyken.story.ledger import WITNESSES, Claim


class Secret(NamedTuple):
    proof: Proof
    source: str  # where it is from, in words that can follow "It comes from"
    owner: str | None = None  # the id of whoever said it, or whom it is about
    severity: Severity = "error"


class Sources:
    """`known` and `hidden` are numbers of texts in `index`. No text is in both, or in either twice."""

    def __init__(self, case: Case, viewer: Viewer) -> None:
        self.viewer, self._gate = viewer, case.gate(viewer)
        corpus, gate = case.corpus(viewer), self._gate
        self.index, timeline = corpus.index, gate.timeline
        parts = list(_of_the_setting(gate, case.event))
        self._secrets = [part for part in parts if isinstance(part, Secret)]
        own = [part for part in parts if isinstance(part, str) and part.strip()]
        seen = _seen(gate)
        self._missed = _missed(gate, seen) if viewer.character else np.zeros(0, np.intp)

        numbered = np.array(self.index.texts.numbers([*own, *(s.proof.text for s in self._secrets)]), np.intp)
        hidden = np.concatenate([timeline.text.values[self._missed], numbered[len(own) :]])
        self.is_known = np.zeros(len(self.index.texts.values), bool)
        for numbers in (corpus.text, seen[seen != NONE], numbered[: len(own)]):
            self.is_known[numbers] = True
        # Of equal texts the last stands, so a claim is cited before the line that it repeats.
        self._origin = np.full(len(self.is_known), NONE)
        self._origin[hidden] = np.arange(len(hidden))
        self.is_hidden = (self._origin != NONE) & ~self.is_known
        self.known, self.hidden = np.flatnonzero(self.is_known), np.flatnonzero(self.is_hidden)
        self.index.include(np.flatnonzero(self.is_known | self.is_hidden))

        people = corpus.viewpoint.lore.people
        self.names = {
            person: name_terms(people[person], aliases=False) if person in people else name_words(character.name)
            for person, character in gate.cast.characters.items()
        }
        self.name_terms = set[int]().union(*self.names.values())

    def owner(self, text: int) -> str | None:
        origin = int(self._origin[text])
        if origin >= len(self._missed):
            return self._secrets[origin - len(self._missed)].owner
        speaker = self._gate.timeline.events[self._missed.item(origin)].details.speaker
        return speaker and self._gate.cast.identify(speaker)

    def secret(self, text: int) -> Secret:
        origin, gate, name = int(self._origin[text]), self._gate, self.viewer.name
        if origin >= len(self._missed):
            return self._secrets[origin - len(self._missed)]
        position = self._missed.item(origin)
        event, speaker = gate.timeline.events[position], gate.cast.name(self.owner(text))
        passage = f"a line of {speaker}'s" if event.kind == "line" and speaker else "a passage"
        if event.kind == "note":
            source = "a note, which no character perceives"
        elif event.kind in ("disclose", "enter"):
            source = f"something told in private, which {name} does not know"
        elif gate.sight.text[position] != NONE or event.silent:
            source = f"a thought, a whisper or another part of {passage} that did not reach {name}"
        elif gate.past is not None and not gate.past[position]:
            source = f"{passage} that has not happened yet"
        elif gate.sight.there[position]:
            source = f"{passage} that {name} has forgotten, or never took in"
        else:
            source = f"{passage} that {name} was not there for"
        return Secret(Proof("event", event.id, self.index.texts.values[text]), source)


def _seen(gate: Gate) -> Ints:
    """Their views. Where a model has yet to write one, what the rules let through is not held against them."""
    if not gate.written:
        return gate.sight.text
    seen, unwritten = gate.sight.text.copy(), gate.written.lacking(MISSING, OUT_OF_DATE)
    seen[unwritten] = gate.by_rule.text[unwritten]
    return seen


def _missed(gate: Gate, seen: Ints) -> Ints:
    """The positions of the events whose words did not all reach them."""
    kind, text = gate.timeline.kind.values[: gate.told], gate.timeline.text.values[: gate.told]
    missed = ((kind <= NARRATION) | (kind == ENTER) | (kind == NOTE) | (kind == DISCLOSE)) & (text != seen[: gate.told])
    for empty in gate.timeline.texts.known([""]):
        missed &= text != empty
    if gate.replacing is not None:
        missed[gate.replacing] = False
    return np.flatnonzero(missed)


def _of_the_setting(gate: Gate, event: str | None) -> Iterator[str | Secret]:
    """Each text of the setting that bears on the viewer: plain if they know it.

    The narrator may tell what any character knows of themselves or the world, and may act on an intention.
    """
    setting, viewer = gate.cast.setting, gate.viewer
    for entry in setting.entries.values():
        if gate.knows_entry(entry):
            yield entry.wording
        elif viewer.character or (entry.known_by == "author" and entry.kind != "intention"):
            source = f"an entry that {_who(viewer)} does not know"
            yield Secret(Proof("entry", entry.id, entry.wording), source, entry.owner)
    for person in setting.characters.values():
        for title, part in person.sheet.items():
            if gate.knows(part.known_by, person.id):
                yield part.text
            elif viewer.character or part.known_by == "author":
                source = f"the private part {title!r} of {person.name}'s sheet"
                yield Secret(Proof("sheet", person.id, part.text), source, person.id)
        if spine := person.spine:
            inner = {"hidden desire": spine.desire, "goal": spine.goal, "fear": spine.fear, "false belief": spine.lie}
            for title, text in inner.items():
                if person.id in viewer.ids:
                    yield text
                elif text.strip() and (viewer.character or title == "hidden desire"):
                    yield Secret(Proof("sheet", person.id, text), f"{person.name}'s {title}", person.id)
    for memory in setting.memories.values() if viewer.character else ():
        if memory.character not in viewer.ids and not memory.evidence and memory.status != "removed":
            source = f"a memory of {gate.cast.name(memory.character) or 'someone else'}'s"
            yield Secret(Proof("memory", memory.id, memory.wording), source, memory.character)
    yield from _of_the_ledger(gate, event)


def _of_the_ledger(gate: Gate, event: str | None) -> Iterator[str | Secret]:
    setting, viewer = gate.cast.setting, gate.viewer
    causes = [relation for relation in setting.relations.values() if relation.kind == "true_cause"]
    true_causes = {relation.source for relation in causes}
    for claim in setting.claims.values():
        if claim.review != "approved" or not claims.stands(gate.timeline, claim):
            continue
        owner = gate.cast.identify(claim.subject) if claim.subject else None
        if claims.holds(gate, claim) or _comes_out(gate, claim, event):
            yield claim.wording
        elif claim.id in true_causes:
            yield Secret(Proof("claim", claim.id, claim.wording), "the true cause of an event", owner)
        elif claim.kind != "motif":
            out = any(gate.has_reached(holding.since or claim.first_seen) for holding in claim.held_by)
            source = f"a claim that {_who(viewer)} does not hold" if out else "a claim that only the author holds"
            severity: Severity = "warning" if out and not viewer.character else "error"
            yield Secret(Proof("claim", claim.id, claim.wording), source, owner, severity)
        if claim.cause_withheld and claim.cause.strip():
            yield Secret(Proof("claim", claim.id, claim.cause), "the withheld cause of an event", owner)
    for relation in causes:
        if relation.note.strip():
            yield Secret(Proof("claim", relation.source, relation.note), "the true cause of an event")

    def worded(lines: tuple[str, ...]) -> list[str]:
        return [setting.claims[line].text if line in setting.claims else line for line in lines]

    for subject in dict.fromkeys(gate.cast.identify(state.subject) for state in setting.states.values()):
        if not (state := claims.state_in_force(gate, subject)):
            continue
        theirs, kept = subject in viewer.ids, {"what only the author knows": state.author_knows}
        if theirs:
            kept |= {"what only the reader knows": state.reader_knows}
            kept |= {f"what {viewer.name} must not know yet": state.must_not_know}
            yield from (state.disposition, *worded(state.knows))
        elif not viewer.character:
            yield from worded(state.reader_knows)
        for source, lines in kept.items():
            yield from (Secret(Proof("state", state.id, text), source) for text in worded(lines))


def _comes_out(gate: Gate, claim: Claim, event: str | None) -> bool:
    """The draft is the very event at which the claim is first seen, or at which this viewer gets it."""
    if event is None:
        return False
    theirs = (h for h in claim.held_by if gate.viewer.role or h.who == WITNESSES or h.who in gate.viewer.ids)
    return claim.first_seen == event or any(holding.since == event for holding in theirs)


def _who(viewer: Viewer) -> str:
    return viewer.name if viewer.character else "the reader"
