"""A passage against the ledger's typed claims: attributes that differ, and the dead who speak or act."""

import re
from collections.abc import Iterator

from storyken.audit.case import Case
from storyken.audit.findings import Finding, Proof
from storyken.audit.spot import Spot, spot_of
from storyken.audit.stated.doings import Doing, doings
from storyken.audit.stated.passage import Passage
from storyken.audit.stated.statement import Statement
from storyken.audit.stated.values import DEAD, STATUS, agree, is_death
from storyken.story.ledger import Claim

_BEFORE, _AFTER = re.compile(r"[\w'’]+ $"), re.compile(r"[ -]\w+")


def contradictions(case: Case) -> Iterator[Finding]:
    if case.gate(case.author).cast.setting.claims:
        yield from against_ledger(spot_of(case))


def against_ledger(spot: Spot) -> Iterator[Finding]:
    yield from filter(None, (_differing(spot, statement) for statement in spot.statements))
    for doing in doings(spot.passage, spot.canon.deaths):
        if claim := next((each for each in spot.canon.deaths[doing.person] if _is_dead(spot, each)), None):
            yield risen(spot.passage, doing, spot.name(doing.start), [proof(claim)])


def proof(claim: Claim) -> Proof:
    return Proof("claim", claim.id, claim.text)


def agrees(statement: Statement, claim: Claim) -> bool:
    value = claim.value or ""
    return is_death(STATUS, value) if statement.value == DEAD else agree(statement.attribute, statement.value, value)


def risen(passage: Passage, doing: Doing, character: str | None, evidence: list[Proof]) -> Finding:
    whole = doing.person == passage.speaker
    start, stop = (doing.start, doing.stop) if whole else passage.sentence(doing.start)
    # The ledger may tell of the death of someone who is not in the cast.
    name = passage.people.roster.names.get(doing.person) or passage.text[doing.start : doing.stop]
    quote = passage.text[start:stop].strip()
    why = f"{name} {'speaks' if doing.speaks else 'acts'} here, and is dead by then."
    return Finding("contradiction", character, quote, why, passage.text.index(quote, start), evidence)


def _is_dead(spot: Spot, claim: Claim) -> bool:
    """The passage that tells of a death may show them alive, and so may a flashback if the death has no date."""
    since = claim.valid_from or claim.first_seen
    if not claim.valid_from and spot.heading and spot.heading.details.flashback:
        return False
    dying = since is not None and since == spot.event
    return spot.alarms(claim) and spot.is_valid(claim) and spot.happened(since) and not dying


def _differing(spot: Spot, statement: Statement) -> Finding | None:
    known = spot.canon.typed[statement.subject, statement.attribute]
    alike = [claim for claim in known if agrees(statement, claim)]
    standing = [c for c in alike if c.status != "contradicted" or c.id in spot.canon.held_open]
    if statement.changed or any(spot.is_valid(c) or (spot.event and spot.event == c.valid_until) for c in standing):
        return None
    claim = next((c for c in reversed(known) if spot.alarms(c) and not agrees(statement, c) and spot.is_valid(c)), None)
    # A status other than life, such as "exiled", does not keep anyone from dying.
    if claim is None or (statement.value == DEAD and (claim.value or "").lower() not in ("alive", "living")):
        return None
    voice = spot.voice(statement.start)
    informed = voice is not None and spot.holds(voice, claim)
    misled = voice is not None and any(spot.holds(voice, other) for other in alike if other.status == "contradicted")
    subject = spot.canon.names[statement.subject]
    why = f"The ledger gives the {statement.attribute} of {subject} as {claim.value}, not {statement.value}."
    if excused := statement.spoken and (misled or not informed):
        who = voice.name if voice else "The speaker"
        why += f" {who} {'was led to believe otherwise' if misled else 'may not know that'}."
    start, stop = _with_neighbours(spot.passage, statement)
    finding = Finding(
        "contradiction", spot.name(statement.start), spot.passage.text[start:stop], why, start, [proof(claim)]
    )
    if excused or not statement.sure:
        finding.severity = "warning"
    elif statement.value != DEAD and (informed or not voice) and spot.holds(spot.cast.viewer("@reader"), claim):
        finding.replacement = _swapped(spot.passage.text, start, stop, statement, claim.value or "")
    return finding


def _with_neighbours(passage: Passage, statement: Statement) -> tuple[int, int]:
    """A word on either side, so that the quote can be recognised, and "a" can become "an"."""
    opens, closes = passage.sentence(statement.start)
    before = _BEFORE.search(passage.text, max(opens, statement.start - 30), statement.start)
    after = _AFTER.match(passage.text, statement.stop, closes)
    return before.start() if before else statement.start, after.end() if after else statement.stop


def _swapped(text: str, start: int, stop: int, statement: Statement, value: str) -> str | None:
    before, old, after = (
        text[start : statement.start],
        text[statement.start : statement.stop],
        text[statement.stop : stop],
    )
    if text[statement.stop : statement.stop + 1].isalpha() or "bald" in (old, value):
        return None
    value = re.sub(r"^(?:an?|the) |[- ]handed$| years? old$", "", value)
    if before.lower() in ("a ", "an "):
        before = before[0] + ("n " if value[:1].lower() in "aeiou" else " ")
    return before + (value[:1].upper() + value[1:] if old[0].isupper() else value) + after
