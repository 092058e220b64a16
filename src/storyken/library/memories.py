"""`story.memories` and `world.memories`: reading what characters hold, and writing it by hand."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, Literal, overload

from storyken import limits
from storyken.errors import InvalidInputError, NotFoundError
from storyken.knowledge.sight import NONE
from storyken.knowledge.stretches import LESSON
from storyken.knowledge.viewpoint import Viewpoint
from storyken.knowledge.vocabulary import words_of
from storyken.library.engine import Engine
from storyken.library.lenses import Lens
from storyken.library.live import LiveStory
from storyken.library.parts import Holder
from storyken.recall.held import Held
from storyken.story.fields import Id, Name, checked
from storyken.story.learned import LEARNED
from storyken.story.memory import Evidence, Memory, MemoryKind, Origin, Status, Strength

MemoryInput = Memory | Mapping[str, Any]
Standing = Status | Literal["merged", "dormant"]
_QUOTE_TOKENS = 60
_GONE = ("removed", "rejected")


@dataclass(slots=True)
class HeldMemory:
    """A memory as the author sees it, always with its full text. If it is `pressed`, the character has only the gist.

    `replaced_by` is the newer fact, or the memory that this was merged into. A dormant one rests on an event that the
    character has no view of now.
    """

    id: str
    character: str
    kind: MemoryKind
    title: str | None
    body: str
    gist: str
    keys: list[str]
    about: list[str]
    importance: int
    emotion: str | None
    intensity: int
    trust: int
    strength: Strength
    pressed: bool
    source: Literal["seen", "told"]
    told_by: str | None
    evidence: list[Evidence]
    origin: Origin
    status: Standing
    replaced_by: str | None


@dataclass(slots=True)
class ImportedVault:
    """How many notes were added, updated and found unchanged. The warnings name those that were skipped."""

    added: int
    updated: int
    unchanged: int
    warnings: list[str]


def shown(held: Held, name: str, lived: int = 0, dormant: bool = False) -> HeldMemory:
    memory, newer = held.memory, held.replaced_by
    replaced: Standing = "superseded" if memory.kind == "fact" else "merged"
    return HeldMemory(
        **memory.model_dump(
            include={"id", "kind", "title", "body", "importance", "emotion", "intensity", "trust", "told_by"}
        ),
        character=name,
        gist=held.gist,
        keys=list(memory.keys),
        about=list(memory.about),
        strength=held.strength(lived),
        pressed=held.pressed,
        source="told" if memory.told_by else "seen",
        evidence=list(memory.evidence),
        origin=held.origin,
        status="dormant" if dormant else replaced if newer else memory.status,
        replaced_by=newer.memory.id if newer else None,
    )


def _is_listed(memory: HeldMemory) -> bool:
    return memory.status not in _GONE and memory.kind != "summary"


class Memories:
    """A world's core memories. A story's have all the same methods."""

    def __init__(self, holder: Holder) -> None:
        self._holder = holder

    def __iter__(self) -> Iterator[HeldMemory]:
        return iter(self.list())

    def add(self, memory: MemoryInput | None = None, /, **fields: Any) -> HeldMemory:
        """Write one, given whole or as keywords. It needs at least `character` and `body`."""
        given = memory.model_dump(exclude_unset=True) if isinstance(memory, Memory) else memory or {}
        return self.extend([{**given, **fields} if isinstance(given, Mapping) else given])[0]

    def extend(self, memories: Sequence[MemoryInput]) -> Sequence[HeldMemory]:
        """Write several, all or none."""
        new: list[Memory] = checked(list[Memory], memories, "memories")
        if any(memory.id.startswith(LEARNED) for memory in new):
            raise InvalidInputError(
                f"An id that starts with {LEARNED!r} is a learned memory's. Update it, or leave the id out."
            )
        added = self._holder.add(self._grounded(new))
        owners = dict.fromkeys(part.character for part in added if isinstance(part, Memory))
        listed = {memory.id: memory for owner in owners for memory in self.list(owner, removed=True)}
        return [listed[part.id] for part in added]

    def get(self, memory_id: str) -> HeldMemory:
        memory_id, setting = checked(Id, memory_id, "memory"), self._holder.setting()
        owner = written.character if (written := setting.memories.get(memory_id)) else None
        for memory in self.list(owner if owner in setting.characters else None):
            if memory.id == memory_id:
                return memory
        raise NotFoundError(f"There is no memory {memory_id!r}. List the memories to see their ids.")

    def update(self, memory_id: str, /, **changes: Any) -> HeldMemory:
        """Change only the fields given. An edited memory is kept through a rebuild."""
        shown, setting = self.get(memory_id), self._holder.setting()
        old = setting.memories.get(shown.id) or self._learned(shown)
        if changes.pop("id", old.id) != old.id or changes.pop("character", old.character) not in (
            old.character,
            shown.character,
        ):
            raise InvalidInputError("A memory's id and character cannot be changed. Write another memory.")
        new: Memory = checked(Memory, old.model_dump() | changes, "memory")
        if old.id.startswith(LEARNED) and (old.kind == "forgot") != (new.kind == "forgot"):
            raise InvalidInputError(
                "A learned memory cannot become a forgetting, or stop being one. Remove it instead."
            )
        new = self._grounded([new])[0] if "evidence" in changes else new
        self._put(new if old.id in setting.memories or new.kind == "forgot" else self._taken_over(old, new))
        return next(memory for memory in self.list(old.character, removed=True) if memory.id == old.id)

    def remove(self, memory_id: str) -> None:
        """A learned memory stays removed through a rebuild. Removing a learned *forgot* gives back what was lost."""
        memory = self.get(memory_id)
        if not memory.id.startswith(LEARNED):
            return self._holder.remove("memory", memory.id)
        old = self._holder.setting().memories.get(memory.id) or self._learned(memory)
        return self._put(blank(old))

    def import_vault(self, source: str | PathLike[str] | bytes, character: str | None = None) -> ImportedVault:
        """Read Markdown notes from a folder or a zip, all or none. `character` gets those that name nobody."""
        from storyken.library import vaults

        return vaults.take_in(self._holder, source, checked(Name | None, character, "character"))

    @overload
    def export_vault(self, folder: None = None, character: str | None = None) -> bytes: ...
    @overload
    def export_vault(self, folder: str | PathLike[str], character: str | None = None) -> None: ...
    def export_vault(self, folder: str | PathLike[str] | None = None, character: str | None = None) -> bytes | None:
        """Write a Markdown note for each memory into a folder, or with no folder return them as a zip."""
        from storyken.library import vaults

        return vaults.give_out(self._holder, folder, checked(Name | None, character, "character"))

    def list(
        self, character: str | None = None, *, as_of: str | None = None, removed: bool = False
    ) -> Sequence[HeldMemory]:
        """One character's memories or everyone's, oldest first, with those that are superseded, done or dormant."""
        setting = self._holder.setting(checked(Id | None, as_of, "as_of"))
        people = (
            [setting.roster.one(checked(Name, character, "character"))]
            if character is not None
            else list(setting.characters)
        )
        return [memory for memory in self._held(people, as_of) if removed or _is_listed(memory)]

    def _held(self, people: Sequence[str], as_of: str | None) -> Iterator[HeldMemory]:
        setting, wanted = self._holder.setting(), set(people)
        for memory in setting.memories.values():
            if memory.character in wanted:
                yield shown(Held(memory, "written", ()), setting.characters[memory.character].name)

    def _grounded(self, memories: Sequence[Memory]) -> Sequence[Memory]:
        if any(memory.evidence for memory in memories):
            raise InvalidInputError("A world has no events, so its memories have no evidence. Write it in a story.")
        return memories

    def _learned(self, memory: HeldMemory) -> Memory:
        raise NotFoundError(f"There is no memory {memory.id!r}.")

    def _taken_over(self, learned: Memory, edited: Memory) -> Memory:
        return edited

    def _put(self, memory: Memory) -> None:
        if memory.id in self._holder.setting().memories:
            self._holder.update("memory", memory.id, memory.model_dump())
        else:
            self._holder.add([memory])


def blank(memory: Memory) -> Memory:
    """What marks a memory as removed, and holds none of its words."""
    return Memory(
        id=memory.id,
        character=memory.character,
        kind="forgot" if memory.kind == "forgot" else "episode",
        body="Removed.",
        status="removed",
    )


class StoryMemories(Memories):
    """Core memories, those written for this story, and those learned in it."""

    def __init__(self, holder: Holder, engine: Engine, story: str) -> None:
        super().__init__(holder)
        self._engine, self._story = engine, story

    def _held(self, people: Sequence[str], as_of: str | None) -> Iterator[HeldMemory]:
        for person in people:
            with self._engine.reading(self._story) as live:
                lens = live.lenses.lens(live.cast_as_of(as_of).viewer(person), as_of)
                name, mind = lens.gate.viewer.name, lens.mind
                listed = {held.memory.id: shown(held, name, mind.lived) for held in mind.memories.held}
                for memory in lens.lore.memories if as_of is None else ():
                    if memory.id not in listed:
                        origin: Origin = "edited" if memory.id.startswith(LEARNED) else "written"
                        listed[memory.id] = shown(Held(memory, origin, ()), name, dormant=memory.status not in _GONE)
            yield from listed.values()

    def _grounded(self, memories: Sequence[Memory]) -> Sequence[Memory]:
        with self._engine.reading(self._story) as live:
            return [with_quotes(live, memory) if memory.evidence else memory for memory in memories]

    def _learned(self, memory: HeldMemory) -> Memory:
        with self._engine.reading(self._story) as live:
            namesakes = live.cast.roster.exactly(memory.character)
            lenses: Iterator[Lens] = (live.lenses.lens(live.cast.viewer(person), None) for person in namesakes)
            for held in (held for lens in lenses for held in lens.mind.memories.held if held.memory.id == memory.id):
                return held.memory.model_copy(update={"evidence": ()}) if memory.kind == "forgot" else held.memory
        return super()._learned(memory)

    def _taken_over(self, learned: Memory, edited: Memory) -> Memory:
        with self._engine.reading(self._story) as live:
            return taken_over(live.lenses.lens(live.cast.viewer(edited.character), None).viewpoint, learned, edited)


def taken_over(viewpoint: Viewpoint, learned: Memory, edited: Memory, rare: int = 1) -> Memory:
    """The model may have drawn on more than it quoted. Kept words that are in so few passages now cite those."""
    kept = set.intersection(*(words_of(memory.wording, memory.gist, *memory.keys) for memory in (learned, edited)))
    places: dict[str, list[str]] = {}
    views, cited = list(map(viewpoint.view, range(len(viewpoint)))), {item.event for item in edited.evidence}
    last = max((at for at, view in enumerate(views) if view.event in cited), default=0)
    for view in views if edited.kind == "summary" else views[: last + LESSON.most]:
        for word in words_of(view.text) & kept:
            places.setdefault(word, []).append(view.event)
    quotes = {event: word for word, events in sorted(places.items()) if len(events) <= rare for event in events}
    more = [Evidence(event=event, quote=word) for event, word in quotes.items() if event not in cited]
    return edited.model_copy(update={"evidence": (*edited.evidence, *more)[: limits.LIST_ITEMS]})


def opening(text: str) -> str:
    """As much of the start of a view as makes a quote."""
    from storyken.mind.pages import pieces

    return next(iter(pieces(text, _QUOTE_TOKENS)), "").strip()


def with_quotes(live: LiveStory, memory: Memory) -> Memory:
    """People are held to what models are: a memory of an event quotes the character's own view of it."""
    from storyken.mind.pages import Line
    from storyken.mind.quotes import Quotable

    if memory.kind == "forgot":
        raise InvalidInputError("To have someone forget events, add a `forget` event.")
    viewer = live.cast.viewer(live.cast.roster.one(memory.character))
    evidence = []
    for item in memory.evidence:
        position = live.timeline.position(item.event)
        view = live.lenses.lens(viewer, None).gate.sight.text.item(position)
        if view == NONE:
            raise InvalidInputError(
                f"{viewer.name} has no view of the event {item.event!r}. Disclose it, or leave it out."
            )
        text = live.timeline.texts.values[view]
        quoted = Quotable([Line.of(text)]).find(item.quote, least=1)
        if item.quote.strip() and not quoted:
            raise InvalidInputError(f"The quote is not in {viewer.name}'s view of the event {item.event!r}.")
        quote = quoted.words if quoted else opening(text)
        evidence.append(Evidence(event=item.event, quote=quote))
    return memory.model_copy(update={"evidence": tuple(evidence)})
