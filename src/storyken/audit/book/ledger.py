"""Each page against the ledger and the story's year, as `check` holds a draft."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from storyken.audit.anachronisms import before_its_time, before_valid, in_setting, mentioned
from storyken.audit.book.pages import Flag, Page
from storyken.audit.continuity import against_ledger
from storyken.audit.spot import Spot
from storyken.knowledge.cast import Viewer
from storyken.knowledge.gate import Gate
from storyken.knowledge.perceiving.cues import plain
from storyken.story.ledger import Claim

Holds = Callable[[Page, Viewer, Claim], bool]

_HABITUAL = 3  # pages. A word that a book keeps using may be meant.


def against_the_ledger(gate: Gate, pages: Sequence[Page], holds: Holds) -> Iterator[Flag]:
    cast, events = gate.cast, gate.timeline.events
    times = dict(
        zip((e.id for e in events), range(len(events)) if gate.order is None else gate.order.tolist(), strict=True)
    )

    @cache
    def holding() -> defaultdict[str, list[Page]]:
        found: defaultdict[str, list[Page]] = defaultdict(list)
        for page in pages:
            for word in {word.removesuffix("s") for word in page.passage.vocabulary}:
                found[word].append(page)
        return found

    @cache
    def uses(phrase: str) -> list[int]:
        """When each of the pages that have it happens."""
        likely = min((holding()[word.removesuffix("s")] for word in plain(phrase).split()), key=len, default=pages)
        return [page.when for page in likely if mentioned(phrase, [page.passage.text])]

    def has(page: Page, phrase: str) -> bool:
        return bisect_left(uses(phrase), page.when) > 0

    def happened(page: Page, event: str | None) -> bool:
        return event is None or times.get(event, len(times)) <= page.when

    is_lore = cache(partial(in_setting, cast.setting))

    def is_usual(page: Page, word: str) -> bool:
        return is_lore(word) or has(page, word)

    for page in pages:
        spot = Spot(page.passage, cast, page.event.id, page.heading, partial(happened, page), partial(holds, page))
        if spot.canon.claims and page.event.id not in spot.canon.held_open:
            for finding in (*against_ledger(spot), *before_valid(spot, partial(has, page))):
                yield Flag(page, finding)
        if (year := page.year if cast.options.year is None else cast.options.year) is not None:
            for finding in before_its_time(spot, year, partial(is_usual, page)):
                if (count := len(uses(finding.quote))) >= _HABITUAL:
                    finding.severity, finding.why = "warning", f"{finding.why} It is in {count} passages."
                yield Flag(page, finding)
