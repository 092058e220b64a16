"""Who answers the player's line."""

import re
from collections.abc import Sequence

from storyken import Character, StoryEvent
from storyken.errors import InvalidInputError
from storyken.story.names import Roster, fold, short_forms

NARRATOR = "@narrator"

_MOST_ANSWERS = 3  # each is a request, and a crowd should not all speak at every line
_LONGEST_NAME = 6  # words
_BEFORE_A_CALL = r"(?:^|[^\w\s']|\b(?:hey|hi|hello|morning|evening|thanks|you|and|so|well|oh|please))\s*"
_AFTER_A_CALL = r"\s*(?:$|[^\w\s'])"


class Cast:
    """People are given by id, and the narrator as `NARRATOR`."""

    def __init__(self, characters: Sequence[Character], player: str) -> None:
        self._characters = {character.id: character for character in characters}
        self._roster = Roster((c.id, c.name, c.aliases) for c in characters)
        self._player = player

    def name(self, person: str) -> str:
        return self._roster.names.get(person, "Narrator")

    def chosen(self, written: str) -> str:
        if self._is_narrator(written):
            return NARRATOR
        person = self._roster.one(written)
        if self.name(person) == self._player:
            raise InvalidInputError(f"You play {self._player}. Choose someone else to answer.")
        return person

    def picked(self, line: str) -> tuple[list[str], str]:
        """Those named with `@` at the start of a line, and the rest of it. A name may have several words."""
        people = []
        while line.startswith("@"):
            ends = [word.end() for word in re.finditer(r"\S+", line)][:_LONGEST_NAME]
            names = {end: line[1:end].rstrip(",:") for end in reversed(ends)}
            end = next((end for end, name in names.items() if self._roster.matching(name)), ends[0])
            people.append(self.chosen(names[end]))
            line = line[end:].lstrip()
        return list(dict.fromkeys(people)), line

    def answering(self, line: StoryEvent, recent: Sequence[StoryEvent]) -> list[str]:
        """Of those who are there: whom it whispers to or calls by name, or else those who spoke last."""
        there = [p for p, c in self._characters.items() if c.name in line.present and c.name != self._player]
        listeners = {name for part in line.parts for name in part.to}
        addressed = [p for p in there if self.name(p) in listeners] or [p for p in there if self._calls(line.text, p)]
        spoke = {event.speaker: at for at, event in enumerate(recent)}
        latest = sorted(there, key=lambda person: -spoke.get(self.name(person), -1))[:_MOST_ANSWERS]
        return addressed or [person for person in there if person in latest]

    def _is_narrator(self, written: str) -> bool:
        return fold(written).removeprefix("@") == "narrator" and not self._roster.exactly(written)

    def _calls(self, text: str, person: str) -> bool:
        character = self._characters[person]
        names = {form for name in (character.name, *character.aliases) for form in (fold(name), *short_forms(name))}
        own = "|".join(re.escape(name) for name in names if person in self._roster.matching(name))
        return bool(re.search(f"{_BEFORE_A_CALL}(?:{own}){_AFTER_A_CALL}", fold(text.replace(".", ","))))
