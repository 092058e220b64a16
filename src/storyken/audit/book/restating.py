"""A character who closely restates a passage that comes later, or that they missed."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from storyken.audit.book.deeds import own_deeds
from storyken.audit.book.hearing import Hearing
from storyken.audit.book.pages import Flag, Page
from storyken.audit.findings import Finding, Severity
from storyken.audit.leaking.salience import salience
from storyken.recall import words

_COMMON = 80  # sentences. A term that is in more finds no source, which keeps the work linear.
_CANDIDATES, _LEAST_TERMS = 12, 3
_CLOSE, _AROUND = 12, (8, 40)  # terms: of one statement, and on either side of it
_TALK = 8  # pages of one conversation
_UNSEEN = 2000  # sentences added to a story's count, so that words weigh much the same in a short one
_FAMILIAR = 0.8  # how close a passage that they know must come, to explain the words as well

# How much a restatement must weigh, for a warning. An error needs _SURE times as much.
_STATED = 1.2  # the author said who was there
_LEARNED = 1.35  # the speaker is there when it comes out later
_MISSED = 2.0  # they may have been told off the page
_GUESSED = 3.0  # who speaks is itself a guess
_SURE = 1.7
_COVERED = (0.75, 0.55, 0.4)  # the share of a sentence that its source must have, by the phrases that they share


class Sentence(NamedTuple):
    page: int
    start: int
    stop: int
    by: str | None
    terms: tuple[int, ...]


class Restating:
    """A term weighs by its rarity in the book, and less if it is an everyday word."""

    def __init__(self, pages: Sequence[Page], hearing: Hearing) -> None:
        self._pages, self._hearing = pages, hearing
        self._sentences = list(self._read())
        self._holding: defaultdict[int, list[int]] = defaultdict(list)
        self._stream = [term for sentence in self._sentences for term in sentence.terms]
        self._places = [0, *accumulate(len(sentence.terms) for sentence in self._sentences)]
        # A speaker counts as named, since they would say "I".
        self._names = [words.read(pages[each.page].name(each.by) or "")[0] for each in self._sentences]
        self._otherwise: dict[str, defaultdict[int, list[set[int]]]] = {}
        for number, sentence in enumerate(self._sentences):
            for term in set(sentence.terms):
                self._holding[term].append(number)
        size = len(self._sentences) + _UNSEEN
        tells = salience(np.array(list(self._holding), np.uint32), set(), 1.0).tolist()
        self._weight = {
            term: worth * math.log(size / len(held)) / math.log(size)
            for (term, held), worth in zip(self._holding.items(), tells, strict=True)
        }

    def flags(self) -> Iterator[Flag]:
        found = [
            (sentence, source, flag)
            for sentence in self._sentences
            if sentence.by and self._hearing.knows_of(sentence.by) and len(set(sentence.terms)) >= _LEAST_TERMS
            for source, flag in self._flags(sentence, sentence.by)
        ]
        # Of two lines that each seem to take from the other, with presence stated, the first is the source.
        taken = {(source.page, sentence.page) for sentence, source, _ in found if source.page < sentence.page}
        for sentence, source, flag in found:
            if (sentence.page, source.page) not in taken or not self._hearing.stated[sentence.page]:
                yield flag

    def _flags(self, sentence: Sentence, person: str) -> Iterator[tuple[Sentence, Flag]]:
        terms, page, quote = set(sentence.terms), self._pages[sentence.page], self._text(sentence)
        if "?" in quote:
            return
        source, mass, known = self._closest(sentence, person)
        if not source or source.by == person or self._is_their_own(sentence, source):
            return
        phrases, cover = len(set(pairwise(sentence.terms)) & set(pairwise(source.terms))), mass / self._mass(terms)
        weight = (mass + min(phrases, 3) / 4) * math.sqrt(cover) - known / 4
        bar = self._bar(sentence, person, source)
        if weight < bar or cover < _COVERED[min(phrases, 2)]:
            return
        if max(known, self._known_otherwise(person, terms)) < _FAMILIAR * mass:
            name, start = page.name(person), page.passage.text.index(quote, sentence.start)
            what = "comes out only later" if source.page > sentence.page else "came out where they were absent"
            severity: Severity = "error" if bar <= _LEARNED and weight >= _SURE * bar and phrases > 1 else "warning"
            evidence = [self._pages[source.page].proof(self._text(source))]
            yield (
                source,
                Flag(page, Finding("leak", name, quote, f"{name} says what {what}.", start, evidence, severity)),
            )

    def _closest(self, sentence: Sentence, person: str) -> tuple[Sentence | None, float, float]:
        """The likeliest source that they lack, how much it shares, and the most that any which they have shares."""
        terms, source, mass, known = set(sentence.terms), None, 0.0, 0.0
        for other in self._likely(terms):
            there, shared = self._sentences[other], self._shared(terms, other)
            if there.page < sentence.page and self._hearing.may_know(person, there.page, self._text(there)):
                known = max(known, shared)
            elif shared > mass and not self._may_answer(sentence, there):
                mass, source = shared, there
        return source, mass, known

    def _bar(self, sentence: Sentence, person: str, source: Sentence) -> float:
        hearing, page = self._hearing, self._pages[sentence.page]
        said, stated = page.passage.spoken(sentence.start), hearing.stated[source.page]
        guessed = not said or not page.passage.plainly_by(said)
        if source.page < sentence.page:
            return _GUESSED if guessed else _STATED if stated or self._said_back(source, sentence) else _MISSED
        if self._said_back(sentence, source):
            return math.inf
        # Later words may only repeat these. They are news if this speaker is there to be told.
        teller = source.by if source.by and hearing.knows_of(source.by) else None
        heard = teller is None or hearing.may_know(teller, sentence.page)
        if heard and ((stated and teller) or guessed or self._pages[source.page].scene == page.scene):
            return math.inf
        if not hearing.may_know(person, source.page):
            return math.inf if stated or guessed else _MISSED
        # Narration tells the reader much that a character has long known, unless it is their own.
        there = self._pages[source.page].passage
        news = there.spoken(source.start) or there.narrator == person
        return _GUESSED if guessed else _MISSED if not news else _STATED if stated else _LEARNED

    def _is_their_own(self, sentence: Sentence, source: Sentence) -> bool:
        """What the two share is this speaker's own deed, and the other only speaks of it."""
        if not source.by or not (deeds := own_deeds(self._text(sentence))):
            return False
        shared = set(sentence.terms) & set(source.terms)
        own, other = (shared.intersection(words.read(text)[0]) for text in (deeds, own_deeds(self._text(source))))
        return self._mass(own) > self._mass(shared) / 2 >= self._mass(other)

    def _said_back(self, first: Sentence, later: Sentence) -> bool:
        """As "You buried it" is to "I buried it": whoever did the thing is its source."""
        own, back = (re.findall(rf"\b{who} (\w+ \w+)", self._text(s)) for who, s in (("I", first), ("[Yy]ou", later)))
        return bool(first.by and later.by) and not set(own).isdisjoint(back)

    def _read(self) -> Iterator[Sentence]:
        for number, page in enumerate(self._pages):
            for start, stop in page.passage.sentences():
                said = page.passage.spoken(start)
                if terms := words.read(page.passage.text[start:stop])[0]:
                    yield Sentence(number, start, stop, said.by if said else None, tuple(terms))

    def _likely(self, terms: set[int]) -> list[int]:
        shared: defaultdict[int, float] = defaultdict(float)
        for term in sorted(terms):
            if len(held := self._holding[term]) <= _COMMON:
                for other in held:
                    shared[other] += self._weight[term]
        return nlargest(_CANDIDATES, shared, key=shared.__getitem__)

    def _may_answer(self, sentence: Sentence, other: Sentence) -> bool:
        """It is the sentence's own page, or soon after in the same conversation."""
        same_scene = self._pages[other.page].scene == self._pages[sentence.page].scene
        return 0 <= other.page - sentence.page <= _TALK and same_scene

    def _shared(self, terms: set[int], number: int) -> float:
        """A term counts in full among the source's own words, and less the further from them that it is."""
        place = self._places[number]
        own = self._sentences[number].terms
        stretches = (own[at : at + _CLOSE] for at in range(0, max(1, len(own) - _CLOSE // 2), _CLOSE // 2))
        closest = max(self._mass(terms.intersection(stretch)) for stretch in stretches)
        around = (self._stream[max(0, place - reach) : place + len(own) + reach] for reach in _AROUND)
        named = terms.intersection(self._names[number])
        return (closest + sum(self._mass(named | terms.intersection(ring)) for ring in around)) / (1 + len(_AROUND))

    def _known_otherwise(self, person: str, terms: set[int]) -> float:
        if person not in self._otherwise:
            holding = self._otherwise[person] = defaultdict(list)
            for known in (set(words.read(text)[0]) for text in self._hearing.otherwise_known(person)):
                for term in known:
                    holding[term].append(known)
        holding = self._otherwise[person]
        return max((self._mass(terms & known) for term in terms for known in holding.get(term, ())), default=0)

    def _mass(self, terms: set[int]) -> float:
        return sum(self._weight[term] for term in terms)

    def _text(self, sentence: Sentence) -> str:
        return self._pages[sentence.page].passage.text[sentence.start : sentence.stop].strip()
