"""Finds where a text names one of a list of secrets, by their words in any form and order."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from storyken.audit import fixing
from storyken.audit.findings import Finding
from storyken.knowledge.cast import Cast
from storyken.recall import words
from storyken.recall.tokens import SENTENCE
from storyken.story.rewrite import Secret

_RUN = 5  # so many terms in a row are a quotation, however long the secret
_LEAST_TERMS = 3  # for one sentence of a longer secret to count alone
_SHARE = 0.6


class Naming(NamedTuple):
    secret: Secret
    start: int
    stop: int


class _Statement(NamedTuple):
    secret: Secret
    needed: int  # of its terms that are not names
    needed_in_all: int
    names: set[int]


def terms(text: str) -> list[int]:
    return words.read(text)[0]


def names_in(cast: Cast) -> set[int]:
    return {term for c in cast.characters.values() for name in (c.name, *c.aliases) for term in terms(name)}


class Screen:
    """A secret is named by most of its words within two sentences, with its people named anywhere in the text."""

    def __init__(self, secrets: Iterable[Secret], names: set[int]) -> None:
        self._statements: list[_Statement] = []
        self._holding: defaultdict[int, list[int]] = defaultdict(list)
        self._runs: defaultdict[tuple[int, ...], list[Secret]] = defaultdict(list)
        self._wordless: list[Secret] = []
        for secret in dict.fromkeys(secrets):
            whole = terms(secret.text)
            if not whole:
                self._wordless.append(secret)
            for run in set(_runs(whole)):
                self._runs[run].append(secret)
            sentences = [frozenset(terms(sentence)) for sentence in SENTENCE.findall(secret.text)]
            for said in {frozenset(whole), *(each for each in sentences if len(each) >= _LEAST_TERMS)}:
                own = said - names or said
                for term in own:
                    self._holding[term].append(len(self._statements))
                self._statements.append(_Statement(secret, _most(len(own)), _most(len(said)), set(said - own)))

    def namings(self, text: str, speaker: str = "") -> list[Naming]:
        """In order, each in one sentence if that is enough. The speaker counts as named, since they would say "I"."""
        sentences = [(match.start(), match.end(), terms(match[0])) for match in SENTENCE.finditer(text)]
        anywhere = {term for *_, said in sentences for term in said}.union(terms(speaker))
        single = [dict.fromkeys(self._named(text[a:b], said, anywhere)) for a, b, said in sentences]
        found = [Naming(s, a, b) for (a, b, _), secrets in zip(sentences, single, strict=True) for s in secrets]
        for at, ((start, _, first), (_, stop, second)) in enumerate(pairwise(sentences)):
            both = dict.fromkeys(self._named(text[start:stop], first + second, anywhere))
            found += [Naming(s, start, stop) for s in both if s not in single[at] and s not in single[at + 1]]
        return sorted(found, key=lambda naming: naming.start)

    def without(self, text: str, speaker: str = "") -> str:
        """The text less the sentences that name a secret."""
        while found := self.namings(text, speaker):
            cuts = [Finding("leak", None, text[start:stop].rstrip(), "", start) for _, start, stop in found]
            shorter = fixing.mended(text, cuts)
            text = shorter if len(shorter) < len(text) else ""
        return text

    def _named(self, text: str, said: Sequence[int], anywhere: set[int]) -> Iterator[Secret]:
        shared = Counter(at for term in dict.fromkeys(said) for at in self._holding.get(term, ()))
        for at, count in shared.items():
            secret, needed, needed_in_all, names = self._statements[at]
            if count >= needed and count + len(names & anywhere) >= needed_in_all:
                yield secret
        for run in _runs(said):
            yield from self._runs.get(run, ())
        for secret in self._wordless:  # such as an emblem, or common words alone
            stems = words.stems(secret.text)
            if f" {' '.join(stems)} " in f" {' '.join(words.stems(text))} " if stems else secret.text.strip() in text:
                yield secret


def _most(count: int) -> int:
    return count - int(count * (1 - _SHARE) + 1e-9)


def _runs(said: Sequence[int]) -> Iterator[tuple[int, ...]]:
    return zip(*(said[at:] for at in range(_RUN)), strict=False)
