"""The lines that a mind adds to a context."""

from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import TYPE_CHECKING

from storyken.knowledge.viewpoint import Person, Viewpoint
from storyken.mind.feelings import in_words
from storyken.recall.context import Item, SectionName, inert
from storyken.recall.held import Held, Mind, name_words
from storyken.recall.offers import Offer, offer
from storyken.recall.query import Query
from storyken.story.traits import describe

if TYPE_CHECKING:
    from storyken.mind.personality.psyche import Psyche

_MOST_PLANS, _MOST_FACTS, _FACTS_EACH, _MOST_PEOPLE = 50, 10, 3, 12


def from_mind(
    viewpoint: Viewpoint, mind: Mind, psyche: Callable[[], "Psyche"], moment: Query, speaker: Person | None
) -> tuple[list[Offer], list[Offer]]:
    """What should be in whatever the budget, and what is good to have if there is room."""
    character, memories = viewpoint.viewer.character, mind.memories
    traits: Mapping[str, float] = character.traits if character else {}

    def line(section: SectionName, kind: str, key: str | None, text: str, why: str) -> Offer:
        return offer(section, Item(kind, key, inert(text)), why)

    def lines(section: SectionName, kind: str, label: str, held: Iterable[Held], why: str) -> list[Offer]:
        return [line(section, kind, item.memory.id, label + item.text, why) for item in held]

    needed = (
        [line("you", "personality", character.id, describe(traits), "their traits")] if character and traits else []
    )
    needed += lines("mind", "mood", "Your mood: ", filter(None, [mind.mood]), "their mood")
    needed += lines("mind", "plan", "Your plan: ", memories.by_kind.get("intention", [])[-_MOST_PLANS:], "not yet done")

    people = [*viewpoint.company[:_MOST_PEOPLE], *filter(None, [speaker])] if memories.held else []
    in_mind = set(moment.mentions).union(*(name_words(person.name) for person in people))
    welcome = [
        line("people", "feeling", feeling.latest.memory.id, in_words(feeling), "present or named")
        for feeling in memories.feelings[::-1]
        if not in_mind.isdisjoint(name_words(feeling.person))
    ][:_MOST_PEOPLE]
    welcome += [line("story", "summary", None, text, "the story so far") for text in mind.so_far]
    welcome += [line("story", "thread", None, f"Still open: {text}", "an open thread") for text in mind.threads]
    if character and (traits or any(item.lessons for item in memories.held[-20:])):
        for mechanism, why in psyche().stirred(traits, moment):
            welcome.append(
                line(
                    "mind",
                    "mechanism",
                    mechanism.id,
                    f"{mechanism.name}. {mechanism.trigger} If so: {mechanism.shows}",
                    why,
                )
            )

    facts = dict.fromkeys(memories.by_kind.get("fact", [])[-_MOST_FACTS:])
    for term in sorted(in_mind & memories.about.keys(), key=lambda term: memories.about[term])[:_MOST_PEOPLE]:
        about = (memories.searched[at] for at in reversed(memories.about[term]))
        facts |= dict.fromkeys(islice((item for item in about if item.memory.kind == "fact"), _FACTS_EACH))
    ordered = sorted(facts, key=lambda item: (item.views[-1:], item.text))
    return needed, [*welcome, *lines("knowledge", "fact", "", ordered, "a current fact")]
