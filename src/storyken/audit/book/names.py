"""A name that a character says before they have met it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from storyken.audit.anachronisms import mentioned
from storyken.audit.book.hearing import Hearing
from storyken.audit.book.pages import Flag, Page
from storyken.audit.findings import Finding, Severity
from storyken.audit.stated import cues
from storyken.audit.stated.passage import NAME
from storyken.knowledge.placing.prose_cues import prose_cues

_CAPITALISED = re.compile(r"(?<![\w'’-])[A-Z][a-z]{2,}\b(?!['’][^s])")
_WITHIN_A_SENTENCE = re.compile(r"(?:[a-z,;] |(?:Mrs?|Ms|Dr)\. )$")
_TALK = 10  # pages within which others would take a new name up
_MATTERS, _STIR = 2, 30  # a name is news if it is on so many pages within so many


class Use(NamedTuple):
    page: int
    start: int
    stop: int
    by: str | None  # None for narration, and for speech that cannot be placed


def early_names(pages: Sequence[Page], hearing: Hearing) -> Iterator[Flag]:
    reported: set[tuple[int, int]] = set()
    for name, uses in _uses(pages).items():
        firsts: dict[str, int] = {}
        for at, use in enumerate(uses):
            if use.by:
                firsts.setdefault(use.by, at)
        for at in firsts.values():
            key = uses[at].page, pages[uses[at].page].passage.sentence(uses[at].start)[0]
            if key not in reported and (flag := _too_early(pages, hearing, name, uses, at)):
                reported.add(key)
                yield flag


def _uses(pages: Sequence[Page]) -> dict[str, list[Use]]:
    """Of each word that has a capital within sentences and is seldom without one, and of two such words together."""
    found: defaultdict[str, list[Use]] = defaultdict(list)
    inner, lower = Counter[str](), Counter[str]()
    for number, page in enumerate(pages):
        passage, last = page.passage, None
        lower.update(re.findall(r"\b[a-z]{3,}\b", passage.text))
        for word in _CAPITALISED.finditer(passage.text):
            said = passage.spoken(word.start())
            within = _WITHIN_A_SENTENCE.search(passage.text, max(0, word.start() - 5), word.start())
            joined = last is not None and passage.text[last.end() : word.start()] == " "
            inner[word[0]] += bool(within or joined or word.start() in passage.names)
            found[word[0]].append(Use(number, *word.span(), said.by if said else None))
            if last and joined and passage.masked[word.start()] != NAME:
                found[f"{last[0]} {word[0]}"].append(Use(number, last.start(), word.end(), said.by if said else None))
            last = word
    prose = prose_cues()
    common = prose.not_names | prose.titles | prose.abbreviations | prose.places | cues.sorts()["nationality"].keys()
    common |= cues.sorts()["rank"].keys()
    names = {name for name in inner if inner[name] > 2 * lower[name.lower()] and name.lower() not in common}
    names -= {f"{name}s" for name in names}  # a family
    return {name: uses for name, uses in found.items() if name.partition(" ")[0] in names}


def _too_early(pages: Sequence[Page], hearing: Hearing, name: str, uses: list[Use], at: int) -> Flag | None:
    use, page = uses[at], pages[uses[at].page]
    person, said, bearers = use.by, page.passage.spoken(use.start), page.passage.people.roster.matching(name)
    if not person or not said or person in bearers or not hearing.knows_of(person) or _shows_ignorance(page, use):
        return None
    earlier = [other for other in uses[:at] if other.page < use.page]
    later = [other for other in uses[at:] if other.page > use.page]
    if any(hearing.may_know(person, other.page, name) for other in earlier):
        return None
    if mentioned(name, hearing.otherwise_known(person)) or any(hearing.has_met(person, b, use.page) for b in bearers):
        return None
    # Whoever brings a name up on purpose explains it, or is answered, or goes on about it.
    answered = bool(later) and pages[later[0].page].scene == page.scene and later[0].page - use.page <= _TALK
    answered |= any(other.by == person and pages[other.page].scene == page.scene for other in later[:_TALK])
    informs = answered or _introduces(page, use) or not page.passage.plainly_by(said)
    learned = next(
        (other for other in later if hearing.may_know(person, other.page, name)), later[0] if later else None
    )
    speaker = page.name(person)
    source = next((other for other in later if other.by == person and _shows_ignorance(pages[other.page], other)), None)
    severity: Severity = "warning"
    if source and source.page > use.page + 1:
        severity = "error" if page.passage.plainly_by(said) else severity
        why = f"{speaker} names {name} here, and later does not know the name."
    elif earlier and all(hearing.stated[other.page] for other in earlier) and not bearers:
        source, why = earlier[0], f"{speaker} names {name}, which has come up only where they were absent."
    elif informs or not learned or learned.by == person:
        return None
    elif _introduces(pages[learned.page], learned) and hearing.may_know(person, learned.page, name):
        source, severity = learned, "warning" if earlier else "error"
        why = f"{speaker} names {name} here, and only learns the name later."
    elif not earlier and _matters(pages, later) and pages[later[0].page].scene != page.scene:
        source, why = learned, f"{speaker} names {name} before the story has brought it up."
    else:
        return None
    quote, there = page.passage.quote(use.start, use.stop), pages[source.page]
    evidence = [there.proof(there.passage.quote(source.start, source.stop))]
    start = page.passage.text.rfind(quote, 0, use.start + len(quote))
    return Flag(page, Finding("leak", speaker, quote, why, start, evidence, severity))


def _matters(pages: Sequence[Page], later: Sequence[Use]) -> bool:
    """It is introduced, or comes in with a stir. A household name just turns up from time to time."""
    first = later[0]
    soon = {use.page for use in later if use.page - first.page <= _STIR}
    return len(soon) >= _MATTERS or _introduces(pages[first.page], first)


def _around(page: Page, use: Use) -> tuple[str, str]:
    """The sentence on either side of the whole name, in lower case."""
    text = page.passage.text
    before = re.sub(
        r"(?:\b(?:Mrs?|Ms|Dr)\. |\b(?!(?:An?|One|Who|What)\b)[A-Z][a-z]+ )*$",
        "",
        text[max(0, use.start - 70) : use.start],
    )
    after = re.sub(r"^(?: [A-Z][a-z]+)*", "", text[use.stop : use.stop + 70])
    return before.lower().replace("’", "'"), after.lower().replace("’", "'")


def _introduces(page: Page, use: Use) -> bool:
    before, after = _around(page, use)
    return bool(cues.pattern("<introducing>$").search(before) or cues.pattern("<explaining>").match(after))


def _shows_ignorance(page: Page, use: Use) -> bool:
    before, after = _around(page, use)
    return bool(cues.pattern("<unknowing>").search(f"{before}§{after}"))
