"""An attribute that differs from one passage to another."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from storyken.audit.book.pages import Flag, Page
from storyken.audit.findings import Finding, Severity
from storyken.audit.stated.statement import Statement
from storyken.audit.stated.values import STATUS, agree, hues, number

_GREYING = ("hair colour", "beard colour", "moustache colour", "fur colour")
_REPORTED = 3  # of one odd value


class Sighting(NamedTuple):
    page: Page
    statement: Statement


def changes(sightings: Sequence[Sighting]) -> Iterator[Flag]:
    """The value that most passages give stands, or else the earliest."""
    topics: defaultdict[tuple[str, str], list[Sighting]] = defaultdict(list)
    for sighting in sightings:
        if sighting.statement.attribute != STATUS:
            topics[sighting.statement.subject, sighting.statement.attribute].append(sighting)
    for (_, attribute), about in topics.items():
        for stretch in _stretches(about):
            usual, *others = sorted(_camps(stretch), key=lambda camp: -sum(1 + 2 * s.statement.sure for s in camp))
            for odd in (sighting for camp in others for sighting in camp[:_REPORTED]):
                if against := [other for other in usual if not _agree(odd, other)]:
                    yield _flag(odd, max(against, key=lambda other: (other.statement.sure, not other.statement.spoken)))
        if attribute == "age":
            yield from _grown_younger(about)


def _stretches(about: Sequence[Sighting]) -> Iterator[list[Sighting]]:
    """Those within which it should stay the same."""
    stretch: list[Sighting] = []
    for sighting in about:
        if stretch and not _agree(sighting, stretch[-1]):
            aged = sighting.page.era != stretch[-1].page.era and _comes_with_time(sighting.statement)
            if aged or sighting.statement.changed:
                yield stretch
                stretch = []
        stretch.append(sighting)
    yield stretch


def _comes_with_time(statement: Statement) -> bool:
    return statement.attribute in ("age", "height") or _is_greying(statement)


def _is_greying(statement: Statement) -> bool:
    return statement.attribute in _GREYING and not hues(statement.value).isdisjoint(("grey", "white", "bald"))


def _camps(stretch: Sequence[Sighting]) -> list[list[Sighting]]:
    camps: list[tuple[dict[str, Sighting], list[Sighting]]] = []
    for sighting in stretch:
        camp = next((c for c in camps if all(_agree(sighting, other) for other in c[0].values())), None)
        if camp is None:
            camps.append(camp := ({}, []))
        camp[0][sighting.statement.value] = sighting
        camp[1].append(sighting)
    return [members for _, members in camps]


def _agree(one: Sighting, other: Sighting) -> bool:
    first, second = one.statement, other.statement
    if first.attribute == "age" and abs(_years(one) - _years(other)) <= 1:  # a birthday may come between
        return True
    return agree(first.attribute, first.value, second.value)


def _years(sighting: Sighting) -> int:
    return number(sighting.statement.value) or 0


def _grown_younger(about: Sequence[Sighting]) -> Iterator[Flag]:
    for earlier, later in pairwise(about):
        told_in_order = earlier.page.position < later.page.position and earlier.page.era < later.page.era
        if told_in_order and _years(later) < _years(earlier) and not _agree(earlier, later):
            yield _flag(later, earlier, doubtful=True)


def _flag(odd: Sighting, usual: Sighting, doubtful: bool = False) -> Flag:
    (page, here), there = odd, usual.statement
    greys = _is_greying(here if page.when > usual.page.when else there)  # which may happen with no word of it
    sure = here.sure and there.sure and not doubtful and not greys
    where = "earlier" if usual.page.position <= page.position else "later"
    why = (
        f"{page.name(here.subject) or here.subject}'s {here.attribute} is {here.value} here, and {there.value} {where}."
    )
    start = page.passage.text.rfind(here.quote, 0, here.start + len(here.quote))
    evidence = [usual.page.proof(there.quote)]
    severity: Severity = "error" if sure else "warning"
    return Flag(page, Finding("contradiction", page.voice(here.start), here.quote, why, start, evidence, severity))
