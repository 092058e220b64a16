"""Whom "he", "she", "I" and "you" stand for in a narration."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from storyken.knowledge.moment import Earlier, Moment
from storyken.knowledge.placing.narrative import SUBJECTS, Figure, Narrative, read

_PASSAGES = 8  # how far back a pronoun looks
_TOLD_BY = 30  # how many passages of talk may go by without an "I"
_FIGURES = 24  # and how many names back in one passage


def this_scene(moment: Moment) -> Iterator[Earlier]:
    """The earlier events since the scene last changed, latest first."""
    for earlier in reversed(moment.past):
        if earlier.kind == "scene":
            return
        yield earlier
        if earlier.placing.new_scene:
            return


class Referents:
    def __init__(self, moment: Moment, narrative: Narrative) -> None:
        self._moment, self._narrative, self._people = moment, narrative, moment.people

    def of(self, figure: Figure, likely: str | None = None) -> str | None:
        """`likely` is whose turn it is to speak."""
        if figure.person or not figure.pronoun:
            return figure.person
        if figure.pronoun == "i":
            return self.narrator
        if figure.pronoun == "you":
            return self._people.player
        upto = self._narrative.between(max(0, figure.start - 1500), figure.start)[-_FIGURES:]
        if self._narrative.ends_on_a_stranger(0, figure.sentence):
            return None
        for person in dict.fromkeys(f.person for f in reversed(upto) if f.role in SUBJECTS and not f.afar):
            if self._fits(person, figure.pronoun, unknown=True):
                return person
        candidates = [likely, *(person for person in self._recent if person not in self._narrative.discussed)]
        known = next((person for person in candidates if self._fits(person, figure.pronoun)), None)
        return known or (likely if self._fits(likely, figure.pronoun, unknown=True) else None)

    def _fits(self, person: str | None, pronoun: str, unknown: bool = False) -> bool:
        if person is None:
            return False
        own = self._people.pronoun(person)
        return (own == pronoun or (unknown and own is None)) and not (self.first_person and person == self.narrator)

    @cached_property
    def _recent(self) -> list[str]:
        """Who was lately a subject or a speaker, or else is here. Those who have just gone are not meant."""
        recent: list[str] = []
        gone: set[str] = set()
        for earlier in islice(this_scene(self._moment), _PASSAGES):
            gone.update(m.person for m in earlier.placing.moves if m.to == "away" and m.sure)
            if earlier.kind == "narration":
                figures = read(self._people, earlier.text).figures[-_FIGURES:]
                recent += reversed(earlier.placing.voices)
                recent += [f.person for f in reversed(figures) if f.person and f.real and f.role != "named"]
            elif earlier.speaker:
                recent.append(earlier.speaker)
        here = self._moment.company.here
        recent += sorted(here, key=lambda person: self._people.roster.names.get(person, ""))
        return [person for person in dict.fromkeys(recent) if person in here or person not in gone]

    @cached_property
    def first_person(self) -> bool:
        """Whether the story has lately been told by an "I"."""
        if self._people.narrator:
            return True
        lately = (e for e in reversed(self._moment.past[-_TOLD_BY:]) if e.kind == "narration")
        return self._narrative.first_person or any(read(self._people, e.text).first_person for e in lately)

    @cached_property
    def narrator(self) -> str | None:
        """Who "I" is: as given, or the player, or else whom others call by name and the narration never names."""
        if given := self._people.narrator or self._people.player:
            return given
        passages = [read(self._people, e.text) for e in self._moment.past if e.kind == "narration"]
        passages.append(self._narrative)
        if sum(narrative.first_person for narrative in passages) < min(3, 1 + len(passages) // 8):
            return None
        named = {e.speaker for e in self._moment.past}.union(*(narrative.named for narrative in passages))
        calls = Counter(p for narrative in passages for p in narrative.addressed if p not in named)
        # Whoever spoke or was placed, and yet was never named, was taken for the narrator before.
        calls.update(p for e in self._moment.past for p in e.placing.voices if p not in named)
        return calls.most_common(1)[0][0] if calls else None
