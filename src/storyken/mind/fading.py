"""How memories fade with the story that a character lives through, and what sleep does to them."""

from collections import defaultdict
from collections.abc import Sequence

from storyken.recall import words
from storyken.recall.held import NEVER, Held

_CLEAR_FOR = {1: 40, 2: 100, 3: 250}  # passages, by importance. Each step of emotion adds as much again.
_FADED_AFTER = 2.5  # times that
_LASTING = ("fact", "intention", "forgot", "skill", "summary")
_MERGED = ("episode", "belief", "skill")
_THE_SAME = 0.7
_MOST_EVIDENCE = 20
_NEGATIONS = frozenset(words.read("not no never nobody nothing")[0])
_NUMBERS = frozenset(words.read("one two three four five six seven eight nine ten twelve twenty hundred thousand")[0])


def age(held: Held, since: int, fading: bool) -> None:
    """Set when it fades, given how many passages they had lived when they last met it."""
    memory = held.memory
    lasts = memory.importance > 3 or memory.intensity > 2 or memory.kind in _LASTING or not held.views
    if fading and memory.strength:
        held.fading, held.faded = (NEVER if memory.strength in kept else 0 for kept in (["clear"], ["clear", "fading"]))
    elif fading and not lasts:
        clear = _CLEAR_FOR[memory.importance] * (1 + memory.intensity)
        held.fading, held.faded = since + clear, since + int(clear * _FADED_AFTER)


def sleep(held: Sequence[Held], views: int, lived: int) -> dict[int, Held]:
    """What the latest sleep left, when they had that many views. Returns the gist of each view that has only one."""
    before = [item for item in held if item.current and max(item.views, default=-1) < views]
    _merge([item for item in before if item.origin == "learned" and item.memory.kind in _MERGED])
    gists: dict[int, Held] = {}
    for item in before:
        item.pressed = item.current and lived >= item.faded
        if item.pressed:
            gists.update(dict.fromkeys(item.views, item))
    whole = [item for item in held if item.current and item.memory.kind not in ("mood", "summary") and not item.pressed]
    kept = {view for item in whole for view in item.views}
    return {view: item for view, item in gists.items() if view not in kept}


def _merge(held: Sequence[Held]) -> None:
    """The fuller telling, or else the later, stands for both. It lasts as long as either would."""
    holding: defaultdict[int, list[int]] = defaultdict(list)
    terms = [list(dict.fromkeys(words.read(item.memory.body)[0])) for item in held]
    for at, item in enumerate(held):
        # Whatever says the same holds one of any few of its words, so the rarest are enough to look under.
        rarest = sorted(terms[at], key=lambda term: len(holding[term]))[: int(len(terms[at]) * (1 - _THE_SAME)) + 1]
        for other in sorted({other for term in rarest for other in holding[term] if held[other].current}):
            for less, more in ((other, at), (at, other)):
                if (
                    held[less].current
                    and held[more].current
                    and _holds(held[more], terms[more], held[less], terms[less])
                ):
                    _absorb(held[more], held[less])
        for term in terms[at] if item.current else ():
            holding[term].append(at)


def _absorb(kept: Held, other: Held) -> None:
    other.replaced_by = kept
    kept.views, kept.lessons = (*other.views, *kept.views), (*other.lessons, *kept.lessons)
    kept.fading, kept.faded = max(other.fading, kept.fading), max(other.faded, kept.faded)
    evidence = tuple(dict.fromkeys([*other.memory.evidence, *kept.memory.evidence]))[-_MOST_EVIDENCE:]
    importance = max(other.memory.importance, kept.memory.importance)
    kept.memory = kept.memory.model_copy(update={"evidence": evidence, "importance": importance})


def _holds(new: Held, new_terms: list[int], old: Held, old_terms: list[int]) -> bool:
    """Whether one says all that the other does, with no word swapped or moved, and no "not" or number added."""
    if old.memory.kind != new.memory.kind or old.memory.told_by != new.memory.told_by:
        return False
    rest, extra = iter(new_terms), set(new_terms).difference(old_terms)
    numbered = {word for word in new.memory.body.split() if any(map(str.isdigit, word))}.difference(
        old.memory.body.split()
    )
    fuller = all(term in rest for term in old_terms) and len(old_terms) >= _THE_SAME * len(new_terms)
    return fuller and not numbered and extra.isdisjoint(_NEGATIONS | _NUMBERS)
