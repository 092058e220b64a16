"""What the deeds of a passage, taken in order, do to the company."""

from storyken.knowledge.moment import Moment
from storyken.knowledge.perceiving.cues import plain
from storyken.knowledge.placing.acting import scenes
from storyken.knowledge.placing.acting.deeds import Deed
from storyken.knowledge.placing.acting.lexicon import pattern, words
from storyken.knowledge.placing.acting.passage import Passage
from storyken.knowledge.placing.acting.subjects import Actors, by_name
from storyken.knowledge.placing.recent import LEFT, ROUND, SEEN_OFF, SENT_AWAY, WENT
from storyken.knowledge.placing.referents import this_scene
from storyken.knowledge.placing.saying import holds, said
from storyken.knowledge.standing import senses
from storyken.story.inferred import AFTER, NOW, Move, Placing, Sense

ON_THE_LINE, _LISTENS = "is on the line", "listens in"
_GOING = frozenset(["go", "leave", "lead", "leave alone", "follow", "gone"])
_MOVING = frozenset(["go", "leave", "follow", "trail", "reach", "cross", "shut out"])


class Outcome:
    def __init__(self, moment: Moment, passage: Passage, actors: Actors) -> None:
        self._moment, self._passage, self._actors = moment, passage, actors
        self._there = senses(moment.company)
        # Someone whom only words have seen off is still at the door when they act.
        self._at_the_door = {
            move.person
            for last in moment.past[-1:]
            for move in last.placing.moves
            if move.person == moment.speaker and move.why in (SENT_AWAY, SEEN_OFF) and move.person in last.during.here
        }
        self._there.update(dict.fromkeys(self._at_the_door, "here"))
        self._moves: list[Move] = []
        self._new_scene = False
        self._going: dict[str, Deed] = {}  # exits wait until it is known whether the story goes along
        self._story_follows = False

    def begin_scene(self, moves: list[Move]) -> None:
        self._new_scene, self._moves = True, moves
        self._there = {move.person: move.to for move in moves if move.to != "away"}

    def placing(self) -> Placing:
        self._settle_exits()
        return Placing(tuple(self._moves), self._new_scene)

    def move(self, person: str, to: Sense, why: str, when: int = NOW, sure: bool = True) -> None:
        self._moves.append(Move(person, to, why, when, sure))
        self._there[person] = to
        self._going.pop(person, None)

    def apply(self, deed: Deed) -> None:
        kind = deed.kind
        if kind in ("enter", "reach", "go") and self._goes_back(deed):
            return
        if self._keeps_up(deed):
            return
        if kind in ("only", "apart"):
            self._set_apart(deed)
        elif kind == "cross":
            self._cross(deed)
        elif kind == "enter":
            self._enter(deed)
        elif kind == "reach":
            self._reach(deed)
        elif kind == "trail" or (kind == "follow" and not all(map(self._is_here, deed.whom or [""]))):
            self._follow(deed)
        elif kind == "go":
            self._go(deed)
        elif kind in _GOING:
            self._leave(deed, deed.who if kind == "leave alone" else deed.who + deed.whom)
        elif kind == "send":
            self._leave(deed, deed.whom)
        elif kind == "shut out":
            self._shut_out(deed)
        elif kind in ("listen", "ring", "call", "remote", "hang up"):
            self._hear(deed)
        else:
            self._sleep_or_wake(deed)

    def _is_here(self, person: str) -> bool:
        return self._there.get(person, "here" if person == self._moment.speaker else "away") == "here"

    def _is_settled(self, person: str) -> bool:
        """Whether someone has already taken part in this scene, and is not just assumed to be in it."""
        if self._new_scene or person not in self._moment.company.here | self._at_the_door:
            return False
        return any(
            person in (event.speaker, *event.placing.voices, *(move.person for move in event.placing.moves))
            for event in this_scene(self._moment)
        )

    def _keeps_up(self, deed: Deed) -> bool:
        """Whether the speaker only tells their own part in a move that their company has just made."""
        who = deed.whom if deed.kind == "shut out" else deed.who
        if deed.kind not in _MOVING or who != self._actors.speaker or self._new_scene:
            return False
        for event in reversed(self._moment.past[-ROUND:]):
            if event.speaker in who:
                break
            if event.placing.new_scene:
                if not event.during.here.issuperset([*deed.who, *deed.whom]) or len(event.during.here) < 2:
                    break
                same = pattern("same_way").search(deed.cue) or deed.cue.rpartition(" ")[2] in plain(event.text).split()
                return deed.kind in ("follow", "trail", "shut out") or bool(
                    same and not pattern("in_a_huff").match(deed.cue)
                )
        return False

    def _set_apart(self, deed: Deed) -> None:
        if len(deed.who) > 1 and set(deed.who) != {p for p in self._there if self._is_here(p)}:
            self._going.clear()
            self.begin_scene(scenes.moved(self._moment, deed.who, "they are by themselves"))

    def _cross(self, deed: Deed) -> None:
        """A door is the way in for one who was away or has only now come, and the way out for anyone else."""
        if deed.who and all(map(self._is_settled, deed.who)) and self._just_moved().isdisjoint(deed.who):
            self._leave(deed._replace(kind="leave", sure=False), deed.who + deed.whom)
        else:
            self._enter(deed)

    def _just_moved(self) -> set[str]:
        return {move.person for event in self._moment.past[-2:] for move in event.placing.moves}

    def _goes_back(self, deed: Deed) -> bool:
        """Bring someone whom the story followed out back to those they left, if that is what this is."""
        if not deed.who or not pattern("returning").search(deed.cue) or self._going or self._new_scene:
            return False
        waiting = scenes.left_behind(self._moment) if self._moment.company.here.issuperset(deed.who) else []
        if waiting:
            self.begin_scene(scenes.moved(self._moment, [*deed.who, *deed.whom, *waiting], "together again"))
        return bool(waiting)

    def _enter(self, deed: Deed) -> None:
        # Whoever comes in after the words were said did not hear them.
        late = self._passage.sentences[deed.line].after_speech
        for person in deed.who + deed.whom:
            self._going.pop(person, None)
            if self._there.get(person) != "here":
                self.move(person, "here", "came in", AFTER if late and person != self._moment.speaker else NOW)

    def _reach(self, deed: Deed) -> None:
        """Walking into the kitchen is an entrance for one who was away, and an exit for one who was here."""
        if not deed.who or not all(map(self._is_settled, deed.who)):
            self._enter(deed)
        elif pattern("indoors").search(deed.cue) or self._is_the_company(deed.who):
            self._go(deed)

    def _is_the_company(self, people: tuple[str, ...]) -> bool:
        return len(people) > 1 and self._moment.people.player in people and self._moment.company.here == set(people)

    def _is_set_in(self, deed: Deed) -> bool:
        place = deed.cue.rpartition(" ")[2]
        for event in reversed(self._moment.past):
            if event.kind == "scene" or event.placing.new_scene:
                return place in event.text[:2000].lower()
        return False

    def _go(self, deed: Deed) -> None:
        party = deed.who + deed.whom
        place = deed.cue.rpartition(" ")[2]
        bound = [event for event in self._moment.past[-3:] if place in event.text[-600:].lower()]
        ahead = [move.person for event in bound for move in event.placing.moves if move.why == WENT]
        if ahead and not deed.whom and not any(map(self._is_here, ahead)):
            self._follow(deed._replace(kind="follow", whom=tuple(ahead)))
        elif any(person in self._there or person in self._going for person in deed.who):
            if len(party) > 1 or not (self._keeps_in_touch(deed) or self._is_set_in(deed)):
                self._leave(deed, party)
        elif self._moment.speaker in deed.who:
            # One whose first line has them step out was there unremarked, unless the others are out there.
            if pattern("outward").match(deed.cue) and not any(
                place in e.text.lower() for e in this_scene(self._moment)
            ):
                self._leave(deed, party)
            else:
                self._enter(deed)

    def _keeps_in_touch(self, deed: Deed) -> bool:
        """Whether one who goes to another room finds the others there, or talks on from it."""
        passage = self._passage
        spoke = passage.ends_in_speech and not passage.sentences[deed.line].after_speech
        if spoke and pattern("indoors").search(deed.cue) and "stairs" not in deed.cue:
            return True
        told = passage.sentences[deed.line].words
        met = [n for n in range(deed.stop + 1, len(told)) if told[n - 1] in words("meeting") | words("watching")]
        return any(self._is_here(person) for n in met for person in self._actors.at(deed.line, n, deed.who))

    def _leave(self, deed: Deed, party: tuple[str, ...]) -> None:
        if len(party) == 1 and pattern("inviting").search(self._passage.sentences[deed.line].plain(deed.stop - 1)):
            return
        if party == self._actors.speaker and deed.kind in ("go", "leave") and (asked := self._asked_along()):
            party, deed = (*party, *asked), deed._replace(kind="go")
        for person in party:
            if self._is_here(person) or self._there.get(person) in ("hearing", "asleep"):
                self._going.setdefault(person, deed)
        self._story_follows |= deed.kind in ("go", "follow") and sum(person in self._going for person in party) > 1

    def _asked_along(self) -> list[str]:
        """Whom the speaker's "follow me" is meant for."""
        line = said(self._moment.text, self._moment.people)
        if not line.has("leading"):
            return []
        return [person for person in line.named or self._actors.there() if person != self._moment.speaker]

    def _shut_out(self, deed: Deed) -> None:
        """A door also closes behind someone who has just come in, or who stays to talk."""
        if not self._moves and not self._passage.ends_in_speech and self._just_moved().isdisjoint(deed.whom):
            self._leave(deed._replace(kind="send"), tuple(filter(self._is_settled, deed.whom)))

    def _follow(self, deed: Deed) -> None:
        moment = self._moment
        just_left = [m.person for e in moment.past[-3:] for m in e.placing.moves if m.why in (LEFT, WENT)]
        ahead = [person for person in deed.whom or [*self._going] or just_left if person not in deed.who]
        if any(person in self._going for person in ahead):
            self._leave(deed, deed.who)
        elif not any(person in self._there for person in deed.who):
            if any(map(self._is_here, ahead)):
                self._enter(deed)
        elif ahead and not any(map(self._is_here, ahead)) and all(scenes.parted_with(moment, p) for p in ahead):
            self._going.update(dict.fromkeys((*deed.who, *ahead), deed))
            self._story_follows = True
        elif deed.kind == "follow":
            self._leave(deed, deed.who)

    def _hear(self, deed: Deed) -> None:
        if deed.kind == "hang up":
            own = [person for person in deed.who if self._there.get(person) == "hearing"]
            hearing = by_name(self._moment, (p for p, sense in self._there.items() if sense == "hearing"))
            for person in own or [person for person in hearing if not self._listens_in(person)]:
                self.move(person, "away", "the call ended", AFTER)
        elif deed.kind in ("listen", "remote"):
            for person in deed.who:
                why = _LISTENS if deed.kind == "listen" else ON_THE_LINE
                if person in self._going:
                    self.move(person, "hearing", why, AFTER)
                elif self._there.get(person) != "hearing" and not self._is_settled(person):
                    self.move(person, "hearing", why)
        elif deed.kind == "ring" or any(not words("phones").isdisjoint(s.words) for s in self._passage.sentences):
            late = self._passage.sentences[deed.line].after_speech
            calling_in = any(map(self._is_settled, deed.whom)) and not any(map(self._is_settled, deed.who))
            for person in deed.who if calling_in else deed.whom:
                if self._there.get(person) != "hearing" and not self._is_settled(person):
                    self.move(person, "hearing", ON_THE_LINE, AFTER if late and not calling_in else NOW)

    def _listens_in(self, person: str) -> bool:
        moves = (
            m for event in reversed(self._moment.past) for m in reversed(event.placing.moves) if m.person == person
        )
        return next((move.why == _LISTENS for move in moves), False)

    def _sleep_or_wake(self, deed: Deed) -> None:
        transitive = deed.kind == "stun" or (deed.kind == "wake" and deed.whom)
        for person in deed.whom if transitive else deed.who:
            asleep = self._there.get(person) == "asleep"
            if deed.kind == "wake":
                if asleep:
                    late = self._passage.sentences[deed.line].after_speech
                    self.move(person, "here", "woke", AFTER if late else NOW)
            elif deed.kind == "die":
                if asleep or self._is_here(person):
                    self.move(person, "away", "died", AFTER)
            elif person not in self._going and (self._is_here(person) or person == self._moment.speaker):
                self.move(person, "asleep", "fell asleep", self._when_gone(person, deed))

    def _when_gone(self, person: str, deed: Deed) -> int:
        """Someone sees their own going, unless the passage is mostly about what others do after it."""
        passage, actors = self._passage, self._actors
        if person == self._moment.speaker or passage.sentences[deed.line].after_speech:
            return AFTER
        if passage.speech or deed.kind in ("gone", "sleeping"):
            return NOW
        for line in range(deed.line, min(deed.line + 4, len(passage.sentences))):
            for subject in actors.subjects(line):
                if line > deed.line or subject.start >= deed.stop:
                    others = set(actors.meant(line, subject)).difference(self._going, [person])
                    if others:
                        return NOW
        return AFTER

    def _settle_exits(self) -> None:
        going = self._going
        if not going:
            return
        staying = [person for person, sense in self._there.items() if sense != "away" and person not in going]
        last = max(going.values(), key=lambda deed: (deed.line, deed.stop))
        together = len(going) > 1 and not any(map(self._is_here, staying))
        if self._moment.kind == "narration" and (teller := self._moment.people.narrator):
            along = teller in going  # the story goes wherever its teller does, and nowhere else
        else:
            along = not self._stays_behind(last)
            along = along and (self._story_follows or together or self._carries_on_elsewhere(last))
        if along:
            if staying or len(going) > 1:
                self.begin_scene(scenes.moved(self._moment, going, "the story goes with them"))
        elif staying or last.kind != "go":
            for person, deed in list(going.items()):
                why = WENT if deed.kind in ("go", "reach") else LEFT
                self.move(person, "away", why, self._when_gone(person, deed), deed.sure and not self._talks_on(deed))

    def _talks_on(self, deed: Deed) -> bool:
        """One who goes on talking as they walk off, or from the next room, may well hear the answer."""
        sentences = self._passage.sentences
        later = self._passage.ends_in_speech or sentences[-1].after_speech > sentences[deed.line].after_speech
        return later or holds(said(self._moment.text, self._moment.people).words, "urging")

    def _stays_behind(self, deed: Deed) -> bool:
        """Whether a passage ends on those who are left, and its teller is not among those who go."""
        sentences, moment = self._passage.sentences, self._moment
        if deed.line < len(sentences) - 1 or moment.speaker in self._going or moment.people.player in self._going:
            return False
        return bool(pattern("leaving_behind").search(sentences[deed.line].plain(deed.stop)))

    def _carries_on_elsewhere(self, deed: Deed) -> bool:
        """Whether the passage goes on to tell what the leavers do once they are out of sight."""
        sentences, actors = self._passage.sentences, self._actors
        bound = deed.kind in ("go", "reach")
        if deed.kind in ("gone", "send") or (actors.speaker and actors.speaker[0] not in self._going):
            return False
        rest = sentences[deed.line].plain(deed.stop)
        if seen := pattern("looking_back").search(rest):
            n = deed.stop + rest.count(" ", 0, seen.start("whom"))
            if any(map(self._is_here, actors.at(deed.line, n, deed.who))):
                return False
        found = bool(pattern("further").search(rest) or (bound and pattern("next_deed").match(rest)))
        for line in range(deed.line, min(deed.line + 6, len(sentences))):
            subjects = [s for s in actors.subjects(line) if s.main and (line > deed.line or s.start >= deed.stop)]
            acting = {person for subject in subjects for person in actors.meant(line, subject)}
            if not acting <= self._going.keys():
                return False
            if line > deed.line and (acting or (actors.speaker and not subjects)):
                told = sentences[line].plain()
                own = sentences[line].plain(subjects[0].stop if subjects else 0)
                found |= bool(pattern("elsewhere").match(told) or pattern("further").search(told))
                found |= bound and bool(pattern("next_deed").match("and " + own))
        return found
