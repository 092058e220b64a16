"""Someone who speaks or acts after the story has told of their death."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from storyken.audit.attributes import survivors
from storyken.audit.book.changes import Sighting
from storyken.audit.book.pages import Flag, Page
from storyken.audit.continuity import risen
from storyken.audit.stated import cues
from storyken.audit.stated.doings import Doing, doings
from storyken.audit.stated.values import STATUS

_LIVES_ON = 8  # with more appearances than this, the death is what is in doubt, and it is reported once
_RUMOURED = 2  # appearances that outweigh each passage in which a death is only reported or hinted at
_ATTESTED = 3  # such passages, for a death to be beyond doubt
_WEIGHED = 4  # of the first such passages, and of the latest


def deaths(pages: Sequence[Page], sightings: Sequence[Sighting]) -> Iterator[Flag]:
    told: defaultdict[Page, list[Sighting]] = defaultdict(list)
    for sighting in sightings:
        if sighting.statement.attribute == STATUS:
            told[sighting.page].append(sighting)
    dead: dict[str, list[Sighting]] = {}
    after: defaultdict[str, list[tuple[Page, Doing, list[Sighting], int]]] = defaultdict(list)
    speeches = Counter[str | None]()  # pages in which someone who is said to be dead seems to speak
    for page in pages:
        speeches.update({span.by for span in page.passage.speech} & dead.keys())
        if dead and not page.passage.vocabulary.isdisjoint(("alive", "dead", "survived", "faked", "life", "risen")):
            for person in survivors(page.passage) & dead.keys():
                # Whoever is found alive was alive a moment before, too.
                after[person] = [seen for seen in after[person] if seen[0].scene != page.scene]
                del dead[person], speeches[person]
        dying = {sighting.statement.subject for sighting in told.get(page, ()) if sighting.statement.sure}
        for doing in doings(page.passage, dead.keys()) if dead else ():
            if doing.person not in dying or any(each.statement.sure for each in dead[doing.person]):
                after[doing.person].append((page, doing, dead[doing.person], len(dead[doing.person])))
        for sighting in told.get(page, ()):
            dead.setdefault(sighting.statement.subject, []).append(sighting)
    for person, seen in after.items():
        yield from _flags(seen, max(len(seen), speeches[person]))


def _flags(seen: Sequence[tuple[Page, Doing, list[Sighting], int]], appearances: int) -> Iterator[Flag]:
    reported: Sighting | None = None
    for at, (page, doing, grounds, count) in enumerate(seen):
        known = [*grounds[: min(count, _WEIGHED)], *grounds[max(_WEIGHED, count - _WEIGHED) : count]]
        death = max(known, key=lambda each: (each.statement.sure, not each.statement.spoken))
        narrated, tellings = death.statement.sure and not death.statement.spoken, len({each.page for each in known})
        # "The late Mr Vale", while Mr Vale goes on living, is his father.
        word = death.page.passage.masked[death.statement.start : death.statement.stop]
        narrated &= appearances <= _LIVES_ON or word not in cues.words("mourning")
        if death is reported or (not narrated and appearances > _RUMOURED * len(grounds)):
            continue
        finding = risen(page.passage, doing, page.voice(doing.start), [death.page.proof(death.statement.quote)])
        if len(seen) - at > _LIVES_ON and narrated:
            reported = death
            finding.why += f" So it is in {len(seen) - at - 1} later passages, which are not listed."
        if not narrated and tellings + death.statement.sure < _ATTESTED:
            finding.severity = "warning"
        yield Flag(page, finding)
