"""Claims drawn from the story's text, by rule and by the organizer, for the author to approve."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from storyken.audit.attributes import statements
from storyken.audit.stated.values import agree, is_death
from storyken.errors import InvalidInputError, ModelError
from storyken.knowledge import claims
from storyken.knowledge.people import People
from storyken.library.calling import Caller, UnusableAnswerError
from storyken.library.engine import Engine
from storyken.library.ledgering import writing
from storyken.library.ledgering.results import Proposals, Unread
from storyken.library.ledgering.showing import Moment
from storyken.library.ledgering.validating import matter
from storyken.library.live import LiveStory
from storyken.mind import asking, pages
from storyken.mind.pages import Line
from storyken.mind.prompts import claims as prompt
from storyken.recall import words
from storyken.recall.index import Progress
from storyken.story.events import PASSAGES, Event
from storyken.story.ledger import READER, Claim

_MOST_TOKENS = 3_000  # of story in one request. With more, its few claims would skip too much.


@dataclass(frozen=True)
class _Reading:
    """What is needed of a story, copied so that it is free while the work goes on."""

    events: dict[str, Event]
    lines: list[Line]
    people: People
    names: dict[str, str]
    speakers: dict[str, str]
    narrator: str | None


def propose(
    engine: Engine, story: str, first: str | None, last: str | None, organizer: bool, progress: Progress | None
) -> Proposals:
    with engine.reading(story) as live:
        reading, caller = _reading(live, first, last), engine.caller("organizer", live) if organizer else None
    # Each claim goes with the events that were read for it, and is dropped if any of them has changed since.
    found = [(claim, {claim.first_seen or ""}) for claim in _by_rule(reading)]
    unread: list[Unread] = []
    warnings: list[str] = []
    if caller:
        found += _by_model(caller, reading.lines, unread, warnings, progress)

    with engine.changing(story, "propose claims") as draft:
        now = draft.live.timeline.by_id
        stale = {key for key, event in reading.events.items() if key not in now or now[key].wording != event.wording}
        fresh = [claim for claim, read in found if stale.isdisjoint(read)]
        if len(fresh) < len(found):
            warnings.append("Some passages changed while they were read, so their claims were dropped. Propose again.")
        added = writing.add(draft, list(_Seen(draft.live).new(fresh)))
        draft.save()
        return Proposals(not unread, list(map(Moment(draft.live).claim, added)), unread, warnings)


def _reading(live: LiveStory, first: str | None, last: str | None) -> _Reading:
    timeline, cast = live.timeline, live.cast
    start, stop = timeline.position(first) if first else 0, timeline.end(last)
    if first and stop <= start:
        raise InvalidInputError(f"The event {last!r} comes before {first!r}.")
    lens = live.lenses.lens(cast.viewer(READER), None)
    lines = pages.lines_of(lens.viewpoint, *lens.gate.positions.searchsorted([start, stop]).tolist())
    lines = [line for line in lines if line.view.kind in (*PASSAGES, "scene", "time")]
    events = {line.view.event: timeline.by_id[line.view.event] for line in lines}
    return _Reading(
        events,
        lines,
        cast.people(cast.speakers),
        {person: character.name for person, character in cast.characters.items()},
        {key: cast.identify(event.details.speaker) for key, event in events.items() if event.details.speaker},
        live.options.narrator,
    )


def _by_rule(reading: _Reading) -> Iterator[Claim]:
    for key, event in reading.events.items():
        speaker = reading.speakers.get(key) if event.kind == "line" else None
        for said in statements(event.text, reading.people, speaker, reading.narrator) if event.kind in PASSAGES else ():
            name, death = reading.names.get(said.subject), is_death(said.attribute, said.value)
            if name and (quote := writing.words_of(event, said.quote)):
                typed = {"subject": name, "attribute": said.attribute, "value": said.value}
                text = {"text": f"{name} is dead."} if death else {}
                anchors = {"first_seen": key, "quote": quote, "valid_from": key if death or said.changed else None}
                yield Claim.model_validate({**typed, **text, **anchors, "review": "proposed"})


def _by_model(
    caller: Caller, lines: Sequence[Line], unread: list[Unread], warnings: list[str], progress: Progress | None
) -> list[tuple[Claim, set[str]]]:
    """A failure loses none of the answers before it, which were paid for."""
    sittings = pages.sittings(lines, min(_MOST_TOKENS, asking.room(caller, prompt.build([]))))
    found, dropped = [], 0
    for done, sitting in enumerate(sittings):
        if progress:
            progress(done, len(sittings))
        try:
            proposed, drops = caller.ask(prompt.build(sitting), partial(prompt.read, sitting))
        except UnusableAnswerError as error:
            unread.append(Unread(sitting[0].view.event, sitting[-1].view.event, str(error)))
            continue
        except ModelError as error:
            if not done:
                raise
            unread.append(Unread(sitting[0].view.event, lines[-1].view.event, str(error)))
            break
        read = {line.view.event for line in sitting}
        found += [(claim, read) for claim in proposed]
        dropped += drops
    warnings += (f"The events from {part.first!r} to {part.last!r} were not read. {part.why}" for part in unread)
    if dropped:
        warnings.append(f"{dropped} of the model's claims did not pass the checks. The log of calls says why.")
    return found


class _Seen:
    """What the ledger already says, has been offered, or has turned down."""

    def __init__(self, live: LiveStory) -> None:
        self._cast = live.cast
        self._values: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        self._quoting: defaultdict[str | None, list[Claim]] = defaultdict(list)
        self._texts: set[frozenset[int]] = set()
        for claim in live.cast.setting.claims.values():
            if claim.review == "rejected" or claims.stands(live.timeline, claim):
                self._note(claim)

    def new(self, proposed: Iterable[Claim]) -> Iterator[Claim]:
        for claim in proposed:
            if not self._has(claim):
                self._note(claim)
                yield claim

    def _note(self, claim: Claim) -> None:
        self._texts.add(frozenset(words.read(claim.text)[0]))
        if claim.value:
            self._values[matter(self._cast, claim)].add(claim.value)
        if claim.quote.strip():
            self._quoting[claim.first_seen].append(claim)

    def _has(self, claim: Claim) -> bool:
        about = matter(self._cast, claim)
        if claim.value and any(agree(about[1], claim.value, value) for value in self._values[about]):
            return True
        # The author may have reworded a proposal, and a model rewords its own: the quote still tells.
        same = (o for o in self._quoting[claim.first_seen] if not claim.value or matter(self._cast, o) == about)
        requoted = any(claim.quote in other.quote or other.quote in claim.quote for other in same)
        return requoted or frozenset(words.read(claim.text)[0]) in self._texts
