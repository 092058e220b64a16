"""What the scene so far shows, for the rules that read a line."""

from functools import cached_property
from typing import NamedTuple

from storyken.knowledge.moment import Earlier, Moment
from storyken.knowledge.placing.saying import Said, holds, said
from storyken.story.inferred import AFTER, Move

SAID_GOODBYE, HUNG_UP, WENT_TO_SLEEP = "said they were going", "hung up", "went to sleep"
SEEN_OFF, SENT_AWAY, LINGERED = "was told goodbye", "was sent away", "stayed for the replies"
LEFT, WENT, LEFT_BEHIND = "left", "went elsewhere", "was left behind"
ROUND = 6  # events in which each of a group has had a turn
_PARTINGS = frozenset([SAID_GOODBYE, HUNG_UP, WENT_TO_SLEEP, SEEN_OFF, SENT_AWAY, LINGERED])
_LONGEST_PARTING = 4  # how many events ago someone may have taken their leave and still be at the door
_LONGEST_DIRECTION = 300


class Leaver(NamedTuple):
    """Someone who took their leave in words a moment ago."""

    move: Move
    missed: int  # how many events have passed without them
    by_phone: bool


class Recent:
    """Each answer is worked out only if a rule asks for it."""

    def __init__(self, moment: Moment) -> None:
        self.moment = moment
        company = moment.company
        self.around = company.here | company.hearing

    def said(self, event: Earlier) -> Said:
        return said(event.text, self.moment.people)

    @cached_property
    def scene(self) -> list[Earlier]:
        """The events since the last break, the latest first."""
        events = []
        for event in reversed(self.moment.past):
            if event.kind == "scene":
                break
            events.append(event)
            if event.placing.new_scene:
                break
        return events

    @cached_property
    def leavers(self) -> dict[str, Leaver]:
        """Those whom nothing but words has taken out of the scene, with only talk since."""
        found: dict[str, Leaver] = {}
        settled = set(self.around)
        past = self.moment.past
        for missed in range(min(len(past), _LONGEST_PARTING)):
            event = past[-1 - missed]
            if event.kind != "line":
                break
            for move in reversed(event.placing.moves):
                if move.person not in settled and move.when == AFTER and move.why in _PARTINGS:
                    by_phone = move.person in event.during.hearing
                    found[move.person] = Leaver(move, missed, by_phone)
                settled.add(move.person)
            if event.placing.new_scene or event.given:
                break
        return found

    @cached_property
    def staged(self) -> bool:
        """Whether this is a script, whose directions say who comes and goes."""
        return any(
            event.kind == "narration" and len(event.text) < _LONGEST_DIRECTION and holds(event.text, "direction")
            for event in reversed(self.moment.past)
        )

    @cached_property
    def narrated(self) -> bool:
        """Whether a narrator has lately been telling when people leave."""
        exits = [
            event
            for event in self.moment.past
            if event.kind == "narration" and any(move.to == "away" and move.sure for move in event.placing.moves)
        ]
        return len(exits) > 1

    def was_in_scene(self, person: str) -> bool:
        return any(
            person in event.during.here
            or person in event.during.hearing
            or person in event.during.asleep
            or (event.kind == "leave" and event.speaker == person)
            or any(move.person == person for move in event.placing.moves)
            for event in self.scene
        )

    @property
    def last_speaker(self) -> str | None:
        """Who said the line before this one, unless it was the same speaker."""
        last = self.moment.past[-1] if self.moment.past else None
        return last.speaker if last and last.kind == "line" and last.speaker != self.moment.speaker else None
