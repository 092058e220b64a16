"""Viewpoints of one story, ready to search, kept until the story changes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from storyken.knowledge.cast import Cast, Viewer
from storyken.knowledge.gate import Gate
from storyken.knowledge.presence import Presence
from storyken.knowledge.sight import PartialViews
from storyken.knowledge.viewpoint import Lore, Viewpoint, Withheld
from storyken.recall.corpus import Corpus
from storyken.recall.encoder import Encoder
from storyken.recall.entries import Catalogue
from storyken.recall.index import Index
from storyken.store.encodings import Shelf
from storyken.store.log import Head
from storyken.story.columns import Numbering
from storyken.story.timeline import Timeline

K = TypeVar("K")
V = TypeVar("V")

_VIEWERS_HELD = 8
_CORPUS_BYTES_PER_VIEW = 130


@dataclass
class Lens:
    """One viewer's sight of the story at one point."""

    gate: Gate
    lore: Lore
    searched: Corpus | None = None

    @cached_property
    def viewpoint(self) -> Viewpoint:
        return self.gate.viewpoint(self.lore)

    @cached_property
    def withheld(self) -> Withheld:
        return self.gate.withheld()


def _remembered(held: dict[K, V], key: K, make: Callable[[], V]) -> V:
    value = held[key] = held.pop(key) if key in held else make()
    if len(held) > _VIEWERS_HELD:
        del held[next(iter(held))]
    return value


class Lenses:
    def __init__(self, timeline: Timeline, presence: Presence, shelf: Shelf) -> None:
        self._timeline, self._presence, self._shelf = timeline, presence, shelf
        self._head: Head | None = None
        self._cast: Cast
        self._lenses: dict[object, Lens] = {}
        self._lore: dict[object, Lore] = {}
        self._partial: dict[frozenset[str], PartialViews] = {}
        self._catalogues: dict[tuple[Lore, str], Catalogue] = {}
        self._passages: dict[str, Index] = {}
        self._entries: dict[str, Index] = {}

    @property
    def nbytes(self) -> int:
        indexes = sum(index.nbytes for index in (*self._passages.values(), *self._entries.values()))
        return indexes + len(self._lenses) * len(self._timeline) * _CORPUS_BYTES_PER_VIEW

    def look_at(self, head: Head, cast: Cast) -> None:
        if head != self._head:
            if self._head and cast.setting is not self._cast.setting:
                self._lore, self._catalogues, self._partial = {}, {}, {}
            self._head, self._cast, self._lenses = head, cast, {}

    def gate(self, viewer: Viewer, as_of: str | None, replacing: str | None = None) -> Gate:
        timeline = self._timeline
        end, left_out = timeline.end(replacing or as_of), timeline.position(replacing) if replacing else None
        # Entrances and exits marked just after a reply still stand when that reply is written again.
        while replacing and end < timeline.end(as_of) and timeline.events[end].kind in ("enter", "leave"):
            end += 1
        cast, met = self._cast, self._presence.before(end).met
        if met != cast.speakers:
            cast = Cast(cast.setting, cast.options, met)
        return Gate(timeline, self._presence, cast, viewer, end, self.partial, left_out)

    def lens(self, viewer: Viewer, as_of: str | None, replacing: str | None = None) -> Lens:
        def make() -> Lens:
            gate = self.gate(viewer, as_of, replacing)
            rules = (viewer.ids, frozenset(gate.controls.groups), frozenset(gate.controls.entries.items()))
            return Lens(gate, _remembered(self._lore, rules, gate.lore))

        return _remembered(self._lenses, (viewer.ids, viewer.name, as_of, replacing), make)

    def partial(self, viewer: Viewer) -> PartialViews:
        return _remembered(self._partial, viewer.ids, lambda: PartialViews(self._timeline, viewer, self._cast))

    def corpus(self, lens: Lens, encoder: Encoder) -> Corpus:
        index = self.passages(encoder)
        if lens.searched is None or lens.searched.index is not index or lens.searched.outgrown:
            lens.searched = Corpus(lens.viewpoint, index)
        return lens.searched

    def catalogue(self, lens: Lens, encoder: Encoder) -> Catalogue:
        key = (lens.lore, encoder.name)
        return _remembered(self._catalogues, key, lambda: Catalogue(lens.lore, self.entries(encoder)))

    def all_entries(self, lens: Lens, encoder: Encoder) -> Catalogue:
        """A catalogue in which pinned and keyed entries are found by meaning too."""

        def make() -> Catalogue:
            plain = [entry.model_copy(update={"pinned": False, "keys": ()}) for entry in lens.lore.entries]
            return Catalogue(Lore(plain, lens.lore.people), self.entries(encoder))

        return _remembered(self._catalogues, (lens.lore, f"all {encoder.name}"), make)

    def passages(self, encoder: Encoder) -> Index:
        if encoder.name not in self._passages:
            self._passages[encoder.name] = Index(self._timeline.texts, encoder, self._shelf)
        return self._passages[encoder.name]

    def entries(self, encoder: Encoder) -> Index:
        if encoder.name not in self._entries:
            shelf = replace(self._shelf, borrowed=self._cast.options.world)
            self._entries[encoder.name] = Index(Numbering[str](), encoder, shelf)
        return self._entries[encoder.name]
