"""Which entries' keys a text holds."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from storyken import limits
from storyken.recall import patterns, words
from storyken.story.world import Entry

# As in SillyTavern, only these letters bound a word, so keys work in scripts that have no spaces.
_WORD = re.compile(r"\w+", re.ASCII)


class Keys:
    """The keys of some entries, laid out for search."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._by_stem: defaultdict[str, list[tuple[list[str], str, Entry]]] = defaultdict(list)
        self._by_word: defaultdict[str, list[tuple[str, Entry]]] = defaultdict(list)
        self._others: list[tuple[str, Entry]] = []
        for entry in entries:
            for key in entry.keys:
                if entry.matching == "forms" and not entry.case_sensitive and (stems := words.stems(key)):
                    self._by_stem[stems[0]].append((stems, key, entry))
                elif entry.matching == "words" and _WORD.fullmatch(key):
                    self._by_word[key.lower()].append((key, entry))
                else:
                    self._others.append((key, entry))
        written = dict.fromkeys(key for entry in entries for key in pattern_keys(entry))
        self.patterns = {key: patterns.compiled(key) for key in islice(written, limits.KEY_PATTERNS)}
        self.slow: set[str] = set()

    def met(self, texts: list[str]) -> list[tuple[Entry, str]]:
        """Each entry that the texts call up, with the key that did: by `order`, then as they were met."""
        scan = _Scan(self, texts)
        found: dict[str, tuple[Entry, str]] = {}
        for key, entry in self._primary(scan):
            found.setdefault(entry.id, (entry, key))
        return sorted((pair for pair in found.values() if scan.allows(pair[0])), key=lambda pair: -pair[0].order)

    def _primary(self, scan: "_Scan") -> Iterator[tuple[str, Entry]]:
        for stems in scan.stems if self._by_stem else ():
            for position, stem in enumerate(stems):
                for phrase, key, entry in self._by_stem.get(stem, ()):
                    if stems[position : position + len(phrase)] == phrase:
                        yield key, entry
        likely = [pair for word in scan.words for pair in self._by_word.get(word, ())] if self._by_word else []
        yield from (pair for pair in (*likely, *self._others) if scan.holds(*pair))


def pattern_keys(entry: Entry) -> list[str]:
    return [] if entry.matching == "forms" else [*filter(patterns.is_pattern, (*entry.keys, *entry.secondary_keys))]


class _Scan:
    """The texts of one request."""

    def __init__(self, keys: Keys, texts: list[str]) -> None:
        self._keys, self._texts, self._allowance = keys, texts, patterns.Allowance(keys.slow)
        self._text = "\n".join(texts)
        self._lower = self._text.lower()

    @cached_property
    def stems(self) -> list[list[str]]:
        return [words.stems(text) for text in self._texts]

    @cached_property
    def words(self) -> dict[str, None]:
        return dict.fromkeys(_WORD.findall(self._lower))

    def allows(self, entry: Entry) -> bool:
        held = [self.holds(key, entry) for key in entry.secondary_keys]
        verdicts = {"any": True in held, "all": all(held), "not_all": False in held, "none": set(held) == {False}}
        return not held or verdicts[entry.logic]

    def holds(self, key: str, entry: Entry) -> bool | None:
        """None for a pattern that could not be tried."""
        if entry.matching != "forms" and key.startswith("/") and patterns.is_pattern(key):
            pattern = self._keys.patterns.get(key)
            return self._allowance.finds(key, pattern, self._text) if pattern else None
        if entry.matching == "forms" and not entry.case_sensitive:
            if not (phrase := words.stems(key)):  # such as an emblem
                return key in self._text
            return any(f" {' '.join(phrase)} " in f" {' '.join(stems)} " for stems in self.stems)
        key, text = (key, self._text) if entry.case_sensitive else (key.lower(), self._lower)
        if key not in text:
            return False
        if entry.matching == "anywhere" or " " in key:
            return True
        return re.search(rf"(?<!\w){re.escape(key)}(?!\w)", text, re.ASCII) is not None
