"""The lines that could go into a context, each with its cost and its reason."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from storyken.knowledge.viewpoint import Person, Viewpoint
from storyken.recall import tokens
from storyken.recall.context import Item, SectionName, inert
from storyken.recall.entries import Called, Catalogue
from storyken.recall.held import Held
from storyken.recall.query import Query

_ENTRY_LABELS = {"scenario": "Scenario. ", "intention": "Intention. ", "backstory": "Backstory. "}
_STRENGTHS = {"clear": "You remember", "fading": "You half remember", "faded": "You dimly remember"}
_MOST_NAMED = 6


class Offer(NamedTuple):
    section: SectionName
    item: Item
    why: str
    cost: int

    def worded(self, text: str) -> "Offer":
        return offer(self.section, Item(self.item.kind, self.item.id, text), f"{self.why}; cut to fit")


def offer(section: SectionName, item: Item, why: str) -> Offer:
    return Offer(section, item, why, tokens.estimate(item.text))


def from_setting(
    viewpoint: Viewpoint, catalogue: Catalogue, query: Query, said: list[str], speaker: Person | None, loosely: bool
) -> tuple[list[Offer], list[Offer]]:
    """What should be in whatever the budget, most needed first; and what is good to have if there is room."""
    character = viewpoint.viewer.character
    me = viewpoint.lore.people.get(character.id) if character else None
    state = "was with you" if viewpoint.apart else "is here"
    company = {person.id: (person, state) for person in viewpoint.company}
    if speaker and speaker.id not in viewpoint.viewer.ids:
        company[speaker.id] = (speaker, "is here")

    needed = [offer("you", item, "their own sheet") for item in (_own_sheet(me) if me else ())]
    needed += [
        offer("you", Item("state", character.id, inert(line)), "their spine or state")
        for line in viewpoint.lore.bearing
        if character
    ]
    needed += _entries("always", catalogue.pinned)
    needed += [offer("people", item, "present") for person, how in company.values() for item in _sheet(person, how)]
    needed += _entries("knowledge", catalogue.keyed(said))

    named = [person for person in catalogue.named(query) if person.id not in company and person is not me]
    welcome = _entries("knowledge", catalogue.meant(query, loosely))
    welcome += [offer("knowledge", item, "named") for person in named[:_MOST_NAMED] for item in _parts(person)]
    return needed, welcome


def from_memory(held: Held, lived: int, when: str | None, why: str) -> Offer:
    memory = held.memory
    notes = (
        _STRENGTHS[held.strength(lived)],
        when,
        memory.told_by and f"told by {memory.told_by}",
        memory.emotion and f"felt {memory.emotion}",
    )
    return offer("memories", Item("memory", memory.id, inert(f"[{'; '.join(filter(None, notes))}] {held.text}")), why)


def _entries(section: SectionName, called: Iterable[Called]) -> list[Offer]:
    return [
        offer(section, Item("entry", entry.id, inert(_ENTRY_LABELS.get(entry.kind, "") + entry.wording)), why)
        for entry, why in called
    ]


def _introduced(person: Person) -> str:
    return f"{person.name} ({person.pronouns})" if person.pronouns else person.name


def _own_sheet(person: Person) -> Iterator[Item]:
    also = f", also called {', '.join(person.aliases)}" if person.aliases else ""
    yield Item("character", person.id, inert(f"Name: {_introduced(person)}{also}"))
    for title, text in person.sheet.items():
        yield Item("sheet", person.id, inert(f"{title[:1].upper()}{title[1:]}: {text}"))


def _sheet(person: Person, state: str) -> Iterator[Item]:
    yield Item("character", person.id, inert(f"{_introduced(person)} {state}."))
    yield from _parts(person)


def _parts(person: Person) -> Iterator[Item]:
    return (Item("sheet", person.id, inert(f"{person.name}, {title}: {text}")) for title, text in person.sheet.items())
