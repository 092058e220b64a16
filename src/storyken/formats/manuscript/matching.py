"""Which paragraphs of a new draft are which of the old one."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from itertools import pairwise

from storyken.story.changes import rising

Item = tuple[str, str]  # a kind and a text

_ALIKE = 0.4  # the share of their words that an edited paragraph has in common with its old self
_NEAR = 40  # how far from its expected place an edited paragraph is sought


def matched(old: Sequence[Item], new: Sequence[Item]) -> tuple[dict[int, int], list[int]]:
    """For each new position that has one, its old position; and which of the new positions were moved to."""
    olds, news = Counter(old), Counter(new)
    where = {item: at for at, item in enumerate(old) if olds[item] == 1 == news[item]}
    pairs = {at: where[item] for at, item in enumerate(new) if item in where}
    unique = dict(pairs)
    steady = rising(list(pairs.items()))
    taken = set(pairs.values())
    # What repeats ("Yes.", a scene break) goes with the paragraph beside it, wherever that has gone.
    for step, order in ((1, range(len(new))), (-1, range(len(new) - 1, -1, -1))):
        for at in order:
            was = pairs[at - step] + step if at - step in pairs else -1
            if at not in pairs and 0 <= was < len(old) and was not in taken and old[was] == new[at]:
                pairs[at] = was
                taken.add(was)
    for (a, b), (c, d) in pairwise([(-1, -1), *steady, (len(new), len(old))]):
        left, right = (
            [at for at in range(b + 1, d) if at not in taken],
            [at for at in range(a + 1, c) if at not in pairs],
        )
        if left and right:
            pairs |= _in_a_gap(old, new, left, right)
    return pairs, sorted(unique.keys() - dict(steady).keys())


def _in_a_gap(old: Sequence[Item], new: Sequence[Item], left: list[int], right: list[int]) -> dict[int, int]:
    if len(left) == len(right) == 1:  # rewritten in place, however freely
        return {right[0]: left[0]} if old[left[0]][0] == new[right[0]][0] else {}
    same = defaultdict[Item, deque[int]](deque)
    for was in left:
        same[old[was]].append(was)
    pairs = {at: same[new[at]].popleft() for at in right if same[new[at]]}
    taken = set(pairs.values())
    left, right = [was for was in left if was not in taken], [at for at in right if at not in pairs]
    words, scores = {was: _words(old[was][1]) for was in left}, []
    for rank, at in enumerate(right):
        own, expected = _words(new[at][1]), rank * len(left) // len(right)
        for near in range(max(0, expected - _NEAR), min(len(left), expected + _NEAR)):
            was = left[near]
            alike = 2 * len(own & words[was]) / (len(own) + len(words[was]) or 1)
            if old[was][0] == new[at][0] and (alike >= _ALIKE or new[at][0] == "scene"):
                scores.append((-alike, abs(near - expected), at, was))
    for _, _, at, was in sorted(scores):
        if at not in pairs and was not in taken:
            pairs[at] = was
            taken.add(was)
    return pairs


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))
