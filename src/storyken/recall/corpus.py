"""A viewpoint laid out for search. Every statistic here is counted inside the viewpoint."""

from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from storyken.knowledge.viewpoint import Person, Viewpoint
from storyken.models.embedder import pieces
from storyken.recall import words
from storyken.recall.encoder import UNREAD
from storyken.recall.held import Mind
from storyken.recall.index import Index
from storyken.story.columns import Ints
from storyken.story.events import LEAVE, LINE, SCENE, TIME
from storyken.story.names import TITLES, fold

_RECENCY = 0.1  # what the latest passage gains over the first; a good match scores about 15
# What a memory gains for having no neighbours to speak for it, and for each step of importance; and loses as it fades.
_MEMORY, _IMPORTANCE, _FADING = 1.5, 0.6, 1.2
_K1, _B = 1.2, 0.75  # BM25's usual constants


class Texts:
    """Some of an index's texts, and how rare each term is among them."""

    def __init__(self, index: Index, numbers: Ints) -> None:
        index.include(numbers)
        self.index, self.text, self.count = index, numbers, len(numbers)
        sizes = index.size.values
        self.size = sizes[numbers]
        self._copies = np.bincount(numbers, minlength=len(sizes)).astype(np.float64)
        self._damping = _K1 * (1 - _B + _B * sizes / (self.size.mean() if self.count else 1))

    @property
    def outgrown(self) -> bool:
        """The index has taken in texts that did not exist when this was made."""
        return len(self._copies) < len(self.index.size.values)

    def holding(self, which: Ints, texts: Ints, terms: int) -> NDArray[np.float64]:
        """From postings: how many of these texts hold each term."""
        return np.bincount(which, self._copies[texts], terms).astype(np.float64, copy=False)

    def rarity(self, holding: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.log((self.count + 1) / (holding + 0.5))

    def saturated(self, texts: Ints, times: Ints) -> NDArray[np.float64]:
        return times * (_K1 + 1) / (times + self._damping[texts])

    def totals(self, texts: Ints, amounts: NDArray[np.float64]) -> NDArray[np.float64]:
        """From postings: the sum of the amounts for each of these texts."""
        return np.bincount(texts, amounts, len(self._copies)).astype(np.float64, copy=False)[self.text]


class Corpus(Texts):
    """A viewer's memories, and from `first` on their passages, in order. Headings and time events only say when."""

    def __init__(self, viewpoint: Viewpoint, mind: Mind, index: Index) -> None:
        is_heading = viewpoint.kind == SCENE
        self.viewpoint, self.mind, self.first = viewpoint, mind, len(mind.memories.searched)

        def after_memories(values: NDArray[Any], theirs: ArrayLike) -> NDArray[Any]:
            return np.concatenate([np.broadcast_to(theirs, self.first), values]) if self.first else values

        views = np.flatnonzero((viewpoint.kind < SCENE) | (viewpoint.kind > LEAVE))
        index.include(np.append(viewpoint.text[views], viewpoint.text[is_heading]))  # in one read
        self.views: Ints = after_memories(views, -1)
        super().__init__(index, after_memories(viewpoint.text[views], mind.memories.text))
        self.heading_views, self.time_views = np.flatnonzero(is_heading), np.flatnonzero(viewpoint.kind == TIME)
        self.headings = Texts(index, viewpoint.text[self.heading_views])
        scene, alone = is_heading.cumsum()[views], np.arange(self.first) - self.first - 1
        self.scene = after_memories(scene, 0)  # 0 before the first heading
        self.gaps = viewpoint.after_gap.cumsum()
        self.voice = after_memories(viewpoint.voice[views], viewpoint.voice.max(initial=0) + 1)

        # Passages are neighbours only within a run: no heading and no absence between them.
        run, scene = after_memories(scene + self.gaps[views], alone), after_memories(scene, alone)
        order = np.arange(self.count)
        opens = np.diff(run, prepend=-1) != 0
        self.follows = (~opens[1:]).astype(np.float32)
        self.run_start = np.maximum.accumulate(order * opens)
        self.run_end = np.append(np.flatnonzero(opens)[1:], self.count)[opens.cumsum() - 1] - 1
        self.scene_starts = np.flatnonzero(np.diff(scene, prepend=-1))
        self.scene_order = (np.diff(scene, prepend=-1) != 0).cumsum() - 1

        self.traits = index.traits.values[self.text]
        self.replies = np.append(False, (self.traits[:-1] & words.ASKS != 0) & ~opens[1:])  # it follows a question
        self.all_legible = not (self.traits & UNREAD).any()
        self.length = np.log(self.size, dtype=np.float32)
        self.prior = (order * (_RECENCY / max(1, self.count))).astype(np.float32)
        if self.first:
            importance, *fades = mind.memories.ages
            self.prior[: self.first] += (
                _MEMORY + _IMPORTANCE * (importance - 3) - _FADING * sum(mind.lived >= at for at in fades)
            )
        self.voices = self.voice.max(initial=0) + 1
        narrated = viewpoint.kind[views] != LINE
        self.narrated = after_memories(narrated, True)
        self.prose = np.count_nonzero(narrated) / max(1, len(views))  # a novel is 1, a chat 0
        self.named_by: defaultdict[int, set[int]] = defaultdict(set)
        for code, person in viewpoint.voices.items():
            for term in name_terms(person):
                self.named_by[term].add(code)


def name_terms(person: Person, aliases: bool = True) -> set[int]:
    """Terms that name this person."""
    return {term for name in (person.name, *(person.aliases if aliases else ())) for term in terms_of_name(name)}


def terms_of_name(name: str) -> set[int]:
    """A word of several terms, as in Chinese, is known by its pairs."""
    found: set[int] = set()
    for piece in pieces(name):
        terms = () if fold(piece) in TITLES else words.analyse(piece)[0]
        found.update(terms if len(terms) < 2 else words.pairs(np.array(terms, np.uint32)).tolist())
    return found
