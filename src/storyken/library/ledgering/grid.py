"""Claims against the reader and the characters: who holds each, how, and since when."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from storyken.knowledge import claims
from storyken.knowledge.gate import Gate
from storyken.knowledge.sight import NONE
from storyken.library.ledgering.sections import Outline, StoryPart, shown
from storyken.library.ledgering.showing import Moment
from storyken.library.results import How
from storyken.library.testimony import how_known
from storyken.story.ledger import READER, WITNESSES, Claim, ClaimKind, Review
from storyken.story.names import fold

_PARTS = 500


@dataclass(slots=True)
class GridCell:
    """Whether one viewer holds one claim. `since` is null for the start, and `where` is its chapter or scene.

    They hold it as a witness, or because it is `given` to them under these names in `held_by`, or both. `forgot` is an
    event that it came by, and that a Forget or a Never Learn keeps from them. That takes away nothing that is given.
    """

    holds: bool
    witnessed: bool = False
    given: list[str] = field(default_factory=list)
    forgot: str | None = None
    since: str | None = None
    where: str | None = None
    how: How | None = None
    told_by: str | None = None


@dataclass(slots=True)
class GridRow:
    """`cells` are in the order of the grid's `people`. It is `valid` if it is so at that moment, whoever holds it.

    It is a `secret` if it is given to nobody at any time, and `by_witnesses` if perceiving `first_seen` gives it.
    """

    id: str
    kind: ClaimKind
    text: str
    status: str
    first_seen: str | None
    quote: str
    valid: bool
    anchored: bool
    secret: bool
    by_witnesses: bool
    reader: GridCell
    cells: list[GridCell]


@dataclass(slots=True)
class Grid:
    """`rows` are a page of the `total` claims that match. The `last` event of one of the `parts` will do as `as_of`."""

    people: list[str]
    rows: list[GridRow]
    total: int
    parts: list[StoryPart]


def grid(then: Moment, people: Sequence[str] | None, review: Review, search: str, page: slice) -> Grid:
    live, outline, words = then.live, Outline(then.live), fold(search).split()
    listed = (claim for claim in then.setting.claims.values() if claim.review == review)
    found = [claim for claim in listed if all(word in fold(claim.text) for word in words)]
    viewers = shown(live, people, 0, len(live.timeline))
    gates, reader = [live.lenses.gate(viewer, then.as_of, hindsight=True) for viewer in viewers], then.gate(READER)

    def row(claim: Claim) -> GridRow:
        first, *cells = (_cell(then, outline, gate, claim) for gate in (reader, *gates))
        written = claim.id, claim.kind, claim.text, claim.status, claim.first_seen, claim.quote
        standing = claims.is_valid(reader, claim), claims.stands(live.timeline, claim)
        return GridRow(*written, *standing, not claim.held_by, _by_witnesses(claim), first, cells)

    parts = outline.parts(0, len(live.timeline), _PARTS)
    return Grid([viewer.name for viewer in viewers], list(map(row, found[page])), len(found), parts)


def _by_witnesses(claim: Claim) -> bool:
    return any(holding.who == WITNESSES for holding in claim.held_by)


def _cell(then: Moment, outline: Outline, gate: Gate, claim: Claim) -> GridCell:
    timeline, holdings = gate.timeline, claims.holdings(gate, claim)
    sources = [holding.since or claim.first_seen for holding in holdings]
    sources += [claim.first_seen] * _by_witnesses(claim)
    forgot = next((event for event in sources if event and claims.is_barred(gate, event)), None)
    if not claims.holds(gate, claim):
        return GridCell(False, forgot=forgot)
    since, witnessed = claims.since(gate, claim), claims.witnessed(gate, claim)
    cell = GridCell(True, witnessed, list(dict.fromkeys(then.name(h.who) for h in holdings)), forgot, since)
    if since is None:
        cell.how = "background"
        return cell
    position, cell.how = timeline.position(since), "learned"
    view = gate.sight.text.item(position)
    if view != NONE and ((witnessed and since == claim.first_seen) or timeline.events[position].kind == "disclose"):
        knower = how_known(gate, [(position, claim.quote or timeline.texts.values[view])])
        cell.how, cell.told_by, cell.since = knower.how, knower.told_by, knower.since
    cell.where = outline.title(timeline.position(cell.since or since))
    return cell
