"""All the checks of a whole story that read its text."""

from collections.abc import Callable, Iterator, Sequence

from storyken.audit.attributes import read_statements
from storyken.audit.book.changes import Sighting, changes
from storyken.audit.book.deaths import deaths
from storyken.audit.book.hearing import Hearing
from storyken.audit.book.names import early_names
from storyken.audit.book.pages import Flag, Page
from storyken.audit.book.restating import Restating
from storyken.audit.canon import canon_of
from storyken.audit.stated.values import STATUS
from storyken.knowledge.cast import Viewer
from storyken.knowledge.gate import Gate


def against_itself(author: Gate, pages: Sequence[Page], gate: Callable[[Viewer], Gate]) -> Iterator[Flag]:
    """What the ledger has typed is left to it, and what it holds open raises no alarm."""
    canon = canon_of(author.cast)
    sightings = [
        Sighting(page, said)
        for page in pages
        for said in read_statements(page.passage)
        if (said.subject not in canon.deaths if said.attribute == STATUS else said[:2] not in canon.typed)
    ]
    for flag in (*changes(sightings), *deaths(pages, sightings)):
        if canon.held_open.isdisjoint((flag.page.event.id, *(proof.id for proof in flag.finding.evidence))):
            yield flag
    hearing = Hearing(pages, author, gate)
    yield from early_names(pages, hearing)
    yield from Restating(pages, hearing).flags()
