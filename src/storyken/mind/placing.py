"""Asks a model who comes and goes, and believes it only as far as the words bear it out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import regex

from storyken.knowledge.cast import Cast
from storyken.knowledge.perceiving.manner import speech_and_action
from storyken.knowledge.presence import Presence
from storyken.knowledge.standing import Senses, senses, speaking
from storyken.knowledge.viewpoint import View
from storyken.mind.asking import Asker, room
from storyken.mind.pages import Line, sittings
from storyken.mind.prompts import placing
from storyken.mind.prompts.placing import Claimed, Way
from storyken.story.events import PASSAGES, PLACED, Event
from storyken.story.inferred import AFTER
from storyken.story.names import fold, short_forms

_MOST_TOKENS = 2_500  # in one request, so that its moves fit in one answer
_LETTER = r"[\p{Latin}\p{Cyrillic}\p{Greek}]"
_PRONOUN = regex.compile(r"\b(?:he|she|they|him|her|them|both)\b", regex.IGNORECASE)


class Shift(NamedTuple):
    position: int
    person: str
    way: Way


def is_open(event: Event) -> bool:
    """Whether its presence is the rules' work, and not the author's."""
    return event.kind in PLACED and event.details.present is None and not event.details.who


@dataclass(frozen=True)
class Stretch:
    """The events from `start` to `stop`, and who the rules put at each event of the story."""

    events: Sequence[Event]
    presence: Presence
    cast: Cast
    start: int
    stop: int

    def there(self, position: int) -> Senses:
        return senses(self.presence.companies.values[self.presence.codes(len(self.events))[position]])

    def speakers(self, position: int) -> set[str]:
        return set(map(self.cast.identify, speaking(self.events[position].details)))

    def propose(self, asker: Asker) -> tuple[list[Shift], int]:
        """The moves that stand, in order, and how many were dropped."""
        shifts, dropped = list[Shift](), 0
        for lines in sittings(self._lines, min(_MOST_TOKENS, room(asker, placing.build([], [], [])) * 4 // 5)):
            if not any(self._is_unsure(line.at) for line in lines):
                continue
            text = "\n".join(map(str, lines))
            placed = {person for line in lines for person in self.there(line.at)}
            names = self.cast.names(p for p in self.cast.characters if p in placed or self._named(p, text))
            if names:
                prompt = placing.build(list(dict.fromkeys(names)), self.cast.names(self.there(lines[0].at)), lines)
                kept, lost = asker.ask(prompt, partial(placing.read, lines, self._objection))
                shifts += [Shift(move.quoted.line.at, self.cast.roster.one(move.name), move.way) for move in kept]
                dropped += lost
        return sorted(set(shifts)), dropped

    def bounds(self, shifts: Sequence[Shift]) -> Iterator[tuple[int, Senses, Senses]]:
        """For each event: who must be there, and who may be. Someone let in may still leave by the rules."""
        moved: dict[str, bool] = {}  # in or out, where that is the model's word
        for position in (at for at in range(self.start, self.stop) if self.events[at].kind in PLACED):
            event, there = self.events[position], self.there(position)
            moves, speakers = event.details.placing.moves, self.speakers(position)
            if _opens_scene(event) or event.details.present is not None:
                moved = {}
            back = {move.person for move in moves if move.sure and move.when != AFTER and move.to == "here"}
            for person in (*(() if event.silent else speakers), *(event.details.who or ()), *back):
                moved.pop(self.cast.identify(person), None)
            here = [shift for shift in shifts if shift.position == position]
            moved |= {shift.person: shift.way == "arrives" for shift in here if shift.way != "leaves"}
            must = {p: sense for p, sense in there.items() if moved.get(p, True) or p in speakers}
            may: Senses = {p: "here" for p, is_in in moved.items() if is_in}
            come = {shift.person for shift in here if shift.way == "arrives"}
            yield position, {p: may[p] for p in come & may.keys()} | must, may | must
            moved |= {shift.person: False for shift in here if shift.way == "leaves"}

    @cached_property
    def _lines(self) -> list[Line]:
        lines = []
        for at in range(self.start, self.stop):
            event = self.events[at]
            text = _aloud(event) if event.kind in PASSAGES else event.wording
            if event.kind in ("enter", "leave"):
                text = f"{', '.join(self.cast.names(event.details.who or ()))}: {event.kind}s"
            if event.kind in PLACED and text and not event.silent:
                speaker = self.cast.name(event.details.speaker) if event.kind in PASSAGES else None
                lines.append(Line(at, View(event.id, event.kind, speaker, text, False), False))
        return lines

    def _is_unsure(self, position: int) -> bool:
        """Anyone who is there and silent may have gone in words that the rules do not know."""
        event = self.events[position]
        if event.kind not in PASSAGES or not is_open(event):
            return False
        silent = self.there(position).keys() - self.speakers(position)
        return bool(silent) or not self.there(position) or self._alone(position) or bool(self._guessed(position))

    def _alone(self, position: int) -> bool:
        return self.there(position).keys() <= self.speakers(position)

    def _guessed(self, position: int) -> set[str]:
        return {self.cast.identify(m.person) for m in self.events[position].details.placing.moves if not m.sure}

    def _objection(self, move: Claimed) -> str | None:
        line, people = move.quoted.line, self.cast.roster.matching(move.name)
        if len(people) != 1:
            return "that is not one person of the cast"
        person, event = people[0], self.events[line.at]
        if event.kind not in PASSAGES or not is_open(event):
            return "presence there is not the model's to change"
        if move.way == "arrives":
            return None if person in self.there(line.at) else self._against_entry(person, move)
        if move.way == "is elsewhere" and person in self.speakers(line.at):
            return "they speak there"
        words = move.quoted.words
        if self._named(person, words) or person in self.speakers(line.at):
            return None
        if any(self._named(other, words) for other in self.there(line.at)) and not _PRONOUN.search(words):
            return "the quote is about someone else"
        return None if _PRONOUN.search(words) or self._named(person, line.view.text) else "the quote is not about them"

    def _against_entry(self, person: str, move: Claimed) -> str | None:
        """Whoever is wrongly let in learns what they should not, so this asks for more than a real quote."""
        line, start, stop = move.quoted
        told = (s for s in speech_and_action(line.view.text, line.view.kind == "line") if s.kind != "speech")
        if not any(self._named(person, line.view.text[max(start, s.start) : min(stop, s.stop)]) for s in told):
            return "only narration or an action that names someone lets them in"
        if person in self.presence.before(line.at).sent_off:
            return "the author sent them out"
        unsure = self._alone(line.at) or bool(self._guessed(line.at))
        for at in range(line.at, max(-1, self.start - 1), -1):
            unsure |= person in self._guessed(at)
            if _opens_scene(self.events[at]):
                break
        return None if unsure else "the rules were sure who was there"

    def _named(self, person: str, text: str) -> bool:
        """As themselves: "Oren's horse" does not name Oren."""
        folded = fold(text)
        return any(
            regex.search(rf"(?<!{_LETTER}){regex.escape(form)}(?!{_LETTER}|'s\b)", folded)
            for form in self._forms[person]
            if form in folded
        )

    @cached_property
    def _forms(self) -> Mapping[str, list[str]]:
        return {
            person: [
                form
                for name in (character.name, *character.aliases)
                for form in {fold(name), *short_forms(name)}
                if self.cast.roster.matching(form) == [person]
            ]
            for person, character in self.cast.characters.items()
        }


def _opens_scene(event: Event) -> bool:
    return event.kind == "scene" or event.details.placing.new_scene


def _aloud(event: Event) -> str:
    """What is only thought, or said out of character, places nobody."""
    at, pieces = 0, []
    for span in event.details.private:
        if span.kind != "whisper":
            pieces.append(event.text[at : span.start])
            at = span.stop
    return " ".join(filter(None, map(str.strip, [*pieces, event.text[at:]])))
