"""What a rewritten passage lost, gave away or changed, beyond what `check` finds."""

import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher

from storyken.audit import drift, speech
from storyken.audit.findings import Finding, Proof, Severity
from storyken.audit.fingerprints import fingerprint, sample
from storyken.audit.screening import Screen, terms
from storyken.audit.speakers import differences
from storyken.knowledge.inferring import moment_of
from storyken.knowledge.perceiving.private import private_spans
from storyken.knowledge.placing import quotes
from storyken.library.rewrites.outcome import DiffPiece
from storyken.library.rewrites.standing import Passage
from storyken.story.events import NOTHING_TO_PLACE, Event
from storyken.story.rewrite import RewriteReceipt

_WORD = re.compile(r"\s*(?:[\u3040-\u9fff]|[^\W\u3040-\u9fff]+(?:['’]\w+)*|\S)|\s+")
_LONG = 2_000  # words, past which the commonest are not matched alone, since that takes quadratic time
_RISK = 0.05
_PRIVATE = {"thought": "a private thought", "whisper": "a whisper", "ooc": "a remark out of character"}


def diff(old: str, new: str) -> list[DiffPiece]:
    before, after = _WORD.findall(old), _WORD.findall(new)
    pieces = []
    for tag, a, b, c, d in SequenceMatcher(None, before, after, autojunk=len(after) > _LONG).get_opcodes():
        gone, come = "".join(before[a:b]), "".join(after[c:d])
        pieces += (
            [DiffPiece("kept", come)] if tag == "equal" else [DiffPiece("removed", gone), DiffPiece("added", come)]
        )
    return [piece for piece in pieces if piece.text]


def secrets_named(passage: Passage, receipt: RewriteReceipt, text: str) -> Iterator[Finding]:
    forbidden = dict.fromkeys([*receipt.forbidden, *passage.author_only])
    for secret, start, stop in Screen([*forbidden, *receipt.hidden], passage.names).namings(text, passage.speaker):
        severity: Severity = "error" if secret in forbidden else "warning"
        why = f"It names something {'forbidden' if secret in forbidden else 'hidden from the model'}."
        proof = Proof("setting" if secret.kind == "words" else secret.kind, secret.id, secret.text)
        yield Finding("leak", passage.speaker or None, text[start:stop].rstrip(), why, start, [proof], severity)


def missing(passage: Passage, receipt: RewriteReceipt, text: str) -> Iterator[str]:
    """Facts and motifs of which most of the words are gone. Only the words that the old passage had are sought."""
    old, new = set(terms(passage.event.text)), set(terms(text))
    keys = {claim.text: claim.keys for claim in passage.live.cast.setting.claims.values()}
    for line in (*receipt.preserve.facts, *receipt.preserve.motifs):
        own = set(terms(" ".join([line, *keys.get(line, ())]))) - passage.names
        sought = own & old or own
        if sought and 2 * len(sought & new) <= len(sought):
            yield line


def as_rewritten(passage: Passage, text: str) -> Event:
    """The event as the rules would read it with this text."""
    gate, event = passage.gate, passage.event
    speaker = event.details.speaker and gate.cast.identify(event.details.speaker)
    moment = moment_of(gate.timeline, gate.presence, gate.cast, passage.position, event.kind, speaker, text)
    private = private_spans(moment, quotes.attribute(moment) if event.kind == "narration" else ())
    return event._replace(
        text=text, details=replace(event.details, parts=None, placing=NOTHING_TO_PLACE, private=private)
    )


def privacy_lost(old: Event, new: Event) -> Iterator[str]:
    for kind in sorted({span.kind for span in old.details.private} - {span.kind for span in new.details.private}):
        yield f"The passage had {_PRIVATE[kind]} and the new one has none, so all who are there may now perceive it."


def out_of_voice(passage: Passage, new: Event) -> Iterator[str]:
    """Against the speaker's other speech in the same state. How the old passage already differed is let be."""
    gate = passage.live.lenses.gate(passage.live.cast.viewer("@author"), None)
    before, after = (speech.said_in(gate, passage.position, event) for event in (passage.event, new))
    bar = drift.bar(len(after), _RISK)
    for person, said in speech.speech(gate, after).items():
        others = [item for item in said if item.event != passage.id]
        here = speech.Said(passage.id, passage.position, 0, after[person])
        run = next(run for _, run in speech.by_state(gate, person, [*others, here]) if here in run)
        usual = [counts for item in run if item != here and (counts := sample(item.text))]
        if len(usual) >= drift.LEAST_PASSAGES and (now := sample(here.text)):
            was = sample(before.get(person, ""))
            already = drift.between([was], usual, ()).beyond(bar) if was else []
            if measures := [each for each in drift.between([now], usual, ()).beyond(bar) if each not in already]:
                how = differences(measures, fingerprint([now]), fingerprint(usual))
                yield f"{gate.cast.name(person)} does not sound as they do elsewhere: {how}."
