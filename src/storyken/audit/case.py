"""A draft under audit, and what a check may ask about the story."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from storyken.knowledge.cast import Viewer
from storyken.knowledge.gate import Gate
from storyken.recall.corpus import Corpus
from storyken.recall.encoder import Encoder


class Voiced(NamedTuple):
    """A stretch of the draft, and whose knowledge it is checked against: a character's, or the narrator's."""

    start: int
    text: str
    viewer: Viewer
    spoken: bool  # said or thought, where false is action or narration
    attributed: bool = True  # false for speech whose speaker cannot be told, which has the narrator as its viewer


@dataclass(frozen=True)
class Case:
    """The story stands just before the draft, and is locked. `gate` and `corpus` are of that moment."""

    draft: str
    voiced: Sequence[Voiced]  # in order. Remarks out of character are in none.
    encoder: Encoder
    gate: Callable[[Viewer], Gate]
    corpus: Callable[[Viewer], Corpus]
    author: Viewer
    event: str | None  # the id of the event that the draft is, or would replace
