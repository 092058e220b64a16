"""What a transcript or a list of events holds, and the cast that it implies."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from storyken import limits
from storyken.errors import TooLargeError
from storyken.story.names import GROUP, fold, short_forms
from storyken.story.sent import NewEvent


@dataclass(frozen=True)
class Telling:
    """Events with no history, and what the reader of their file had doubts about."""

    format: str
    events: list[NewEvent]
    warnings: list[str]


def spellings(written: Iterable[str]) -> dict[str, str]:
    """One spelling for each folded name: the first in mixed case, if there is one."""
    chosen: dict[str, str] = {}
    for name in dict.fromkeys(written):
        held = chosen.setdefault(key := fold(name), name)
        if (held.isupper() or held.islower()) and not (name.isupper() or name.islower()):
            chosen[key] = name
    return chosen


def _named(event: NewEvent) -> Iterator[str]:
    yield from filter(None, [event.speaker])
    for names in _lists(event):
        yield from names


def _lists(event: NewEvent) -> Iterator[tuple[str, ...]]:
    """Names that stand side by side, and so belong to different people."""
    yield (*(event.present or ()), *(event.hearing or ()), *(event.asleep or ()))
    yield tuple(name for name in event.who or () if not name.startswith(GROUP))
    for part in event.parts or ():
        yield (*filter(None, [part.by]), *part.to)


def people_in(events: Sequence[NewEvent]) -> dict[str, str]:
    """Every name that speaks, is present or is the subject of an event, in order of appearance."""
    told = (event for event in events if event.kind != "note")
    names = spellings(name for event in told for name in _named(event))
    if len(names) > limits.LIST_ITEMS:
        raise TooLargeError(f"The file names {len(names):,} people, and one import takes {limits.LIST_ITEMS:,}.")
    return names


def cast_of(events: Sequence[NewEvent]) -> tuple[list[str], list[str]]:
    """The main names, and warnings. Short forms are left out, and the roster then finds their bearers.

    Taking two people for one would hand each the other's secrets, so in doubt they stay apart.
    """
    names = people_in(events)
    speaking = set(map(fold, {event.speaker for event in events if event.speaker and event.kind != "note"}))
    lists_with: defaultdict[str, set[int]] = defaultdict(set)
    for number, present in enumerate({people for event in events for people in _lists(event)}):
        for name in present:
            lists_with[fold(name)].add(number)

    kept, warnings = set(), []
    bearers: defaultdict[str, list[str]] = defaultdict(list)
    for key in sorted(names, key=lambda key: -len(key.split())):
        longer = bearers[key]
        if key not in speaking:
            if len(longer) > 1 or (longer and lists_with[key].isdisjoint(lists_with[longer[0]])):
                continue
        elif len(longer) == 1 and longer[0] not in speaking and _first_name(key, longer[0]):
            if lists_with[key].isdisjoint(lists_with[longer[0]]):
                speaking.add(longer[0])
                continue
        elif longer:
            warnings.append(
                f"{names[key]!r} and {names[longer[0]]!r} were taken for different people. "
                "If they are one, write the name the same way throughout."
            )
        kept.add(key)
        for form in set(short_forms(key)):
            bearers[form].append(key)
    return [name for key, name in names.items() if key in kept], warnings


def _first_name(short: str, full: str) -> bool:
    """True of Luc and Luc Moreau, but not of Guard and Second Guard, or Guard 2."""
    return full.startswith(f"{short} ") and len(full) > len(short) + 2 and not any(map(str.isdigit, full))
