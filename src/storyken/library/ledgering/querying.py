"""Plain questions about a story, answered from presence, the gate and the ledger."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np

from storyken.errors import NotFoundError
from storyken.knowledge import claims
from storyken.knowledge.sight import NONE
from storyken.library.ledgering.finding import Finder, Statement
from storyken.library.ledgering.results import Irony, MissedPassage, Quiet, SharedScene
from storyken.library.ledgering.showing import Moment
from storyken.library.live import LiveStory
from storyken.library.manuscript import chapter_starts
from storyken.recall.encoder import Encoder
from storyken.story.authoring import is_made_up
from storyken.story.events import NARRATION, SCENE
from storyken.story.ledger import READER, Claim
from storyken.story.names import fold


def scenes(
    live: LiveStory, people: Sequence[str], before: int | str | None, after: int | str | None
) -> list[SharedScene]:
    """A number is a chapter, and a string is an event's id. Neither end is included."""
    timeline, chapters = live.timeline, chapter_starts(live)
    viewers = [live.cast.viewer(live.cast.roster.one(person)) for person in people]
    start = 0 if after is None else _extent(live, chapters, after)[1]
    stop = len(timeline) if before is None else _extent(live, chapters, before)[0]
    codes = live.presence.codes(len(timeline))
    together = [all(v.ids & (c.here | c.asleep) for v in viewers) for c in live.presence.companies.values]
    shared = np.flatnonzero(np.array(together, bool)[codes] & (timeline.kind.values <= NARRATION))
    shared = shared[(start <= shared) & (shared < stop)]
    headings = np.flatnonzero(timeline.kind.values == SCENE)
    numbers, firsts, counts = np.unique(headings.searchsorted(shared), return_index=True, return_counts=True)
    found = []
    for number, first, count in zip(numbers.tolist(), firsts.tolist(), counts.tolist(), strict=True):
        heading = timeline.events[headings[number - 1]] if number else None
        ends = timeline.events[shared[first]].id, timeline.events[shared[first + count - 1]].id
        opened = bisect_right(chapters, shared.item(first), key=lambda chapter: chapter[0])
        chapter = chapters[opened - 1][1] if opened else None
        found.append(SharedScene(heading and heading.id, heading.wording if heading else "", chapter, *ends, count))
    return found


def _extent(live: LiveStory, chapters: Sequence[tuple[int, int, str]], point: int | str) -> tuple[int, int]:
    if isinstance(point, str):
        return live.timeline.position(point), live.timeline.position(point) + 1
    start = next((at for at, number, _ in chapters if number == point), None)
    if start is None:
        known = f"Its chapters go from {chapters[0][1]} to {chapters[-1][1]}" if chapters else "It has no chapters"
        raise NotFoundError(f"The story has no chapter {point}. {known}. An event's id may be given instead.")
    return start, next((at for at, number, _ in chapters if at > start and number != point), len(live.timeline))


def irony(then: Moment, character: str, limit: int) -> Irony:
    gate, reader, timeline = then.gate(then.live.cast.roster.one(character)), then.gate(READER), then.live.timeline
    unheld = [c for c in then.setting.claims.values() if claims.holds(reader, c) and not claims.holds(gate, c)]
    read, theirs = reader.sight.text, gate.sight.text[: reader.end]
    missed = np.flatnonzero((timeline.kind.values[: reader.end] <= NARRATION) & (read != NONE) & (read != theirs))

    def passage(position: int) -> MissedPassage:
        event, texts = timeline.events[position], timeline.texts.values
        perceived = None if theirs[position] == NONE else texts[theirs[position]]
        return MissedPassage(event.id, then.cast.name(event.details.speaker), texts[read[position]], perceived)

    latest = missed[max(0, len(missed) - limit) :].tolist()
    return Irony(gate.viewer.name, list(map(then.claim, unheld)), list(map(passage, latest)), len(missed))


def quiet(then: Moment, encoder: Encoder, least: int) -> list[Quiet]:
    """Those untouched for at least this many passages, the longest quiet first."""
    finder, timeline = Finder(then.live, encoder, READER, then.as_of), then.live.timeline
    passages = finder.gate.positions[timeline.kind.values[finder.gate.positions] <= NARRATION]
    marks: defaultdict[str, list[str]] = defaultdict(list)
    for relation in then.setting.relations.values():
        if relation.kind == "marks":
            marks[relation.source].append(relation.target)
            marks[relation.target].append(relation.source)
    found = []
    for claim, kind, since in _threads(then):
        touches = [
            timeline.position(e) for e in (claim.first_seen, *marks[claim.id]) if e and finder.gate.has_reached(e)
        ]
        touches += (next(finder.keyed(key), -1) for key in claim.keys)
        if not claim.keys:
            touches += Statement(finder, claim.text).touched(passages[-least:])
        last = max(touches, default=-1)
        begun = max(last, timeline.position(since) - 1 if since else -1)
        if (silent := len(passages) - int(passages.searchsorted(begun, "right"))) >= least:
            found.append(
                Quiet(claim.text, kind, claim.id or None, timeline.events[last].id if last >= 0 else None, silent)
            )
    return sorted(found, key=lambda thread: -thread.passages)


def _threads(then: Moment) -> Iterator[tuple[Claim, Literal["setup", "motif"], str | None]]:
    """What is open by now, and the event from which its silence counts."""
    reader = then.gate(READER)
    for claim in then.setting.claims.values():
        is_open = claim.status == "dormant" and claims.is_valid(reader, claim) and reader.has_reached(claim.first_seen)
        if is_open and (claim.kind == "setup" or claim.kind == "motif"):
            yield claim, claim.kind, claim.valid_from
    in_force = (state for state in then.setting.states.values() if then.in_force(state.subject) is state)
    listed = {fold(line): (line, state.valid_from) for state in in_force for line in state.motifs}
    for line, since in listed.values():
        if not then.meant(line) and not is_made_up(line):
            yield Claim(text=line), "motif", since
