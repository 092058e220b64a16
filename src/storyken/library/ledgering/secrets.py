"""The author's secrets, and the texts that give them away."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from storyken.audit.findings import Proof
from storyken.audit.leaking.sentences import split
from storyken.library.ledgering.finding import Finder, Statement
from storyken.library.ledgering.results import LedgerProblem, proof
from storyken.library.ledgering.spans import Spans
from storyken.recall import words
from storyken.story.ledger import Claim

_LEAST_TERMS = 3


class _Secret(NamedTuple):
    proof: Proof
    what: str
    until: int | None  # the position from which it is no secret, if it is ever let out


class _Carrier(NamedTuple):
    """Words outside the story's text that a prompt may hold."""

    proof: Proof
    what: str
    owner: str | None = None


def let_out(story: Spans, claim: Claim) -> int | None:
    """The position from which someone holds it, or -1 for the start. None if it is the author's throughout."""
    timeline = story.live.timeline
    events = [holding.since or claim.first_seen for holding in claim.held_by]
    return min((timeline.position(e) if e else -1 for e in events if e is None or e in timeline.by_id), default=None)


def leaked(story: Spans, finder: Finder) -> Iterator[LedgerProblem]:
    secrets = list(_secrets(story))
    carriers = list(_carriers(story)) if any(secret.until is None for secret in secrets) else []
    numbers = np.array(finder.others.texts.numbers(carrier.proof.text for carrier in carriers), np.intp)
    finder.others.include(numbers)
    sought = [(secret, sentence) for secret in secrets for sentence in _sentences(secret.proof.text)]
    for secret, sentence in sought:
        statement, key = Statement(finder, sentence), secret.proof.id or ""
        for position, (quote, sure) in statement.told():
            if secret.until is None or position < secret.until:
                event, early = story.live.timeline.events[position].id, " before it is let out" * bool(secret.until)
                why = f"The text {'gives' if sure else 'may give'} away {secret.what}{early}."
                yield LedgerProblem(
                    "leaked_secret", key, why, "error" if sure else "warning", event, quote, [secret.proof]
                )
        for carrier in (carriers[at] for at in (statement.likely(numbers) if secret.until is None else ())):
            about_owner = carrier.proof.kind != "memory"
            if telling := statement.told_in(carrier.proof.text, carrier.owner, about_owner):
                why = f"{carrier.what} {'gives' if telling.sure else 'may give'} away {secret.what}."
                evidence = [secret.proof, Proof(carrier.proof.kind, carrier.proof.id, telling.words)]
                yield LedgerProblem(
                    "leaked_secret", key, why, "error" if telling.sure else "warning", evidence=evidence
                )


def _sentences(text: str) -> list[str]:
    """Each sentence of a secret is one, unless it is too slight to tell anything alone."""
    sentences = [text[start:stop] for start, stop in split(text)]
    return [s for s in sentences if len(words.read(s)[0]) >= _LEAST_TERMS] or sentences


def _secrets(story: Spans) -> Iterator[_Secret]:
    for claim in story.claims:
        until = let_out(story, claim)
        # What comes out where it is first seen was never kept back. A motif is meant to show.
        released = until is None or all(holding.since for holding in claim.held_by)
        if claim.kind != "motif" and released and (until is None or until > 0):
            yield _Secret(proof(claim), "an author-only claim", until)
        if claim.cause.strip() and claim.cause_withheld:
            yield _Secret(Proof("claim", claim.id, claim.cause), "a withheld cause", None)
    for state, _, stop in story.all():
        for line in state.author_knows:
            if not story.meant(line):
                until = stop if stop < story.size else None
                yield _Secret(Proof("state", state.id, line), "what a state keeps for the author", until)


def _carriers(story: Spans) -> Iterator[_Carrier]:
    for entry in story.setting.entries.values():
        if any(gate.knows_entry(entry) for gate in (*story.characters, *map(story.gate, ("@reader", "@narrator")))):
            yield _Carrier(Proof("entry", entry.id, entry.wording), f"The entry {entry.title or entry.id!r}")
    for claim in story.claims:
        if claim.named:
            yield _Carrier(Proof("claim", claim.id, claim.wording), "A claim that others hold")
    for state in story.setting.states.values():
        for text in filter(str.strip, (state.disposition, *state.voice_rules) if state.of == "character" else ()):
            what = f"A state of {story.name(state.subject)}"
            yield _Carrier(Proof("state", state.id, text), what, story.cast.identify(state.subject))
    for person, character in story.cast.characters.items():
        spine = character.spine.model_dump(exclude={"desire"}).values() if character.spine else ()
        sheet = (part.text for part in character.sheet.values() if part.known_by not in ("author", ()))
        for text in filter(str.strip, (*sheet, *spine)):
            yield _Carrier(Proof("sheet", person, text), f"{character.name}'s sheet", person)
        for held in story.live.lenses.lens(story.cast.viewer(person), None).mind.memories.held:
            if held.memory.status != "removed":
                memory = Proof("memory", held.memory.id, held.memory.wording)
                yield _Carrier(memory, f"A memory of {character.name}'s", person)
