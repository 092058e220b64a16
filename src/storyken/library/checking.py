"""`check`: a draft against what each of its speakers knows, and against the ledger."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from storyken.audit import fixing
from storyken.audit.case import Case
from storyken.audit.findings import Finding
from storyken.errors import InvalidInputError
from storyken.knowledge.cast import Viewer
from storyken.knowledge.gate import Gate
from storyken.library.engine import Engine
from storyken.library.lenses import Lens
from storyken.library.live import LiveStory, collector_paused
from storyken.recall.corpus import Corpus
from storyken.recall.encoder import Encoder

Outcome = Literal["ran", "skipped", "failed"]
Check = Callable[[Case], Iterable[Finding]]
_ROUNDS = 4


@cache
def _checks() -> Mapping[str, Check]:
    """Those that need no model. They are slow to import, and most programs check nothing."""
    from storyken.audit.anachronisms import anachronisms
    from storyken.audit.continuity import contradictions
    from storyken.audit.invented import invented_past
    from storyken.audit.leaks import leaks

    return {"leaks": leaks, "ledger": contradictions, "anachronisms": anachronisms, "invented_past": invented_past}


@dataclass(slots=True)
class Audit:
    """`ok` means that no error was found and no check failed. `checks` says what became of each.

    `fixed` is the draft itself if it has no error, and otherwise the draft less its errors, checked again. It is null
    if nothing is left. All of it but `fixed` is for the author alone.
    """

    ok: bool
    findings: list[Finding]
    fixed: str | None
    checks: dict[str, Outcome]
    warnings: list[str]


class Point(NamedTuple):
    """Where a draft stands: after an event, in the place of one, or at the end."""

    as_of: str | None = None
    replacing: str | None = None


def case_of(live: LiveStory, encoder: Encoder, character: str | None, draft: str, point: Point) -> Case:
    """With no character, or the narrator, the draft is narration."""
    from storyken.audit.voices import voiced  # rules that read text are slow to import

    lenses, cast = live.lenses, live.cast_as_of(point.as_of)
    viewer, author = cast.viewer(character or "@narrator"), cast.viewer("@author")
    if viewer.role == "author":
        raise InvalidInputError("The author knows everything. Check the draft as a character's, or as narration.")

    def lens(viewer: Viewer) -> Lens:
        return lenses.lens(viewer, *point, hindsight=True)

    def whole() -> tuple[Gate, Corpus]:
        return lenses.lens(author, None).gate, lenses.corpus(lenses.lens(author, None), encoder)

    return Case(
        draft=draft,
        voiced=voiced(lens(author).gate, draft, viewer if viewer.character else None),
        encoder=encoder,
        gate=lambda viewer: lens(viewer).gate,
        corpus=lambda viewer: lenses.corpus(lens(viewer), encoder),
        entries=lambda viewer: lenses.all_entries(lens(viewer), encoder),
        author=author,
        whole=whole,
        event=point.replacing,
    )


def by_rule(case: Case) -> list[Finding]:
    return sorted(
        (finding for check in _checks().values() for finding in check(case)), key=lambda finding: finding.start
    )


def check(engine: Engine, story: str, character: str | None, draft: str, point: Point) -> Audit:
    def work(encoder: Encoder, warnings: list[str]) -> Audit:
        with engine.reading(story) as live, collector_paused():
            findings = left = by_rule(case_of(live, encoder, character, draft, point))
            fixed = draft
            for _ in range(_ROUNDS):
                if not _errors(left) or not (fixed := fixing.mended(fixed, _errors(left))):
                    break
                left = by_rule(case_of(live, encoder, character, fixed, point))
        checks: dict[str, Outcome] = dict.fromkeys(_checks(), "ran")
        return Audit(not _errors(findings), findings, None if _errors(left) else fixed, checks, warnings)

    return engine.encoders.run(work)


def _errors(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity == "error"]
