"""One thing that a text states."""

from typing import NamedTuple

from storyken.audit.stated.passage import Meant, Passage


class Statement(NamedTuple):
    """`text[start:stop]` is the value as written, and `quote` is the sentence that holds it."""

    subject: str  # a character's id
    attribute: str  # such as "eye colour", "age" or, for a death, "status"
    value: str  # such as "grey", "about 40" or "dead"
    start: int
    stop: int
    quote: str
    sure: bool = True  # false if the subject is a guess, or the wording is loose
    spoken: bool = False  # a character says or thinks it, so it may be a lie or a mistake
    changed: bool = False  # the text says that it has become so


def stated(passage: Passage, meant: Meant, attribute: str, value: str, span: tuple[int, int]) -> Statement:
    spoken = passage.spoken(span[0]) is not None
    return Statement(meant.person, attribute, value, *span, passage.quote(*span), meant.sure, spoken)
