"""What the gate hands out. Nothing that ranks or writes a context reads anything else."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from storyken.knowledge.cast import Viewer
from storyken.knowledge.stock import Picked, Rule
from storyken.story.columns import Flags, Ints
from storyken.story.events import Kind
from storyken.story.memory import Memory
from storyken.story.world import Character, Entry


class View(NamedTuple):
    """What one viewer perceived of one event."""

    event: str
    kind: Kind
    speaker: str | None
    text: str
    own: bool  # the viewer is its speaker


class Person(NamedTuple):
    """A character as the viewer knows them."""

    id: str
    name: str
    aliases: tuple[str, ...]
    pronouns: str | None
    sheet: Mapping[str, str]


class Acquaintances(Mapping[str, Person]):
    """The declared characters as one viewer knows them, each worked out when first asked for."""

    def __init__(self, characters: Mapping[str, Character], knows: Rule) -> None:
        self._characters, self._knows = characters, knows
        self._people: dict[str, Person] = {}

    def __len__(self) -> int:
        return len(self._characters)

    def __iter__(self) -> Iterator[str]:
        return iter(self._characters)

    def __getitem__(self, person: str) -> Person:
        if person not in self._people:
            character = self._characters[person]
            sheet = {title: part.text for title, part in character.sheet.items() if self._knows(part.known_by, person)}
            self._people[person] = Person(person, character.name, character.aliases, character.pronouns, sheet)
        return self._people[person]


class Bridge(NamedTuple):
    """What a viewer knows on coming back, or on coming in for the first time."""

    first: bool
    woke: bool
    seconds: int  # in the time events that they missed
    company: Sequence[Person]
    note: str | None  # the author's arrival note, if they came by an enter event


@dataclass(frozen=True, eq=False)
class Lore:
    """The part of the setting that a viewer knows. It outlives changes to the timeline."""

    entries: Picked
    people: Mapping[str, Person]
    bearing: Sequence[str] = ()  # what their spine and their present state say of them
    memories: Sequence[Memory] = ()  # that people wrote for them. Those with evidence may lie dormant.


@dataclass(frozen=True, eq=False)
class Viewpoint:
    """The views, entries and people that one viewer may see. The arrays have one item per view, in story order."""

    viewer: Viewer
    view: Callable[[int], View]
    text: Ints  # numbers of the views' texts, under which the index keeps them
    kind: Ints
    voice: Ints  # positions in `voices`
    voices: Mapping[int, Person]  # those whom the viewer has heard speak
    after_gap: Flags  # the viewer missed something just before this view
    away: bool  # they have missed something since their last view
    ends_flashback: Flags  # the story returns to the present after this view
    arrives: Flags  # the viewer came, or came back, at this view
    bridge: Callable[[int], Bridge]  # for such a view
    company: Sequence[Person]  # who was with them at their last view
    apart: bool  # and they have parted since
    unaware: Callable[[int], tuple[list[str], list[str]]]  # for the narrator: who here knows none of a view, or part
    player: str | None
    lore: Lore

    def __len__(self) -> int:
        return len(self.text)


class Withheld(NamedTuple):
    """What the gate kept from a viewer. Only the author's receipt may use it."""

    passages: int
    stretches: Sequence[tuple[str, str, int]]  # the latest ones missed: first event, last event, how many
    parted: Sequence[str]  # the latest passages that reached them only in part
    entries: Sequence[Entry]
