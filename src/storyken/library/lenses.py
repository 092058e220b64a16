"""Viewpoints of one story, ready to search, kept until the story changes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TypeVar

from storyken.knowledge.cast import Cast, Viewer
from storyken.knowledge.gate import Gate
from storyken.knowledge.grounds import Grounding, Grounds
from storyken.knowledge.presence import Presence
from storyken.knowledge.sight import PartialViews
from storyken.knowledge.stock import Stock
from storyken.knowledge.viewpoint import Lore, Viewpoint, Withheld
from storyken.knowledge.written import WrittenViews
from storyken.mind.holding import Holder
from storyken.recall.corpus import Corpus
from storyken.recall.encoder import Encoder
from storyken.recall.entries import Catalogue, Listing, Names, by_name
from storyken.recall.held import Mind, Recollection
from storyken.recall.index import Index
from storyken.store.encodings import Shelf
from storyken.store.log import Head
from storyken.story.columns import Numbering
from storyken.story.learned import Learned
from storyken.story.timeline import Timeline
from storyken.story.world import Setting

K = TypeVar("K")
V = TypeVar("V")

_VIEWERS_HELD, _MINDS_HELD = 8, 32
_CORPUS_BYTES_PER_VIEW, _MIND_BYTES_PER_VIEW = 130, 250


@dataclass
class Lens:
    """One viewer's sight of the story at one point."""

    gate: Gate
    lore: Lore
    grounding: Grounding
    holder: Holder
    reader: Callable[[], "Lens"]
    searched: Corpus | None = None

    @cached_property
    def viewpoint(self) -> Viewpoint:
        return self.gate.viewpoint(self.lore)

    @cached_property
    def _has_learned(self) -> bool:
        return any(self.gate.learned.counts[kind] for kind in ("lesson", "chapter"))

    @cached_property
    def grounds(self) -> Grounds:
        return self.grounding.of(self.gate, self.viewpoint, self._has_learned)

    @cached_property
    def mind(self) -> Mind:
        """The narrator and the author have the reader's summaries."""
        if not self._has_learned and not self.lore.memories and not self.gate.forgotten:
            return Mind(Recollection(self.gate.timeline.texts))
        if self.gate.viewer.role in ("narrator", "author"):
            return self.reader().mind
        return self.holder.mind(self.gate, self.viewpoint, self.grounds)

    @cached_property
    def withheld(self) -> Withheld:
        return self.gate.withheld()


def _remembered(held: dict[K, V], key: K, make: Callable[[], V], most: int = _VIEWERS_HELD) -> V:
    value = held[key] = held.pop(key) if key in held else make()
    if len(held) > most:
        del held[next(iter(held))]
    return value


class Lenses:
    def __init__(self, timeline: Timeline, presence: Presence, learned: Learned, shelf: Shelf) -> None:
        self._timeline, self._presence, self._learned, self._shelf = timeline, presence, learned, shelf
        self._head: Head | None = None
        self._cast: Cast
        self._stock: Stock
        self._listings: dict[tuple[Stock, str], Listing] = {}
        self._names: dict[Setting, Names] = {}
        self._lenses: dict[object, Lens] = {}
        self._lore: dict[object, Lore] = {}
        self._partial: dict[frozenset[str], PartialViews] = {}
        self._written: dict[frozenset[str], WrittenViews] = {}
        self._minds: dict[frozenset[str], tuple[Grounding, Holder]] = {}
        self._catalogues: dict[tuple[Lore, str], Catalogue] = {}
        self._passages: dict[str, Index] = {}
        self._entries: dict[str, Index] = {}

    @property
    def nbytes(self) -> int:
        indexes = sum(index.nbytes for index in (*self._passages.values(), *self._entries.values()))
        marks = sum(grounding.views for grounding, _ in self._minds.values())
        return indexes + marks * _MIND_BYTES_PER_VIEW + len(self._lenses) * len(self._timeline) * _CORPUS_BYTES_PER_VIEW

    def look_at(self, head: Head, cast: Cast) -> None:
        if head != self._head:
            if self._head and cast.setting is not self._cast.setting:
                self._lore, self._catalogues, self._partial, self._minds = {}, {}, {}, {}
                if not self._stock.is_of(cast.setting):
                    self._stock, self._listings = Stock(cast.setting), {}
            elif not self._head:
                self._stock = Stock(cast.setting)
            self._head, self._cast, self._lenses = head, cast, {}

    def gate(self, viewer: Viewer, as_of: str | None, replacing: str | None = None, hindsight: bool = False) -> Gate:
        timeline = self._timeline
        end, left_out = timeline.end(replacing or as_of), timeline.position(replacing) if replacing else None
        # Entrances and exits marked just after a reply still stand when that reply is written again.
        while replacing and end < timeline.end(as_of) and timeline.events[end].kind in ("enter", "leave"):
            end += 1
        cast, met = self._cast, self._presence.before(end).met
        if met != cast.speakers:
            cast = Cast(cast.setting, cast.options, met)
        views = self.partial, self._learned, self.written
        return Gate(timeline, self._presence, cast, self._stock, viewer, end, *views, left_out, hindsight)

    def lens(self, viewer: Viewer, as_of: str | None, replacing: str | None = None, hindsight: bool = False) -> Lens:
        hindsight = hindsight and bool(
            viewer.character and (as_of or replacing) and self._timeline.flashback.values.any()
        )

        def make() -> Lens:
            gate = self.gate(viewer, as_of, replacing, hindsight)
            claims, state = gate.ledger
            ledger = tuple(claim.id for claim in claims), state and state.id
            rules = (viewer.ids, frozenset(gate.controls.groups), frozenset(gate.controls.entries.items()), ledger)
            grounding, holder = _remembered(self._minds, viewer.ids, new_mind, _MINDS_HELD)
            reader = partial(self.lens, gate.cast.viewer("@reader"), as_of, replacing)
            return Lens(gate, _remembered(self._lore, rules, gate.lore, _MINDS_HELD), grounding, holder, reader)

        def new_mind() -> tuple[Grounding, Holder]:
            return Grounding(self._timeline, self._learned), Holder()

        return _remembered(self._lenses, (viewer.ids, viewer.name, as_of, replacing, hindsight), make)

    def partial(self, viewer: Viewer) -> PartialViews:
        return _remembered(self._partial, viewer.ids, lambda: PartialViews(self._timeline, viewer, self._cast))

    def written(self, viewer: Viewer) -> WrittenViews:
        return _remembered(
            self._written, viewer.ids, lambda: WrittenViews(self._timeline, viewer, self._learned), _MINDS_HELD
        )

    def corpus(self, lens: Lens, encoder: Encoder) -> Corpus:
        index = self.passages(encoder)
        if lens.searched is None or lens.searched.index is not index or lens.searched.outgrown:
            lens.searched = Corpus(lens.viewpoint, lens.mind, index)
        return lens.searched

    def catalogue(self, lens: Lens, encoder: Encoder) -> Catalogue:
        def make() -> Catalogue:
            stock, index = lens.gate.stock, self.entries(encoder)
            listing = _remembered(self._listings, (stock, encoder.name), lambda: Listing(stock.entries, index))
            setting = lens.gate.cast.setting
            names = _remembered(self._names, setting, lambda: by_name(setting.characters.values()), 1)
            return Catalogue(listing, lens.lore, names)

        return _remembered(self._catalogues, (lens.lore, encoder.name), make)

    def all_entries(self, lens: Lens, encoder: Encoder) -> Catalogue:
        """A catalogue in which pinned and keyed entries are found by meaning too."""

        def make() -> Catalogue:
            plain = [entry.model_copy(update={"pinned": False, "keys": ()}) for entry in lens.lore.entries]
            return Catalogue(Listing(plain, self.entries(encoder)))

        return _remembered(self._catalogues, (lens.lore, f"all {encoder.name}"), make)

    def passages(self, encoder: Encoder) -> Index:
        if encoder.name not in self._passages:
            self._passages[encoder.name] = Index(self._timeline.texts, encoder, self._with_world)
        return self._passages[encoder.name]

    def entries(self, encoder: Encoder) -> Index:
        if encoder.name not in self._entries:
            self._entries[encoder.name] = Index(Numbering[str](), encoder, self._with_world)
        return self._entries[encoder.name]

    @property
    def _with_world(self) -> Shelf:
        return replace(self._shelf, borrowed=self._cast.options.world)
