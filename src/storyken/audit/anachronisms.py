"""Things that are mentioned before they exist: a claim before it is so, and a word before its time."""

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib.resources import files

import numpy as np

from storyken.audit.canon import Phrasebook
from storyken.audit.case import Case
from storyken.audit.continuity import agrees, proof
from storyken.audit.findings import Finding, Proof, Severity
from storyken.audit.spot import Spot, headings, spot_of
from storyken.recall import words
from storyken.story.events import Event
from storyken.story.ledger import Claim
from storyken.story.world import Setting

Has = Callable[[str], bool]  # whether the story already has a word or a phrase

_YEAR = re.compile(r"(?<![\d:.])\b(?:(\d{1,4}) ?B\.?C|(\d{4})(?![\d:])|A\.?D\.? ?(\d{1,4})|(\d{1,3}) ?(?:A\.?D|CE)\b)")
_DOUBT = 5  # years by which a date in the list may be out


def anachronisms(case: Case) -> Iterator[Finding]:
    gate = case.gate(case.author)
    year = gate.cast.options.year
    year = next((y for y in map(year_in, headings(gate)) if y is not None), None) if year is None else year
    if year is None and not gate.cast.setting.claims:
        return

    @cache
    def has(phrase: str) -> bool:
        corpus, terms = case.corpus(case.author), np.array(words.read(phrase)[0][-1:], np.uint32)
        holders = corpus.index.postings.lookup(terms)[1]
        texts = corpus.index.texts.values
        return mentioned(phrase, (texts[number] for number in holders[np.isin(holders, corpus.text)].tolist()))

    spot = spot_of(case)
    yield from before_valid(spot, has)
    if year is not None:
        yield from before_its_time(spot, year, lambda word: has(word) or in_setting(gate.cast.setting, word))


def year_in(heading: Event) -> int | None:
    found = _YEAR.search(heading.details.date or "")
    return None if not found else -int(found[1]) if found[1] else int(found[found.lastindex or 0])


def mentioned(phrase: str, texts: Iterable[str]) -> bool:
    pattern = re.compile(r"\b" + r"\W+".join(re.findall(r"\w+", phrase)) + r"s?\b", re.IGNORECASE)
    return any(map(pattern.search, texts))


def in_setting(setting: Setting, word: str) -> bool:
    people = setting.characters.values()
    return mentioned(
        word,
        [
            *(entry.text for entry in setting.entries.values()),
            *(memory.wording for memory in setting.memories.values()),
            *(claim.text for claim in setting.claims.values()),
            *(part.text for person in people for part in person.sheet.values()),
            *(person.name for person in people),
        ],
    )


@cache
def _inventions() -> Phrasebook[tuple[str, int]]:
    listed = tomllib.loads(files(__package__).joinpath("inventions.toml").read_text(encoding="utf-8"))
    named = ((word.replace("_", " "), int(year)) for year, things in listed.items() for word in things.split())
    return Phrasebook((word, (word, year)) for word, year in named)


def before_its_time(spot: Spot, year: int, has: Has) -> Iterator[Finding]:
    done = 0
    for start, stop, (word, since) in _inventions().find(spot.passage.text):
        if since > year and start >= done and not has(word):
            done, quote = stop, spot.passage.text[start:stop]
            why = f"{quote!r} dates from about {since}, and the story is set in {year}."
            evidence = [Proof("setting", None, f"The year is {year}.")]
            severity: Severity = "error" if since - year > _DOUBT else "warning"
            yield Finding("anachronism", spot.name(start), quote, why, start, evidence, severity)


def before_valid(spot: Spot, has: Has) -> Iterator[Finding]:
    """Each claim once. To plan, promise or foretell a thing is not to mention it too early."""
    reported = set()
    for claim, start, stop, sure in _touched(spot, has):
        passage = spot.passage
        if claim.id not in reported and spot.alarms(claim) and passage.asserted(stop - 1):
            reported.add(claim.id)
            why = f"This is not so yet: it holds only from the event {claim.valid_from}."
            severity: Severity = "error" if sure else "warning"
            yield Finding(
                "anachronism", spot.name(start), passage.text[start:stop], why, start, [proof(claim)], severity
            )


def _touched(spot: Spot, has: Has) -> Iterator[tuple[Claim, int, int, bool]]:
    canon, passage = spot.canon, spot.passage

    def is_to_come(claim: Claim) -> bool:
        return not spot.happened(claim.valid_from)

    for statement in spot.statements:
        known = canon.typed[statement.subject, statement.attribute]
        # Against a claim that is valid now it is a contradiction, and is reported as one.
        if not statement.changed and not any(map(spot.is_valid, known)):
            for claim in known:
                if agrees(statement, claim) and is_to_come(claim):
                    yield claim, statement.start, statement.stop, statement.sure and not statement.spoken
    for start, stop in passage.sentences():
        sentence = passage.text[start:stop].strip()
        for claim in canon.dated.restated(sentence):
            if not claim.attribute and is_to_come(claim):
                at = passage.text.index(sentence, start)
                yield claim, at, at + len(sentence), True
    for start, stop, (key, claim) in canon.keys.find(passage.text):
        if claim.valid_from and is_to_come(claim) and not has(key):
            yield claim, start, stop, " " in key or key[0].isupper()
    for start, stop, thing in passage.things:
        about = canon.about.get(thing, ())
        if about and all(map(is_to_come, about)) and not has(thing):
            yield about[0], start, stop, False
