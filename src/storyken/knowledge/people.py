"""Finds the cast's names in running text."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from storyken.story.names import TITLES, Roster, fold
from storyken.story.world import Character

_WORD = re.compile(r"[^\W\d_]+(?:['’-](?![sS]\b|ll\b|d\b)[^\W\d_]+)*|\d+")
_BETWEEN_WORDS = re.compile(r"\.?[ \u00a0]|\.?\n")
_ABBREVIATED = frozenset(["mr", "mrs", "ms", "mx", "dr", "st", "jr", "sr"])
_ADDRESSING = frozenset(["mr", "mrs", "ms", "miss", "lady", "lord", "sir", "madam", "madame"])
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_GENDERS = {"he": "he", "him": "he", "she": "she", "her": "she", "they": "they", "them": "they", "it": "it"}


class Mention(NamedTuple):
    start: int
    stop: int
    person: str


class People:
    """The characters known at one point of a story. It never changes, so results may be cached under it."""

    def __init__(self, characters: Iterable[Character], player: str | None, newcomer: Callable[[str], str]) -> None:
        self.characters = {character.id: character for character in characters}
        self.player = player
        self.newcomer = newcomer  # the id that someone of this name would have on joining the cast
        self.roster = Roster((c.id, c.name, c.aliases) for c in self.characters.values())
        written = [name for c in self.characters.values() for name in (c.name, *c.aliases)]
        self._words = {word for name in written for word in fold(name).replace(",", " ").split()}
        self._lower_case = {fold(word) for name in written if name.islower() for word in name.split()}
        unspaced = sorted({name for name in written if _UNSPACED.search(name)}, key=lambda name: (-len(name), name))
        self._unspaced = re.compile("|".join(map(re.escape, unspaced))) if unspaced else None
        self.mentions = lru_cache(maxsize=256)(self._mentions)

    def pronoun(self, person: str) -> str | None:
        """ "he", "she", "they" or "it", if the author gave one."""
        character = self.characters.get(person)
        given = _WORD.search(character.pronouns.casefold()) if character and character.pronouns else None
        return _GENDERS.get(given[0]) if given else None

    def _mentions(self, text: str) -> tuple[Mention, ...]:
        """Each name, alias or short form that fits exactly one character, in order, taking the longest."""
        found = []
        for run in self._runs(text):
            first = 0
            while first < len(run):
                mention, first = self._longest(text, run, first)
                if mention:
                    found.append(mention)
        for match in self._unspaced.finditer(text) if self._unspaced else ():
            people = self.roster.exactly(match[0])
            if len(people) == 1 and not any(m.start < match.end() and match.start() < m.stop for m in found[-8:]):
                found.append(Mention(*match.span(), people[0]))
        return tuple(sorted(set(found)))

    def _runs(self, text: str) -> list[list[re.Match[str]]]:
        """Unbroken runs of words that occur in names, or are titles."""
        runs: list[list[re.Match[str]]] = []
        for word in _WORD.finditer(text):
            folded = word[0].casefold() if word[0].isascii() else fold(word[0])
            if folded in self._words or folded in _ADDRESSING:
                last = runs[-1][-1] if runs else None
                joined = last and _BETWEEN_WORDS.fullmatch(text, last.end(), word.start())
                if (
                    last
                    and joined
                    and (text[last.end()] != "." or len(last[0]) == 1 or last[0].lower() in _ABBREVIATED)
                ):
                    runs[-1].append(word)
                else:
                    runs.append([word])
        return runs

    def _longest(self, text: str, run: list[re.Match[str]], first: int) -> tuple[Mention | None, int]:
        for last in range(min(len(run), first + 6) - 1, first - 1, -1):
            start, stop = run[first].start(), run[last].end()
            ending = run[last][0]
            # "will" and "rose" are only words, unless the name itself is written so.
            if ending[0].islower() and ending.casefold() not in self._lower_case:
                continue
            written = text[start:stop]
            people = (
                []
                if TITLES.issuperset(fold(written).split()) and not self.roster.exactly(written)
                else self.roster.matching(written)
            )
            if len(people) == 1 and not self._of_another_title(run, first, people[0]):
                return Mention(start, stop, people[0]), last + 1
            if people:
                return None, last + 1
        return None, first + 1

    def _of_another_title(self, run: list[re.Match[str]], first: int, person: str) -> bool:
        """Mrs Hurst is not Mr Hurst, even if only he is in the cast."""
        title = run[first - 1][0].casefold() if first else ""
        if title not in _ADDRESSING:
            return False
        own = set(fold(self.characters[person].name).split()) & _ADDRESSING
        female = title not in ("mr", "lord", "sir")
        return bool(own and title not in own) or self.pronoun(person) == ("he" if female else "she")
