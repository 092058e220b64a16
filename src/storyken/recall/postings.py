"""Which texts hold which terms, as a few sorted arrays."""

import numpy as np
from numpy.typing import NDArray

from storyken.recall import words
from storyken.recall.words import Terms
from storyken.story.columns import Ints

_RUN_RATIO = 8
_RANGE = np.array([[0], [0xFFFFFFFF]], np.uint64)


class Postings:
    """Each posting is one number: the term's hash (32 bits), the text (24) and how often the term is in it (8).

    Texts are only ever added. One that leaves a viewpoint stays here, and the viewpoint does not count it.
    """

    def __init__(self) -> None:
        self._runs: list[NDArray[np.uint64]] = [np.zeros(0, np.uint64)]

    @property
    def nbytes(self) -> int:
        return sum(run.nbytes for run in self._runs)

    def add(self, texts: Ints, sizes: Ints, terms: Terms) -> None:
        """`terms` holds each text's terms in turn, `sizes` of them. Pairs of terms are indexed as terms are."""
        owners = np.repeat(texts.astype(np.uint32) << 8, sizes)
        real = terms != words.END
        paired = real[:-1] & real[1:]
        run = np.concatenate([terms[real], words.pairs(terms)[paired]], dtype=np.uint64)
        run <<= 32
        run |= np.concatenate([owners[real], owners[:-1][paired]])
        run.sort()
        firsts = np.flatnonzero(np.concatenate([[True], run[1:] != run[:-1], [True]])) if len(run) else np.zeros(1, int)
        run = run[firsts[:-1]] | np.minimum(np.diff(firsts), 255).astype(np.uint8)
        while self._runs and len(self._runs[-1]) <= _RUN_RATIO * len(run):
            run = np.concatenate([self._runs.pop(), run])
            run.sort(kind="stable")
        self._runs.append(run)

    def lookup(self, terms: Terms) -> tuple[Ints, Ints, Ints]:
        """For each occurrence: which of these terms, in which text, and how many times."""
        bounds = (terms.astype(np.uint64) << 32) | _RANGE
        numbers = np.arange(len(terms))
        whiches, postings = [], []
        for run in self._runs:
            first, last = run.searchsorted(bounds)
            counts = last - first
            which = numbers.repeat(counts)
            whiches.append(which)
            postings.append(run[(last - counts.cumsum())[which] + np.arange(len(which))])
        if len(self._runs) > 1:
            whiches, postings = [np.concatenate(whiches)], [np.concatenate(postings)]
        found = postings[0].view(np.intp)
        return whiches[0], (found >> 8) & 0xFFFFFF, found & 0xFF
