"""Has the auditor's model judge each speaker of a draft against their own context."""

from collections.abc import Iterator, Sequence

from storyken import limits
from storyken.audit.case import Voiced
from storyken.audit.findings import Finding
from storyken.audit.judging import Hearing
from storyken.errors import ModelError
from storyken.library import reading
from storyken.library.engine import Engine
from storyken.mind import asking, pages
from storyken.mind.prompts import judgement
from storyken.recall.compose import Request

_TURNS, _MOMENTS, _MOST_BUDGET = 4, 20, 6_000


def judged(
    engine: Engine, story: str, voiced: Sequence[Voiced], as_of: str | None, replacing: str | None
) -> tuple[list[Finding], list[str]]:
    """The findings, and why the judging failed if it did. It is one request for each speaker of an ordinary draft."""
    speakers: dict[frozenset[str], list[Voiced]] = {}
    for stretch in voiced:
        speakers.setdefault(stretch.viewer.ids, []).append(stretch)
    findings: list[Finding] = []
    try:
        for theirs in speakers.values():
            viewer = theirs[0].viewer
            with engine.reading(story) as live:
                caller = engine.caller("auditor", live, viewer.name)
            room = asking.room(caller, judgement.build(viewer.name, (), ()))
            who = viewer.character.id if viewer.character else "@narrator"
            for part in _parts(theirs, room // 3):
                said = " ".join(stretch.text for stretch in part)
                budget = max(limits.LEAST_BUDGET, min(_MOST_BUDGET, room - asking.size(said)))
                request = Request(said, None, budget, _TURNS, _MOMENTS)
                context = reading.context(
                    engine, story, who, request, who if viewer.character else None, as_of, replacing
                )
                findings += Hearing(part, [item for s in context.sections for item in s.items]).findings(caller)
    except ModelError as error:
        return findings, [f"The model's checks failed, so the draft is not passed. {error}"]
    return findings, []


def _parts(voiced: Sequence[Voiced], room: int) -> Iterator[list[Voiced]]:
    part: list[Voiced] = []
    spent = 0
    for stretch in voiced:
        start = stretch.start
        for piece in pages.pieces(stretch.text, room):
            if part and spent + asking.size(piece) > room:
                yield part
                part, spent = [], 0
            part.append(stretch._replace(start=start, text=piece))
            start, spent = start + len(piece), spent + asking.size(piece)
    yield part
