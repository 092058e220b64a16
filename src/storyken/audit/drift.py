"""Whether two bodies of speech differ by more than chance, and by enough to notice.

The sentences of one passage are not independent, so each passage counts as one observation.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, pairwise
from statistics import NormalDist, fmean
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from storyken.audit.fingerprints import Sample
from storyken.story.voice import Measure

MEASURES: tuple[Measure, ...] = get_args(Measure)
LEAST_PASSAGES = 6

_STRETCH = 10  # passages, where a scene has many
_SHARES = 2  # the measures from this one on are shares, and those before it are of the logarithms of lengths
# Everyone talks differently in a quarrel and in a lecture, so a difference must also be this large.
_NOTICEABLE = np.array([math.log(2), 0.5, 0.4, 0.5, 0.5, 0.5])
_PET_WORD_IN = 10  # one in so many words counts in full, since a long speech has more of any word

Floats = NDArray[np.float64]


class Contrast(NamedTuple):
    """For each measure: how far apart two bodies are in standard errors, and whether a reader would notice."""

    scores: Floats
    noticeable: NDArray[np.bool_]

    def beyond(self, bar: float) -> list[Measure]:
        return [MEASURES[at] for at in np.flatnonzero(self.noticeable & (np.abs(self.scores) > bar))]


def bar(comparisons: int, risk: float) -> float:
    """The score that chance passes in any of so many comparisons, on any measure, with at most this risk."""
    return -NormalDist().inv_cdf(risk / (2 * len(MEASURES) * max(comparisons, 1)))


def stretches(scenes: Sequence[int]) -> Iterator[range]:
    """Cuts passages, given the scene of each. A long scene is split, and short ones are taken together."""
    start = stop = 0
    for _, passages in groupby(scenes):
        size = len(list(passages))
        start, stop = stop if size >= LEAST_PASSAGES else start, stop + size
        if stop - start >= LEAST_PASSAGES:
            count = max(1, (stop - start) // _STRETCH)
            yield from (
                range(*ends) for ends in pairwise(start + (stop - start) * n // count for n in range(count + 1))
            )
            start = stop


def between(one: Sequence[Sample], other: Sequence[Sample], pet_words: Collection[str]) -> Contrast:
    first, second = _sums(one, pet_words), _sums(other, pet_words)
    return Contrast(_scores(first, second), np.abs(_means(first) - _means(second)) >= _NOTICEABLE)


def within(
    samples: Sequence[Sample], cut: Sequence[range], pet_words: Collection[str], bar: float
) -> list[list[Measure]]:
    """The measures on which each stretch differs from the rest."""
    sums = np.array([_sums(samples[stretch.start : stretch.stop], pet_words) for stretch in cut])
    means, total = np.array([_means(each) for each in sums]), sums.sum(axis=0)
    # One odd stretch makes all the others differ from the rest. The middle one, or the earlier of two, is the norm.
    middle = np.argsort(means, axis=0, kind="stable")[[(len(cut) - 1) // 2, len(cut) // 2]].min(axis=0)
    noticeable = np.abs(means - means[middle, np.arange(len(MEASURES))]) >= _NOTICEABLE
    odd = np.array(
        [bool(Contrast(_scores(s, total - s), n).beyond(bar)) for s, n in zip(sums, noticeable, strict=True)]
    )
    # For the same reason, those that stand out are tried again, against only those that do not.
    usual = sums[~odd].sum(axis=0)
    return [Contrast(_scores(sums[at], usual), noticeable[at]).beyond(bar) if odd[at] else [] for at in range(len(cut))]


def _sums(samples: Sequence[Sample], pet_words: Collection[str]) -> Floats:
    """For each measure: how many passages have a value, their sum, and the sum of their squares."""
    logs = [[math.log(length) for length in each.lengths] for each in samples]
    centre = fmean(map(fmean, logs))
    values = np.array(
        [
            (
                fmean(own),
                fmean([abs(value - centre) for value in own]),
                each.fragments / len(own),
                each.questions / len(own),
                each.contracted / (each.contracted + each.in_full or math.nan),
                min(1, _PET_WORD_IN * len(each.words.intersection(pet_words)) / sum(each.lengths)),
            )
            for each, own in zip(samples, logs, strict=True)
        ]
    )
    return np.array([np.isfinite(values).sum(axis=0), np.nansum(values, axis=0), np.nansum(values**2, axis=0)])


def _means(sums: Floats) -> Floats:
    means: Floats = sums[1] / np.maximum(sums[0], 1)
    return means


def _scores(one: Floats, other: Floats) -> Floats:
    """Lengths go by their variance under shuffling. Shares go by likelihood, which holds for rare things too."""
    both = one + other
    count, mean, gap = np.maximum(both[0], 2), _means(both), _means(one) - _means(other)
    variance = np.maximum((both[2] - count * mean**2) / (count - 1), 1e-6)
    scores: Floats = gap * np.sqrt(one[0] * other[0] / count / variance)
    share, surprise = np.clip(mean[_SHARES:], 1e-9, 1 - 1e-9), np.zeros(len(MEASURES) - _SHARES)
    for sums in (one, other):
        own = np.clip(_means(sums)[_SHARES:], 1e-9, 1 - 1e-9)
        surprise += sums[0, _SHARES:] * (own * np.log(own / share) + (1 - own) * np.log((1 - own) / (1 - share)))
    scores[_SHARES:] = np.sign(gap[_SHARES:]) * np.sqrt(2 * np.maximum(surprise, 0))
    return scores
