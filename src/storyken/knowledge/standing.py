"""How one event changes who is there. It applies what was given and what was inferred, and reads no text."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from storyken.knowledge.cast import NEWCOMER
from storyken.knowledge.moment import Company
from storyken.story.events import PLACED, Details, Kind
from storyken.story.inferred import AFTER, Sense

Identify = Callable[[str], str]
Senses = dict[str, Sense]


class Standing(NamedTuple):
    """Everything that the story so far passes on to the next event."""

    during: Company = Company()
    after: Company | None = None  # None before anything has happened
    crowded: bool = False  # a third person has appeared, so this is no longer a one-character story
    sent_off: frozenset[str] = frozenset()  # by a leave event in this scene
    met: frozenset[tuple[str, str]] = frozenset()  # the id and name of all who have spoken or joined


def senses(company: Company) -> Senses:
    found: Senses = dict.fromkeys(company.here, "here")
    found.update(dict.fromkeys(company.hearing, "hearing"))
    found.update(dict.fromkeys(company.asleep, "asleep"))
    return found


def company(people: Senses) -> Company:
    return Company(*(frozenset(p for p, has in people.items() if has == s) for s in ("here", "hearing", "asleep")))


def opening(before: Standing, kind: Kind, details: Details, identify: Identify) -> tuple[Senses, bool]:
    """Who is there before any move applies, and whether this is no longer a one-character story."""

    def ids(people: Iterable[str | None] | None) -> list[str]:
        return [identify(person) for person in people or () if person]

    pair = ids(details.pair)
    declared = [person for person in ids(details.present) if not person.startswith(NEWCOMER)]
    appearing = ids([details.speaker, *details.placing.voices, *(details.who or ())])
    crowded = before.crowded or (bool(pair) and not set(pair).issuperset(declared + appearing))
    fresh = kind == "scene" or details.placing.new_scene
    people: Senses = {} if fresh or before.after is None else senses(before.after)
    if details.present is not None:
        return {person: people.get(person, "here") for person in ids(details.present)}, crowded
    if (fresh and not crowded) or (before.after is None and kind != "scene"):
        return dict.fromkeys(pair, "here"), crowded
    return people, crowded


def following(before: Standing, kind: Kind, details: Details, identify: Identify) -> Standing:
    if kind not in PLACED:
        return before
    placing = details.placing
    people, crowded = opening(before, kind, details, identify)
    who = [identify(person) for person in details.who or ()]
    if kind == "enter":
        people.update(dict.fromkeys(who, "here"))
    inside = {person for person, sense in people.items() if sense == "here" or details.present is not None}
    for move in placing.moves:
        if move.when != AFTER:
            people[identify(move.person)] = move.to
    for person, sense in people.items():
        if sense == "asleep" and details.asleep is not None:
            people[person] = "here"
        elif sense == "hearing" and details.hearing is not None:  # a call that ends does not bring the caller in
            people[person] = "here" if person in inside else "away"
    people.update(dict.fromkeys(map(identify, details.hearing or ()), "hearing"))
    people.update(dict.fromkeys(map(identify, details.asleep or ()), "asleep"))
    for person in map(identify, speaking(details)):
        if people.get(person) != "hearing":
            people[person] = "here"
    during = company(people)

    sent_off = frozenset() if kind == "scene" or placing.new_scene else before.sent_off - during.here
    pair = set(map(identify, details.pair or ()))
    # In a one-character story, one passage given to one of the two does not part them. A scene given so does.
    if details.present is not None and kind != "scene" and not crowded and pair.issuperset(people):
        for person in pair.intersection(pair if before.after is None else before.after.here):
            people.setdefault(person, "here")
    for move in placing.moves:
        if move.when == AFTER:
            people[identify(move.person)] = move.to
    if kind == "leave":
        people.update(dict.fromkeys(who, "away"))
        sent_off = sent_off.union(who)

    voices = [(details.speaker, details.name)] if details.speaker and details.name else []
    new = [voice for voice in (*voices, *placing.joins) if voice not in before.met]
    return Standing(during, company(people), crowded, sent_off, before.met.union(new) if new else before.met)


def speaking(details: Details) -> list[str]:
    """Those who are present because they speak. Given presence wins over a guess at who speaks in a narration."""
    voices = details.placing.voices if details.present is None else ()
    return [details.speaker, *voices] if details.speaker else [*voices]
