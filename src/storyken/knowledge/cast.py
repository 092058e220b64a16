"""Who is in a story: the characters that the author declared, and newcomers who have spoken."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b

from storyken import limits
from storyken.errors import InvalidInputError, NotFoundError, TooLargeError
from storyken.knowledge.people import People
from storyken.story.events import PASSAGES
from storyken.story.names import VIEWERS, Roster, fold, refuse_reserved
from storyken.story.sent import NewEvent
from storyken.story.timeline import Voice
from storyken.story.world import Character, Options, Setting

NEWCOMER = "~"


def _hashed(name: str) -> str:
    return NEWCOMER + blake2b(fold(name).encode(), digest_size=6).hexdigest()


class ById(str):
    """A character's id that is never read as a name or a role, even once the character is gone."""


@dataclass(frozen=True)
class Viewer:
    """A character, or the reader, the narrator or the author. `ids` are all that stand for them in events."""

    name: str
    ids: frozenset[str]
    character: Character | None = None
    role: str | None = None


@dataclass(eq=False)
class Cast:
    setting: Setting
    options: Options
    speakers: frozenset[tuple[str, str]]
    _viewers: dict[str, Viewer] = field(default_factory=dict)
    _people: dict[frozenset[tuple[str, str]], People] = field(default_factory=dict)

    def newcomer(self, name: str) -> str:
        """An id made from the name, so that a newcomer is the same person however the story is edited."""
        person = _hashed(name)
        while person in self.setting.characters:  # an earlier bearer of the name, who kept the id through a rename
            person = _hashed(person)
        return person

    @cached_property
    def _merged(self) -> dict[str, str]:
        """A newcomer who bears a declared character's name or alias is that character."""
        return {
            self.newcomer(name): character.id
            for character in self.setting.characters.values()
            for name in (character.name, *character.aliases)
            if self.setting.roster.exactly(name) == [character.id]
        }

    def identify(self, person: str) -> str:
        return self._merged.get(person, person) if person.startswith(NEWCOMER) else person

    @cached_property
    def characters(self) -> dict[str, Character]:
        characters = dict(self.setting.characters)
        spoken = [(name, person) for person, name in self.speakers]
        # Of several spellings, "Bram" is kept before "BRAM".
        for name, person in sorted(spoken, key=lambda voice: (not voice[0].istitle(), voice)):
            if self.identify(person) not in characters:
                characters[person] = Character.model_construct(id=person, name=name)
        return characters

    @cached_property
    def roster(self) -> Roster:
        return Roster((c.id, c.name, c.aliases) for c in self.characters.values())

    @cached_property
    def pair(self) -> tuple[str, ...] | None:
        """The character and the player, if the story is about just one character."""
        declared, player = self.setting.characters, self.options.player
        leads = declared if self.options.leads is None else self.options.leads
        others = [person for person in leads if person != player and person in declared]
        return tuple(filter(None, (*others, player))) if len(others) == 1 else None

    def viewer(self, written: str) -> Viewer:
        """A character called Author is only a character. "@author" always means the author."""
        if isinstance(written, ById):
            if not (found := self.characters.get(self.identify(written))):
                raise NotFoundError("The character is no longer in the story.")
            return self._as_viewer(found)
        if written not in self._viewers:
            role = fold(written).removeprefix("@")
            if role in VIEWERS and (written.startswith("@") or not self.roster.matching(written)):
                # "Reader" may be a character whose lines were rewound, who must not be told everything instead.
                if written != role and not written.startswith("@"):
                    raise NotFoundError(f"There is no character called {written!r}. The {role}'s view is '@{role}'.")
                return Viewer(role, frozenset({f"@{role}"}), role=role)
            self._viewers[written] = self._as_viewer(self.characters[self.roster.one(written)])
        return self._viewers[written]

    def _as_viewer(self, character: Character) -> Viewer:
        ids = {character.id, *(other for other, person in self._merged.items() if person == character.id)}
        return Viewer(character.name, frozenset(ids), character)

    def names(self, people: Iterable[str]) -> list[str]:
        """The main names of those of these people who are in the cast, in alphabetical order."""
        members = {self.identify(person) for person in people} & self.characters.keys()
        return sorted(self.characters[person].name for person in members)

    def name(self, person: str | None) -> str | None:
        """The main name of this person, if they are in the cast."""
        character = self.characters.get(self.identify(person)) if person else None
        return character.name if character else None

    def joined_by(self, events: Iterable[NewEvent]) -> "Cast":
        """The cast once these events' speakers are in it."""
        voices = [self.voice(written) for written in dict.fromkeys(e.speaker for e in events if e.kind in PASSAGES)]
        new = [(person, name) for person, name in voices if person and name and person not in self.characters]
        if not new:
            return self
        cast = Cast(self.setting, self.options, self.speakers.union(new))
        if len(cast.characters) - len(self.setting.characters) > limits.NEWCOMERS:
            raise TooLargeError(
                f"A story takes at most {limits.NEWCOMERS:,} speakers who are not in its cast. Add them as characters."
            )
        return cast

    def people(self, met: frozenset[tuple[str, str]]) -> People:
        """The cast at a point of the story where these have spoken or joined, for rules that read text."""
        if met not in self._people:
            newcomers = frozenset(voice for voice in met if self.identify(voice[0]) not in self.setting.characters)
            if newcomers not in self._people:
                characters = Cast(self.setting, self.options, newcomers).characters.values()
                people = People(characters, self.options.player, self.newcomer, self.options.narrator)
                self._people = {newcomers: people}
            self._people = {newcomers: self._people[newcomers], met: self._people[newcomers]}
        return self._people[met]

    def placed(self, names: Iterable[str] | None) -> tuple[tuple[str, ...] | None, list[str]]:
        if names is None:
            return None, []
        present, warnings = set(), []
        for written in names:
            people = self.roster.matching(written)
            if len(people) > 1:
                warnings.append(f"{self.roster.doubt(written, people)}, so it placed nobody.")
                continue
            if not people:
                warnings.append(
                    f"{written!r} is not in the cast, so it places nobody "
                    "until someone of that very name speaks or is added."
                )
            present.add(people[0] if people else self.newcomer(written))
        return tuple(sorted(present)), warnings

    def voice(self, written: str | None) -> Voice:
        if written is None:
            return None, None
        refuse_reserved(written)
        # Short forms count only for declared characters: a new "Guard" is not the "Second Guard" who spoke before.
        declared = self.setting.roster.matching(written)
        people = self.roster.matching(written) if declared else self.roster.exactly(written)
        if len(people) > 1:
            raise InvalidInputError(f"The speaker {self.roster.doubt(written, people)}. Use the full name or the id.")
        if people and (people[0] in self.setting.characters or people[0] == written):
            return people[0], self.characters[people[0]].name
        return people[0] if people else self.newcomer(written), written
