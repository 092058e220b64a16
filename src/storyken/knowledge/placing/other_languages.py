"""Placing people in narration whose verbs the rules cannot read."""

import re
from collections.abc import Sequence

from storyken.knowledge.moment import Moment
from storyken.story.inferred import Move, Span

_ENGLISH = frozenset(["the", "and", "of", "to", "is", "was", "she", "with", "his", "her", "at", "it", "that", "had"])
_NOT_ENGLISH = frozenset(
    """el la los las en se del una y der das und sich ein eine ist le les et dans une est il di che nella um uma na
    het een och att się""".split()  # noqa: SIM905
)
_WORD = re.compile(r"[^\W\d_]+")
_OPENS_A_SENTENCE = re.compile(r"(?:^|[.!?。！？\n])[\s*_]*$")


def named_first(moment: Moment, speech: Sequence[Span]) -> tuple[Move, ...]:
    """Whoever a sentence opens with is taken to be acting in the scene. Names further in may be only mentioned."""
    text = moment.text
    words = _WORD.findall(text.casefold())
    # Only in lower case: the "Los" of Los Angeles is part of a name.
    foreign = not _NOT_ENGLISH.isdisjoint(_WORD.findall(text)) or any(word[0] > "\u036f" for word in words)
    if not foreign or not _ENGLISH.isdisjoint(words):
        return ()
    placed = [
        person
        for start, _, person in moment.people.mentions(text)
        if _OPENS_A_SENTENCE.search(text[max(0, start - 8) : start])
        and not any(s.start <= start < s.stop for s in speech)
    ]
    absent = [person for person in dict.fromkeys(placed) if not any(person in people for people in moment.company)]
    return tuple(Move(person, "here", "named at the head of a sentence", sure=False) for person in absent)
