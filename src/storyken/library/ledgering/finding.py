"""Where a story tells or touches something that the author put in their own words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from storyken.audit.leaking.sentences import split
from storyken.knowledge.viewpoint import Person
from storyken.library.live import LiveStory
from storyken.models.embedder import pieces
from storyken.recall import evidence, words
from storyken.recall.corpus import name_terms
from storyken.recall.encoder import Encoder
from storyken.recall.index import Index
from storyken.recall.query import ask
from storyken.story.columns import Ints

_TELLS, _TOUCHES = 0.8, 0.65  # how much of a statement a text must hold, names aside
_DENIAL_REACH = 4  # words
_PRONOUN_REACH = 3  # events
_DENIALS = frozenset(words.stems("not no never nobody neither nor if whether"))
_TITLES = frozenset(words.read("mr mrs ms miss mx dr sir")[0])
_SELF = frozenset(words.stems("I me my mine we our"))
_OTHERS = frozenset(words.stems("he him his she her they them their you your"))


class Telling(NamedTuple):
    """`sure` if it is said in the very words, close together. Otherwise it only comes near."""

    words: str
    sure: bool


class Finder:
    """Searches one viewer's views. Use it only while the story is locked."""

    def __init__(self, live: LiveStory, encoder: Encoder, viewer: str, as_of: str | None = None) -> None:
        lens = live.lenses.lens(live.cast.viewer(viewer), as_of)
        self.live, self.encoder, self.gate = live, encoder, lens.gate
        self.corpus, self.others = live.lenses.corpus(lens, encoder), live.lenses.entries(encoder)
        self.names = {
            c.id: name_terms(Person(c.id, c.name, c.aliases, None, {})) for c in live.cast.characters.values()
        }

    def positions(self, passages: Ints) -> Ints:
        """Where these items of the corpus are on the timeline. Memories are nowhere."""
        found: Ints = self.gate.positions[self.corpus.views[passages[passages >= self.corpus.first]]]
        return found

    def keyed(self, key: str) -> Iterator[int]:
        """The positions of the passages that hold a key, in any form of its words, latest first."""
        stems, terms = words.stems(key), np.array(sorted(set(words.read(key)[0])), np.uint32)
        passages, texts = np.arange(self.corpus.count), self.live.timeline.texts.values
        if len(terms):
            holders = self.corpus.index.postings.lookup(terms)[1]
            passages = passages[np.isin(self.corpus.text, np.flatnonzero(np.bincount(holders) == len(terms)))]
        phrase = _phrase(key)
        for position in self.positions(passages)[::-1].tolist():
            text = texts[self.gate.sight.text[position]]
            if phrase in _phrase(text) if stems else key in text:
                yield position


class Statement:
    """Its names must be there as names. Its other words count alike, and one like them will do."""

    def __init__(self, finder: Finder, text: str) -> None:
        self._finder, query = finder, ask(text, finder.encoder)
        terms = query.terms.tolist()
        # A surname may stand for several people, and any of them will do.
        called: defaultdict[frozenset[int], set[int]] = defaultdict(set)
        for names in finder.names.values():
            called[frozenset(names.intersection(query.mentions))] |= names
        self._people = [names for used, names in called.items() if used and not any(used < other for other in called)]
        named = _TITLES.union(*self._people)
        own = np.array([at for at, term in enumerate(terms) if term not in named], np.intp)
        # One that is all names, as in "Ash is Rook", is told only by its very words.
        self._phrase = "" if len(own) else _phrase(text)
        own = own if len(own) else np.arange(len(terms))
        self._terms = {terms[at] for at in own}
        self._denied = not _DENIALS.isdisjoint(words.stems(text))
        weight = np.full(len(own), 1 / max(1, len(own)), np.float32)
        self._weighing = replace(evidence.weigh(finder.corpus, query), terms=own, weight=weight)

    def told(self) -> Iterator[tuple[int, Telling]]:
        """The passages that tell it, earliest first."""
        timeline, cast = self._finder.live.timeline, self._finder.live.cast
        for position in self._holding(self._finder.positions(self._weighing.passages), _TELLS):
            speaker = timeline.events[position].details.speaker
            text = timeline.texts.values[self._finder.gate.sight.text[position]]
            before = " ".join(event.text for event in timeline.events[max(0, position - _PRONOUN_REACH) : position])
            if telling := self.told_in(text, speaker and cast.identify(speaker), before=before):
                yield position, telling

    def touched(self, also: Ints) -> list[int]:
        """The passages that are about it, among the likeliest and those at the positions given."""
        return self._holding(np.union1d(self._finder.positions(self._weighing.passages), also), _TOUCHES)

    def likely(self, numbers: Ints) -> list[int]:
        """Which of these texts of the index of entries may tell it. They must share a word with it."""
        index = self._finder.others
        holders = index.postings.lookup(np.array(sorted(self._terms), np.uint32))[1]
        sharing = np.flatnonzero(np.isin(numbers, holders))
        return [
            at
            for at, cover in zip(sharing.tolist(), self._cover(index, numbers[sharing].tolist()), strict=True)
            if cover >= _TELLS
        ]

    def told_in(self, text: str, owner: str | None, about_owner: bool = False, before: str = "") -> Telling | None:
        """`owner` is whose words these are. A sheet is about its owner even where it does not name them."""
        sentences = [text[start:stop] for start, stop in split(text)]
        sentences = [s for s in sentences if not self._terms.isdisjoint(words.read(s)[0]) or len(sentences) == 1]
        sentences = [
            s for s in sentences if self._phrase in _phrase(s) and not evidence.only_asks(s) and not self._denies(s)
        ]
        index, found = self._finder.others, None
        for sentence, cover in zip(sentences, self._cover(index, index.texts.numbers(sentences)), strict=True):
            if cover < _TELLS:
                continue
            stems, said = set(words.stems(sentence)), _mentions(sentence)
            if owner and (about_owner or stems & _SELF):
                said |= self._finder.names.get(owner, set())
            unnamed = [names for names in self._people if names.isdisjoint(said)]
            # A pronoun may stand for one person, but a single word and a pronoun tell nothing.
            meant = len(unnamed) == 1 and len(self._terms) > 1 and bool(stems & _OTHERS)
            if unnamed and not (meant and unnamed[0] & _mentions(f"{before} {text}")):
                continue
            if (close := self._is_close(sentence)) and not unnamed:
                return Telling(sentence, True)
            if close or len(words.read(sentence)[0]) <= self._room:
                found = found or Telling(sentence, False)
        return found

    @property
    def _room(self) -> int:
        """How many terms a telling may be spread over."""
        return 2 * (len(self._terms) + len(self._people)) + 1

    def _is_close(self, sentence: str) -> bool:
        terms = words.read(sentence)[0]
        here = [names for names in self._people if not names.isdisjoint(terms)]
        stretches = (set(terms[at : at + self._room]) for at in range(len(terms)))
        return any(
            len(self._terms & held) >= _TELLS * len(self._terms) and all(names & held for names in here)
            for held in stretches
        )

    def _denies(self, sentence: str) -> bool:
        """It says the opposite, or only supposes it."""
        terms, sources, _ = words.read(sentence)
        cut = pieces(sentence)
        near = (cut[max(0, at - _DENIAL_REACH) : at] for t, at in zip(terms, sources, strict=True) if t in self._terms)
        return not self._denied and any(_DENIALS.intersection(words.stems(" ".join(before))) for before in near)

    def _holding(self, positions: Ints, least: float) -> list[int]:
        covers = self._cover(self._finder.corpus.index, self._finder.gate.sight.text[positions].tolist())
        return [position for position, cover in zip(positions.tolist(), covers, strict=True) if cover >= least]

    def _cover(self, index: Index, texts: Sequence[int]) -> list[float]:
        return self._weighing.cover(index, texts).tolist() if texts and self._terms else [0.0] * len(texts)


def _phrase(text: str) -> str:
    return f" {' '.join(words.stems(text))} "


def _mentions(text: str) -> set[int]:
    terms = words.read(text)[0]
    return {*terms, *words.pairs(np.array(terms, np.uint32)).tolist()}
