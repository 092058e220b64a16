"""Finds the cast's names in running text."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from storyken.knowledge.perceiving.cues import plain
from storyken.story.names import TITLES, Roster, fold
from storyken.story.world import Character

_NO_SPACES = r"\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # scripts in which words run together
_LETTER = rf"[^\W\d_{_NO_SPACES}]"
_WORD = rf"{_LETTER}+(?:['’-](?![sS]\b|ll\b|d\b){_LETTER}+)*|\d+|[{_NO_SPACES}]+"
_BETWEEN_WORDS = re.compile(r"\.?[ \u00a0]|\.?\n")
_ABBREVIATED = frozenset(["mr", "mrs", "ms", "mx", "dr", "st", "jr", "sr"])
_ADDRESSING = frozenset(["mr", "mrs", "ms", "miss", "lady", "lord", "sir", "madam", "madame"])
_GENDERS = {"he": "he", "him": "he", "she": "she", "her": "she", "they": "they", "them": "they", "it": "it"}


@cache
def _word() -> re.Pattern[str]:
    return re.compile(_WORD)


class Mention(NamedTuple):
    start: int
    stop: int
    person: str


class People:
    """The characters known at one point of a story. It never changes, so results may be cached under it."""

    def __init__(
        self,
        characters: Iterable[Character],
        player: str | None,
        newcomer: Callable[[str], str],
        narrator: str | None = None,
    ) -> None:
        self.characters = {character.id: character for character in characters}
        self.player = player
        self.narrator = narrator if narrator in self.characters else None  # who says "I" in narration
        self.newcomer = newcomer  # the id that someone of this name would have on joining the cast
        self.roster = Roster((c.id, c.name, c.aliases) for c in self.characters.values())
        written = [name for c in self.characters.values() for name in (c.name, *c.aliases)]
        self._words = {word for name in written for word in fold(name).replace(",", " ").split()}
        self._lower_case = {fold(word) for name in written if name.islower() for word in name.split()}
        unspaced = [name for name in set(written) if not name.isascii() and re.search(f"[{_NO_SPACES}]", name)]
        unspaced.sort(key=lambda name: (-len(name), name))
        self._unspaced = re.compile("|".join(map(re.escape, unspaced))) if unspaced else None
        self._pieces = {piece for word in self._words | _ADDRESSING for piece in plain(word).split()}
        self._numbered = any(word.isdigit() for word in self._words)
        self.pronoun = cache(self._pronoun)
        self.mentions = lru_cache(maxsize=256)(self._mentions)

    def _pronoun(self, person: str) -> str | None:
        """ "he", "she", "they" or "it", if the author gave one."""
        character = self.characters.get(person)
        given = _word().search(character.pronouns.casefold()) if character and character.pronouns else None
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

    def _candidates(self, text: str) -> Iterator[re.Match[str]]:
        """The words of the text, less most of those that cannot be part of a name."""
        if self._numbered or (not text.isascii() and re.search(r"[^\W\0-\x7f]", text)):
            yield from _word().finditer(text)
            return
        letters = f" {plain(text)} "
        places = []
        for piece in self._pieces.intersection(letters.split()):
            at = -1
            while (at := letters.find(f" {piece} ", at + 1)) >= 0:
                places.append(at)
        done = 0
        for at in sorted(places):
            if at >= done:
                # From the space before, since a piece may be the end of a longer word, as in "anti-Mira".
                for word in _word().finditer(text, max(done, text.rfind(" ", done, at))):
                    yield word
                    if (done := word.end()) > at:
                        break

    def _runs(self, text: str) -> list[list[re.Match[str]]]:
        """Unbroken runs of words that occur in names, or are titles."""
        runs: list[list[re.Match[str]]] = []
        for word in self._candidates(text):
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
