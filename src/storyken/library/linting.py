"""`lint`: a whole story against itself, its ledger and its year."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from os import PathLike
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Literal, cast

from storyken.audit.findings import Finding, Proof, Severity
from storyken.errors import InvalidInputError
from storyken.knowledge import claims
from storyken.knowledge.cast import Viewer
from storyken.library import library
from storyken.library.engine import Engine
from storyken.library.live import LiveStory, collector_paused
from storyken.library.story import Story
from storyken.recall.encoder import KEYWORDS, Encoder
from storyken.recall.index import Progress
from storyken.story.fields import checked
from storyken.story.ledger import Claim
from storyken.story.world import Options

if TYPE_CHECKING:
    from storyken.audit.book.pages import Flag, Page

LintType = Literal["contradiction", "leak", "anachronism", "ledger", "voice"]
_STEPS = 4


@dataclass(slots=True)
class LintEvidence:
    """Words that bear a finding out. A claim is placed where it is first seen, or where it comes to hold."""

    kind: str
    id: str | None
    text: str
    file: str | None
    line: int | None


@dataclass(slots=True)
class LintFinding:
    """`line` is where the event's paragraph starts in `file`. Both are null for an event that came from no file.

    `event` is null for a fault of the ledger that shows in no passage.
    """

    type: LintType
    severity: Severity
    character: str | None
    quote: str
    why: str
    event: str | None
    file: str | None
    line: int | None
    chapter: int | None
    evidence: list[LintEvidence]


@dataclass(slots=True)
class Lint:
    """Findings are in the order of telling, and `ok` means that none is an error. It is for the author alone."""

    ok: bool
    findings: list[LintFinding]
    passages: int
    warnings: list[str]


def lint(engine: Engine, story: str, progress: Progress | None) -> Lint:
    def work(encoder: Encoder, warnings: list[str]) -> Lint:
        with collector_paused():
            return _lint(live, encoder, progress or (lambda *_: None), warnings)

    live = engine.snapshot(story)
    has_ledger = bool(live.cast.setting.claims or live.cast.setting.states)
    # Only the ledger is searched by meaning, so without one no embedder is loaded.
    return engine.encoders.run(work) if has_ledger else work(KEYWORDS, [])


def lint_file(
    path: str | PathLike[str], *, year: int | None = None, narrator: str | None = None, progress: Progress | None = None
) -> Lint:
    """Lint anything that can be imported, in a library of its own that is then removed."""
    with _apart(year) as own:
        imported = own.import_file(path, narrator=narrator)
        if imported.story is None:
            raise InvalidInputError(f"{path} holds a world, and no story to lint.")
        result = _in_year(own.story_by_id(imported.story), year, progress)
    result.warnings[:0] = imported.warnings
    return result


def lint_as(
    story: Story, *, year: int | None = None, narrator: str | None = None, progress: Progress | None = None
) -> Lint:
    """Lint a story as if it had this year or narrator. That is done on a copy, so the story is not changed."""
    if year is None and narrator is None:
        return story.lint(progress)
    with _apart(year) as own:
        copy = own.story_by_id(own.import_data(story.export()).story or "")
        if narrator is not None:
            copy.manuscript.reread(narrator)
        return _in_year(copy, year, progress)


@contextmanager
def _apart(year: int | None) -> Iterator[library.Library]:
    checked(Options, {"year": year}, "lint")  # before the wait for an import
    with (
        TemporaryDirectory(prefix="storyken-") as folder,
        # The database is named too, or else the user's setting for it would hold.
        library.open(folder, database_url=f"sqlite:///{folder}/lint.db", embedder="none", background=False) as own,
    ):
        yield own


def _in_year(story: Story, year: int | None, progress: Progress | None) -> Lint:
    if year is not None:
        story.update(year=year)
    return story.lint(progress)


def _lint(live: LiveStory, encoder: Encoder, progress: Progress, warnings: list[str]) -> Lint:
    # The rules that read text are slow to import.
    from storyken.audit.book import ledger, linting, pages
    from storyken.library.ledger import problems
    from storyken.library.voices import drift

    author, placing = live.lenses.gate(live.cast.viewer("@author"), None), _Placing(live)
    book = pages.pages(author)
    progress(1, _STEPS)
    flags = [*ledger.against_the_ledger(author, book, partial(_holds, live)), *_unheld(live, encoder, book)]
    progress(2, _STEPS)
    flags += linting.against_itself(author, book, lambda viewer: live.lenses.gate(viewer, None))
    progress(3, _STEPS)
    found = [
        placing.finding(f.type, f.severity, f.character, f.quote, f.why, page.event.id, f.evidence)
        for page, f in _distinct(flags)
    ]
    found += (
        placing.finding("ledger", p.severity, None, p.quote, p.why, p.event, p.evidence)
        for p in problems(live, encoder)
    )
    found += (
        placing.finding("voice", "warning", d.character, d.quote, d.why, d.event, []) for d in drift(live) if d.alarm
    )
    found.sort(key=lambda finding: placing.positions.get(finding.event, len(placing.positions)))
    progress(_STEPS, _STEPS)
    return Lint(all(finding.severity != "error" for finding in found), found, len(book), warnings)


def _holds(live: LiveStory, page: "Page", viewer: Viewer, claim: Claim) -> bool:
    """It makes a gate, so it is asked only where something has been found."""
    return claims.holds(live.lenses.gate(viewer, page.event.id, hindsight=True), claim)


def _unheld(live: LiveStory, encoder: Encoder, book: Sequence["Page"]) -> Iterator["Flag"]:
    """Claims that a character tells before they hold them. The ledger's validation has those that nobody holds."""
    from storyken.audit.book.pages import Flag
    from storyken.library.ledgering.finding import Finder, Statement

    held = [c for c in live.cast.setting.claims.values() if c.review == "approved" and c.held_by and c.kind != "motif"]
    if not held:
        return
    finder, by_position = Finder(live, encoder, "@author"), {page.position: page for page in book}
    for claim in held:
        statement = Statement(finder, claim.text)
        for page in filter(None, (by_position.get(position) for position, _ in statement.told())):
            for said in page.passage.speech if page.event.id != claim.first_seen else ():
                if said.by is None or said.by not in live.cast.characters:
                    continue
                viewer, text = live.cast.viewer(said.by), page.passage.text[said.start : said.stop]
                if (telling := statement.told_in(text, said.by)) and not _holds(live, page, viewer, claim):
                    why = f"{viewer.name} tells this, and does not hold the claim by then."
                    start, proof = said.start + max(0, text.find(telling.words)), Proof("claim", claim.id, claim.text)
                    severity: Severity = "error" if telling.sure and page.passage.plainly_by(said) else "warning"
                    yield Flag(page, Finding("leak", viewer.name, telling.words, why, start, [proof], severity))


def _distinct(flags: Sequence["Flag"]) -> Iterator["Flag"]:
    """A sentence knows too much only once, however many checks say so."""
    seen = set()
    for flag in sorted(flags, key=lambda flag: flag.finding.severity != "error"):
        page, finding = flag
        key = (
            page,
            page.passage.sentence(finding.start + len(finding.quote) // 2),
            finding.type == "leak" or finding.why,
        )
        if key not in seen:
            seen.add(key)
            yield flag


class _Placing:
    def __init__(self, live: LiveStory) -> None:
        from storyken.library.manuscript import whereabouts

        self._places, self._claims = whereabouts(live), live.cast.setting.claims
        self.positions: dict[str | None, int] = {event.id: at for at, event in enumerate(live.timeline.events)}

    def finding(
        self,
        kind: str,
        severity: Severity,
        character: str | None,
        quote: str,
        why: str,
        event: str | None,
        evidence: Sequence[Proof],
    ) -> LintFinding:
        chapter = self._places[self.positions[event]].chapter if event in self.positions else None
        shown = [LintEvidence(p.kind, p.id, p.text, *self._location(self._event_of(p))) for p in evidence]
        return LintFinding(
            cast(LintType, kind), severity, character, quote, why, event, *self._location(event), chapter, shown
        )

    def _event_of(self, proof: Proof) -> str | None:
        claim = self._claims.get(proof.id or "") if proof.kind == "claim" else None
        return claim.first_seen or claim.valid_from if claim else proof.id if proof.kind == "event" else None

    def _location(self, event: str | None) -> tuple[str | None, int | None]:
        location = self._places[self.positions[event]].location if event in self.positions else None
        return location or (None, None)
