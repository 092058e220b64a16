"""Reads events as they are told: who is there, and which parts are private. The answer is stored with each event.

An answer rests on the event's own words and on the few events before it. So a rewind or a fork leaves every
surviving answer right, and an edit is followed only until answers stop changing.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

from storyken.knowledge.cast import Cast
from storyken.knowledge.moment import REACH, Company, Earlier, Moment
from storyken.knowledge.perceiving.private import private_spans
from storyken.knowledge.placing import actions, other_languages, prose, quotes, talk
from storyken.knowledge.presence import Presence
from storyken.knowledge.standing import Standing, company, following, opening
from storyken.story import clock
from storyken.story.columns import Numbering
from storyken.story.events import KINDS, NOTHING_TO_PLACE, PASSAGES, PLACED, TIME, Details, Event
from storyken.story.inferred import AFTER, NOW, Move, Placing, Span
from storyken.story.timeline import Timeline

_READ = KINDS[: TIME + 1]
_PRIVATE = ("thought", "whisper", "ooc")


def retold(
    timeline: Timeline, presence: Presence, cast: Cast, start: int, stop: int, new: Sequence[Event]
) -> Iterator[tuple[int, int, list[Event]]]:
    """The splices that put `new` in place of a stretch: that one, then one for each later answer that changes."""
    if not new and stop == len(timeline):
        yield start, stop, []
        return
    teller = _Teller(timeline, presence, cast, start)
    yield start, stop, [teller.tell(event) for event in new]
    shift, calm = len(new) - (stop - start), 0
    for position in range(stop, len(timeline)):
        old = timeline.events[position]
        event = teller.tell(old)
        if event is not old:
            yield position + shift, position + shift + 1, [event]
        calm = calm + (old.kind in PLACED) if event is old and teller.standing == presence.before(position + 1) else 0
        if calm > REACH:
            return


def told_afresh(cast: Cast, events: Sequence[Event]) -> list[Event]:
    """A whole story read from its start. An event whose answer has not changed is the very same object."""
    timeline = Timeline(Numbering[str]())
    teller = _Teller(timeline, Presence(timeline, cast.identify), cast, 0)
    return [teller.tell(event) for event in events]


def moment_of(
    timeline: Timeline, presence: Presence, cast: Cast, position: int, kind: str, speaker: str | None, text: str
) -> Moment:
    """A passage that is not in the story, as the rules would see it if it were told at this position."""
    teller = _Teller(timeline, presence, cast, position)
    company = teller.standing.after or Company()
    return Moment(kind, speaker, text, company, tuple(teller.past), 0, cast.people(teller.standing.met))


class _Teller:
    def __init__(self, timeline: Timeline, presence: Presence, cast: Cast, start: int) -> None:
        self._cast, self._identify = cast, presence.identify
        self.standing = presence.before(start)
        self.past = deque[Earlier](maxlen=REACH)
        self._batch = self._together = 0
        self._steps: dict[tuple[Standing, str, Details], Standing] = {}
        self._answered: dict[object, Details] = {}
        earlier: list[int] = []
        for position in range(start - 1, -1, -1):
            if len(earlier) == REACH:
                break
            if timeline.events[position].kind in PLACED:
                earlier.append(position)
        for position in reversed(earlier):
            self._remember(timeline.events[position], presence.before(position + 1))

    def tell(self, event: Event) -> Event:
        """The event with its answer: the very same object if that has not changed."""
        if event.kind in _READ:
            old, answer = event.details, self._read(event)
            if answer != (old.placing, old.private, old.seconds):
                if (old, answer) not in self._answered:
                    self._answered[old, answer] = replace(old, placing=answer[0], private=answer[1], seconds=answer[2])
                event = event._replace(details=self._answered[old, answer])
        if event.kind in PLACED:
            step = (self.standing, event.kind, event.details)
            if step not in self._steps:
                self._steps[step] = following(*step, self._identify)
            self.standing = self._steps[step]
            self._remember(event, self.standing)
        return event

    def _remember(self, event: Event, standing: Standing) -> None:
        details = event.details
        actor = details.speaker or next(iter(details.who or ()), None)
        text = event.wording if event.kind in _READ else ""
        if event.kind in PASSAGES:
            text = _blanked(text, details.private)
        given = details.present is not None
        self.past.append(
            Earlier(event.kind, actor and self._identify(actor), text, details.placing, standing.during, given)
        )
        self._together = self._together + 1 if event.batch == self._batch else 1
        self._batch = event.batch

    def _read(self, event: Event) -> tuple[Placing, tuple[Span, ...], int | None]:
        details, before, identify = event.details, self.standing, self._identify
        told = details if details.placing is NOTHING_TO_PLACE else replace(details, placing=NOTHING_TO_PLACE)
        there, crowded = opening(before, event.kind, told, identify)
        met = before.met
        if details.speaker and details.name and (details.speaker, details.name) not in met:
            met = met | {(details.speaker, details.name)}
        together = min(self._together, REACH) if event.batch and event.batch == self._batch else 0
        speaker = details.speaker and identify(details.speaker)
        people = self._cast.people(met)
        moment = Moment(event.kind, speaker, event.text, company(there), tuple(self.past), together, people)

        speech: Sequence[Span] = ()
        private: tuple[Span, ...] = ()
        if details.parts is not None:
            speech = [part for part in details.parts if part.kind in ("speech", "whisper")]
            private = tuple(part for part in details.parts if part.kind in _PRIVATE)
        elif event.kind in PASSAGES:
            speech = quotes.attribute(moment) if event.kind == "narration" else ()
            private = private_spans(moment, speech)
        seconds = None
        if event.kind not in PASSAGES:
            private = tuple(span for span in private_spans(moment._replace(kind="narration"), ()) if span.kind == "ooc")
            wording = event._replace(details=replace(details, private=private)).wording
            if event.kind == "time":
                seconds = clock.read(wording) if details.duration is None else details.duration
            moment = moment._replace(text=wording, seconds=seconds)
        elif private:
            moment = moment._replace(text=_blanked(moment.text, private))
            if speech and details.parts is None:  # a name in a thought must not decide who speaks
                speech = quotes.attribute(moment)

            # To anyone else nothing happened, so it does not bring the speaker in among them, or wake them.
            silent = event._replace(details=replace(details, private=private)).silent
            if silent and speaker and details.present is None and there.get(speaker) != "here" and there:
                stays = Move(speaker, there.get(speaker, "away"), "said nothing aloud", AFTER)
                return Placing((stays,)), private, seconds

        said, done = NOTHING_TO_PLACE, actions.from_actions(moment)
        if done.new_scene and event.kind == "narration":
            moment = moment._replace(company=Company(), together=0)
        if event.kind in PASSAGES:
            said = talk.from_line(moment) if event.kind == "line" else prose.from_narration(moment, speech)
        if event.kind == "narration" and (named := other_languages.named_first(moment, speech)):
            said = said._replace(moves=(*named, *said.moves))
        if event.kind == "narration" and people.narrator:
            done = prose.with_narrator(people.narrator, moment, done)
        if said == done == NOTHING_TO_PLACE:
            return NOTHING_TO_PLACE, private, seconds

        pair = () if crowded else tuple(map(identify, details.pair or ()))
        moves = [move._replace(when=max(move.when, -together)) for move in (*said.moves, *done.moves)]
        placing = Placing(
            tuple(move for move in moves if self._admits(move, event, {speaker, *there}, pair)),
            said.new_scene or done.new_scene,
            said.voices,
            said.joins,
            said.place or done.place,
        )
        return NOTHING_TO_PLACE if placing == NOTHING_TO_PLACE else placing, private, seconds

    def _admits(self, move: Move, event: Event, given: set[str | None], pair: Sequence[str]) -> bool:
        """What the author stated wins over what the words suggest."""
        if event.details.present is not None:
            return move.person in given and (move.when == AFTER or (move.when == NOW and move.to != "away"))
        if move.to in ("away", "asleep") and move.person in pair:
            return move.sure
        if move.to == "away":
            return True
        if move.person in self.standing.sent_off and move.person != self._identify(event.details.speaker or ""):
            return move.sure and event.kind != "line"
        return True


def _blanked(text: str, private: Sequence[Span]) -> str:
    """What is only thought, or said out of character, places nobody."""
    pieces, at = [], 0
    for span in private:
        if span.kind != "whisper":
            pieces += [text[at : span.start], " " * (span.stop - span.start)]
            at = span.stop
    return "".join([*pieces, text[at:]]) if pieces else text
