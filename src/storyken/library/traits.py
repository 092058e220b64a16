"""The dimensions of personality, for whoever shows or edits them."""

from dataclasses import dataclass

from storyken.story.traits import FURTHEST, dimensions, phrase


@dataclass(slots=True)
class Trait:
    """`low` and `high` follow "You are". `steps` puts each half step from -3 to 3 in words, and is empty at 0."""

    id: str
    meaning: str
    low: str
    high: str
    steps: list[str]


def listed() -> list[Trait]:
    halves = range(-2 * FURTHEST, 2 * FURTHEST + 1)
    return [Trait(*each, [phrase(each.id, n / 2) if n else "" for n in halves]) for each in dimensions().values()]
