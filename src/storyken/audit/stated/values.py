"""When two attributes are the same, and when two values agree."""

import re

from storyken.audit.stated import cues
from storyken.knowledge.placing.prose_cues import words_of
from storyken.story.names import fold

STATUS, DEAD = "status", "dead"
_ROUGHLY = 5  # years on either side of "about forty"


def attribute_of(written: str) -> str:
    """One name for "Eye color", "eye_colour" and "eyes"."""
    name = re.sub(r"\bcolor\b", "colour", fold(re.sub(r"[_-]", " ", written)))
    return cues.heading("attributes").get(name, name)


def is_death(attribute: str, value: str) -> bool:
    return attribute_of(attribute) == STATUS and fold(value) in cues.words("dead")


def hues(value: str) -> frozenset[str]:
    """The plain colours that a shade can be. In "dark blue", "dark" is none."""
    colours = cues.heading("colours")
    shades = [word for word in words_of(value) if word in colours]
    return frozenset(
        hue for word in [w for w in shades if w not in ("dark", "light")] or shades for hue in colours[word].split()
    )


def number(value: str) -> int | None:
    parts = [int(word) if word.isdecimal() else cues.numbers().get(word) for word in words_of(value[:40])]
    found = [part for part in parts if part is not None]
    return sum(found) if len(found) == 1 or (len(found) == 2 and found[0] >= 20 and found[1] < 10) else None


def meanings(sort: str, value: str) -> frozenset[str]:
    known = cues.sorts().get(sort, {})
    return frozenset(meaning for word in words_of(value) for meaning in known.get(word, ()))


def agree(attribute: str, one: str, other: str) -> bool:
    """Whether both could be said of the same thing at once."""
    if attribute.endswith("colour") and hues(one) and hues(other):
        return not hues(one).isdisjoint(hues(other))
    first, second = number(one), number(other)
    if first is not None and second is not None:
        rough = cues.pattern(r"\b<roughly>\b").search(f"{one} {other}".lower())
        return abs(first - second) <= (_ROUGHLY if rough and attribute == "age" else 0)
    if any(meanings(sort, one) & meanings(sort, other) for sort in cues.sorts()):
        return True
    ours, theirs = (set(words_of(value)) - cues.words("stops") for value in (one, other))
    return ours <= theirs or theirs <= ours
