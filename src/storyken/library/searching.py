"""Search of a world's or a story's characters and entries, by meaning and by words."""

import re
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Annotated, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from pydantic import AfterValidator, StringConstraints

from storyken import limits
from storyken.knowledge.cast import ById, Cast
from storyken.knowledge.gate import Gate
from storyken.knowledge.presence import Presence
from storyken.library.engine import Engine
from storyken.library.lenses import Lenses
from storyken.models.embedder import Vectors
from storyken.recall import bits
from storyken.recall.corpus import Texts
from storyken.recall.encoder import Encoder, Encoders
from storyken.recall.entries import RELEVANT
from storyken.recall.index import Index
from storyken.recall.query import Query, ask
from storyken.recall.ranking import best
from storyken.recall.signals import word_matches
from storyken.store import worlds
from storyken.store.encodings import Shelf
from storyken.store.log import Head
from storyken.story.columns import Numbering
from storyken.story.fields import checked, storable, worded
from storyken.story.learned import Learned
from storyken.story.timeline import Timeline
from storyken.story.world import Character, Entry, Options, Setting

P = TypeVar("P", Character, Entry)
Sought = Annotated[
    str, StringConstraints(max_length=limits.SEARCH_CHARACTERS), AfterValidator(lambda text: worded(storable(text)))
]

_EXAMINED = 200
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Search:
    """A setting as one viewer knows it. With no gate, that is all of it."""

    setting: Setting
    gate: Gate | None
    encoders: Encoders
    index: Callable[[Encoder], Index]
    warnings: list[str] = field(default_factory=list)

    def entries(self) -> list[Entry]:
        everything = self.setting.entries.values()
        return list(filter(self.gate.knows_entry, everything) if self.gate else everything)

    def characters(self) -> list[Character]:
        """A viewer is given only the public fields, and the parts of each sheet that they know."""
        if (gate := self.gate) is None or gate.viewer.role == "author":
            return list(self.setting.characters.values())
        return [
            Character.model_construct(
                id=c.id,
                name=c.name,
                pronouns=c.pronouns,
                sheet={title: part for title, part in c.sheet.items() if gate.knows(part.known_by, c.id)},
            )
            for c in self.setting.characters.values()
        ]

    def ranked(self, parts: Sequence[P], sought: str | None) -> Sequence[P]:
        """Those that fit, best first. With nothing sought, all of them as they are."""
        text: str | None = checked(Sought | None, sought, "query")
        if text is None or not parts:
            return parts
        pieces = list(map(searched_texts, parts))
        sizes, texts = np.array(list(map(len, pieces))), [piece for some in pieces for piece in some]

        def work(encoder: Encoder, warnings: list[str]) -> Vectors:
            index = self.index(encoder)
            self.warnings.extend(warnings)
            return _scores(Texts(index, np.array(index.texts.numbers(texts), np.intp)), ask(text, encoder))

        scores = np.maximum.reduceat(self.encoders.run(work), sizes.cumsum() - sizes)
        spaced, whole = _spaced(text), text.strip()
        for at, part in enumerate(parts):
            labels = _labels(part)
            if part.id == whole or (labels and any(_spaced(label) in spaced for label in labels)):
                scores[at] += 1
        return [parts[at] for at in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)].tolist()]


def searched_texts(part: Character | Entry) -> list[str]:
    if isinstance(part, Entry):
        return [part.wording]
    return [part.name, *part.aliases, *(piece.text for piece in part.sheet.values())]


def _labels(part: Character | Entry) -> tuple[str, ...]:
    return part.keys if isinstance(part, Entry) else (part.name, *part.aliases)


def _spaced(text: str) -> str:
    return f" {' '.join(_WORD.findall(text.casefold())) or text} "


def _scores(texts: Texts, query: Query) -> Vectors:
    """Zero for a text that shares no word with the query and is not close to it in meaning."""
    which, holders, times = texts.index.postings.lookup(query.terms)
    weight = np.maximum(texts.rarity(texts.holding(which, holders, len(query.terms))), 0.05)
    weight /= weight.sum() or 1
    shared = texts.totals(holders, weight[which] * texts.saturated(holders, times)).astype(np.float32)
    if query.meaning is None:
        return shared
    likeness = texts.index.likeness(bits.signs(query.meaning), texts.text)
    if query.vectors is not None and len(query.terms):
        # One word is a small part of a sentence's meaning, so the likeliest texts are matched word by word too.
        chosen = best(shared + likeness, _EXAMINED)
        blocks, firsts = word_matches(texts.index, query, slice(None), texts.text[chosen], False)
        likeness[chosen] = np.maximum(likeness[chosen], np.maximum.reduceat(blocks, firsts) @ weight)
    scores: Vectors = np.where((shared > 0) | (likeness > RELEVANT), shared + np.maximum(likeness, 0), 0)
    return scores


@contextmanager
def in_story(engine: Engine, story: str, viewer: str | None) -> Iterator[Search]:
    with engine.reading(story) as live:
        gate = None if viewer is None else live.lenses.gate(live.cast.viewer(viewer), None)
        yield Search(live.cast.setting, gate, engine.encoders, live.lenses.entries)


@dataclass
class _Latest:
    """The index of the world that a library searched last."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    key: tuple[str, str] | None = None
    index: Index | None = None


_latest = WeakKeyDictionary[Engine, _Latest]()


def world_shelf(engine: Engine, world: str) -> Shelf:
    return Shelf(engine.database, world, lambda connection: bool(worlds.rows(connection, id=world)))


def drop_index(engine: Engine) -> None:
    """Take erased text out of memory."""
    _latest.pop(engine, None)


@contextmanager
def in_world(engine: Engine, world: str, setting: Setting, viewer: str | None) -> Iterator[Search]:
    latest, shelf = _latest.setdefault(engine, _Latest()), world_shelf(engine, world)
    room = 2 * len(setting.entries) + 20 * len(setting.characters) + limits.LIST_ITEMS

    def index(encoder: Encoder) -> Index:
        # An index only grows, so it is begun again once it is mostly old wordings.
        if latest.index is None or latest.key != (world, encoder.name) or len(latest.index.texts.values) > room:
            latest.key, latest.index = (world, encoder.name), Index(Numbering[str](), encoder, shelf)
        return latest.index

    gate = None if viewer is None else _opening_gate(setting, viewer, shelf)
    with latest.lock:
        yield Search(setting, gate, engine.encoders, index)


def _opening_gate(setting: Setting, viewer: str, shelf: Shelf) -> Gate:
    """In a world, one knows what one would as a story begins. An id that it lacks is a stranger's."""
    people: Mapping[str, Character] = setting.characters
    if isinstance(viewer, ById) and viewer not in people:
        people = {**people, viewer: Character(id=str(viewer), name=str(viewer))}
    cast = Cast(Setting(people), Options(), frozenset())
    timeline = Timeline(Numbering[str]())
    lenses = Lenses(timeline, Presence(timeline, cast.identify), Learned(), shelf)
    lenses.look_at(Head(shelf.scope, "", 0, None, 0), cast)
    return lenses.gate(cast.viewer(viewer), None)
