"""Decides what each note changes, given what the story or the world already holds."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from storyken.errors import ConflictError, InvalidInputError, NotFoundError
from storyken.formats.vault.notes import Note, Warnings, blaming
from storyken.formats.vault.reading import Item
from storyken.story.learned import LEARNED, fingerprint
from storyken.story.memory import Memory
from storyken.story.world import Entry, Setting, kind_of

_CARRIED = "carried-"  # in place of LEARNED, in the id of a memory that has become a core one


class Kept(NamedTuple):
    """A memory that a character has."""

    memory: Memory
    learned: bool = False  # and not edited since
    standing: str | None = None  # superseded, merged or dormant


@dataclass(frozen=True)
class Holdings:
    """A story or a world, as a vault sees it."""

    setting: Setting
    memories: Mapping[str, Kept]
    story: str | None = None
    grounded: Callable[[Memory], Memory] | None = None  # raises unless its evidence stands


class Outcome(NamedTuple):
    note: Note
    old: Memory | Entry | None
    new: Memory | Entry  # `old` itself, if nothing changes


def seal(memory: Memory) -> str:
    """Tells whether a note was changed, even if the story has moved on since it was written."""
    return fingerprint(memory.model_dump_json(exclude={"character", "basis"}, exclude_defaults=True))


@dataclass
class Merger:
    holdings: Holdings
    warnings: Warnings
    _taken: dict[tuple[str, str], Note] = field(default_factory=dict)

    def outcomes(self, items: Sequence[Item]) -> Iterator[Outcome]:
        for item in items:
            other = self._taken.setdefault((kind_of(item.part), item.part.id), item.note)
            if other is not item.note:
                raise InvalidInputError(
                    f"{other.path} and {item.note.path} stand for the same {kind_of(item.part)}. "
                    "Remove the `id` from the copy, or rename it if it has none."
                )
        for item in items:
            note, part = item.note, self._identified(item)
            with blaming(note.path):
                outcome = self._memory(note, part) if isinstance(part, Memory) else self._entry(note, part)
            if outcome:
                yield outcome

    def _identified(self, item: Item) -> Memory | Entry:
        kind = kind_of(item.part)
        held = self.holdings.setting.holding(kind)
        for former in () if item.part.id in held else item.former_ids:
            if former in held and self._taken.setdefault((kind, former), item.note) is item.note:
                return item.part.model_copy(update={"id": former})
        return item.part

    def _entry(self, note: Note, entry: Entry) -> Outcome:
        old = self.holdings.setting.entries.get(entry.id)
        told = {name: getattr(entry, name) for name in ("title", "text", "keys", "known_by")}
        return _outcome(note, old, old.model_copy(update=told) if old else entry)

    def _memory(self, note: Note, memory: Memory) -> Outcome | None:
        holdings, is_learned = self.holdings, memory.id.startswith(LEARNED)
        untouched = is_learned and note.raw("learned") == seal(memory)
        at_home = holdings.story is not None and note.raw("story") == holdings.story
        if kept := holdings.memories.get(memory.id):
            old, memory = kept.memory, memory.model_copy(update={"basis": kept.memory.basis})
            if old.character != memory.character:
                raise ConflictError("its id is that of another character's memory. Remove the `id` to make a new one")
            if untouched or memory == old:
                return Outcome(note, old, old)
            if is_learned and (old.kind == "forgot") != (memory.kind == "forgot"):
                raise InvalidInputError("a learned memory cannot become a forgetting, or stop being one")
            if is_learned and memory.kind == "forgot":
                return _outcome(note, old, memory.model_copy(update={"evidence": ()}))
            if memory.evidence == old.evidence:
                return Outcome(note, old, memory)
            if old.evidence or at_home:
                return _outcome(note, old, self._grounded(memory))
        elif at_home and (is_learned or memory.evidence):
            # As a core memory, it would bring back what a rewind or a purge took away.
            if untouched or not (standing := self._standing(memory)):
                self.warnings.add("Skipped, since the story no longer has the memory or its evidence", note.path)
                return None
            return Outcome(note, None, standing)
        return self._carried(note, memory, kept.memory if kept else None)

    def _carried(self, note: Note, memory: Memory, old: Memory | None) -> Outcome | None:
        """A memory from somewhere else."""
        core_id = _CARRIED + memory.id.removeprefix(LEARNED) if memory.id.startswith(LEARNED) else memory.id
        if not memory.evidence and core_id == memory.id:
            return _outcome(note, old, memory)
        old = old or self.holdings.setting.memories.get(core_id)
        if (not old or old.id == memory.id) and (standing := self._standing(memory)):
            return Outcome(note, old, standing)
        if (other := self._taken.setdefault(("memory", core_id), note)) is not note:
            raise InvalidInputError(f"{other.path} stands for the same memory. Remove one of them")
        if memory.status != "active" or note.raw("standing"):
            self.warnings.add("Skipped, since its evidence is not here and it is no longer current", note.path)
            return None
        outcome = _outcome(note, old, memory.model_copy(update={"id": core_id, "evidence": ()}))
        if outcome.new is not old:
            self.warnings.add("Made a core memory, since its evidence is not here", note.path)
        return outcome

    def _standing(self, memory: Memory) -> Memory | None:
        try:
            return self._grounded(memory) if memory.evidence else None
        except (InvalidInputError, NotFoundError):
            return None

    def _grounded(self, memory: Memory) -> Memory:
        if not memory.evidence:
            return memory
        if not self.holdings.grounded:
            raise InvalidInputError("a world has no events, so its memories have no evidence")
        found = self.holdings.grounded(memory).evidence
        evidence = tuple(given if given.quote else item for given, item in zip(memory.evidence, found, strict=True))
        return memory.model_copy(update={"evidence": evidence})


def _outcome(note: Note, old: Memory | Entry | None, new: Memory | Entry) -> Outcome:
    return Outcome(note, old, old if old and old == new else new)
