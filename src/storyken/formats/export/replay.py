"""Plays an exported log through, to be sure that the engine can stand at every one of its revisions."""

import re
from collections import Counter
from collections.abc import Mapping

from storyken import limits
from storyken.errors import InvalidInputError
from storyken.formats.export.document import SpliceItem, StoryPart
from storyken.story.changes import runs
from storyken.story.layer import OPTIONS, record_kind

# A few bytes of runs can list a whole story again, so the size of the file does not bound the work.
MOST_LISTED = 50 * limits.EVENTS_PER_STORY
RUNS = re.compile(r"(?:[0-9]{1,16}(?:-[0-9]{1,16})?(?:,(?!\Z)|\Z))*+")


class _Track:
    """One of a story's two lists. It holds a key for each record, and no key may stand in it twice."""

    def __init__(self, keys: Mapping[int, str]) -> None:
        numbers = sorted(keys)
        self._rank = {number: rank for rank, number in enumerate(numbers)}
        self._keys = [keys[number] for number in numbers]
        self._held: set[str] = set()
        self.standing: list[str] = []

    def apply(self, splice: SpliceItem) -> None:
        start, stop, size = splice.start, splice.stop, len(self.standing)
        if not start <= stop <= size:
            raise InvalidInputError(f"positions {start} to {stop} lie outside the {splice.track} track of {size}")
        self._held.difference_update(self.standing[start:stop])
        new: list[str] = []
        for run in runs(splice.records):
            first, last = self._rank.get(run.start), self._rank.get(run.stop - 1)
            if first is None or last is None or not run or last - first + 1 != len(run):
                named = f"record {run.start}" if len(run) == 1 else f"one of records {run.start}-{run.stop - 1}"
                raise InvalidInputError(f"{named} is missing, or does not belong on the {splice.track} track")
            keys, before = self._keys[first : last + 1], len(self._held)
            self._held.update(keys)
            new += keys
            if len(self._held) != before + len(keys):
                [(key, _)] = Counter([*self.standing[:start], *new, *self.standing[stop:]]).most_common(1)
                raise InvalidInputError(f"the {key} would stand twice")
        self.standing[start:stop] = new
        if len(self.standing) > limits.EVENTS_PER_STORY:
            raise InvalidInputError(f"a story holds at most {limits.EVENTS_PER_STORY:,} events")


def replay(story: StoryPart) -> list[int]:
    """How many events stand after each revision."""
    _check_versions(story)
    _check_runs(story)
    purged = {number: f"purged record {number}" for number in story.purged}
    events = _Track(purged | {r.number: f"event id {r.event.id!r}" for r in story.records if r.event})
    setting = _Track(
        {
            r.number: OPTIONS if r.options else f"{record_kind(piece, r.copied)} id {getattr(piece, 'id', '')!r}"
            for r in story.records
            if (piece := r.piece)
        }
    )
    sizes = []
    for change in story.changes:
        try:
            for splice in change.splices:
                (events if splice.track == "events" else setting).apply(splice)
            if setting.standing[:1] != [OPTIONS]:
                raise InvalidInputError("the options must come first on the setting track")
        except InvalidInputError as error:
            raise InvalidInputError(f"in revision {change.revision}, {error}") from None
        sizes.append(len(events.standing))
    if missing := set(purged.values()).intersection(events.standing):
        raise InvalidInputError(f"the last revision still holds the {min(missing)}")
    return sizes


def _check_runs(story: StoryPart) -> None:
    listed = 0
    for change in story.changes:
        for splice in change.splices:
            if not RUNS.fullmatch(splice.records):
                raise InvalidInputError(f"in revision {change.revision}, records must be runs such as '1-40,52'")
            listed += sum(map(len, runs(splice.records)))
        if listed > MOST_LISTED:
            raise InvalidInputError(f"by revision {change.revision}, it lists more than {MOST_LISTED:,} records")


def _check_versions(story: StoryPart) -> None:
    """A purge finds an event's versions by their id and origin, and would miss one that differed."""
    first = {record.number: record for record in story.records}
    for record in story.records:
        if record.event and record.origin:
            other = first.setdefault(record.origin, record)
            if not other.event or (other.event.id, other.origin or other.number) != (record.event.id, record.origin):
                raise InvalidInputError(
                    f"records {other.number} and {record.number} are given as versions of one event, "
                    "but differ in id or origin"
                )
