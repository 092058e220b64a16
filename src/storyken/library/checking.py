"""`check`: a draft against what each of its speakers knows, and against the ledger."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from storyken.audit import fixing
from storyken.audit.case import Case, Voiced
from storyken.audit.findings import Finding, errors_in
from storyken.errors import InvalidInputError
from storyken.knowledge.cast import Viewer
from storyken.library.awaiting import looking
from storyken.library.engine import Engine
from storyken.library.lenses import Lens
from storyken.library.live import LiveStory, collector_paused
from storyken.recall.encoder import Encoder

Outcome = Literal["ran", "skipped", "failed"]
Check = Callable[[Case], Iterable[Finding]]
_ROUNDS = 4
_BY_MODEL = ("memories", "unsupported")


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

    `fixed` is the draft itself if it has no error, and otherwise the draft less its errors, checked again. It is empty
    if nothing is left. All of it but `fixed` is for the author alone.
    """

    ok: bool
    findings: list[Finding]
    fixed: str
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

    return Case(
        draft=draft,
        voiced=voiced(lens(author).gate, draft, viewer if viewer.character else None),
        encoder=encoder,
        gate=lambda viewer: lens(viewer).gate,
        corpus=lambda viewer: lenses.corpus(lens(viewer), encoder),
        author=author,
        event=point.replacing,
    )


def by_rule(case: Case) -> list[Finding]:
    return sorted(
        (finding for check in _checks().values() for finding in check(case)), key=lambda finding: finding.start
    )


def check(
    engine: Engine, story: str, character: str | None, draft: str, point: Point, judge: bool | None = None
) -> Audit:
    """Unless `judge` says otherwise, the auditor's model is asked if there is one and the effort is not off."""

    def found(text: str) -> tuple[list[Finding], Sequence[Voiced], list[str], bool]:
        def work(encoder: Encoder, warnings: list[str]) -> tuple[list[Finding], Sequence[Voiced], list[str], bool]:
            with looking(engine, story, character or "@narrator", *point) as (live, _, notes), collector_paused():
                case = case_of(live, encoder, character, text, point)
                return by_rule(case), case.voiced, [*warnings, *notes], engine.effort(live) != "off"

        return engine.encoders.run(work)

    findings, voiced, warnings, effort = found(draft)
    checks: dict[str, Outcome] = dict.fromkeys(_checks(), "ran")
    outcome: Outcome = "skipped"
    if judge or (judge is None and effort and engine.roles.has("auditor")):
        from storyken.audit.judging import joined
        from storyken.library.hearings import judged

        theirs, problems = judged(engine, story, voiced, *point)
        findings, warnings, outcome = joined(findings, theirs), [*warnings, *problems], "failed" if problems else "ran"
    checks |= dict.fromkeys(_BY_MODEL, outcome)

    fixed, errors = draft, errors_in(findings)
    for _ in range(_ROUNDS):
        if not errors or not (fixed := fixing.mended(fixed, errors)):
            break
        errors = errors_in(found(fixed)[0], excused={f.quote for f in findings if f.deliberate})
    ok = not errors_in(findings) and outcome != "failed"
    return Audit(ok, findings, "" if errors else fixed, checks, warnings)
