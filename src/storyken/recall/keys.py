"""Which entries' keys a text holds."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from storyken import limits
from storyken.recall import patterns, words
from storyken.story.columns import Flags
from storyken.story.world import Entry

# As in SillyTavern, only these letters bound a word, so keys work in scripts that have no spaces.
_WORD = re.compile(r"\w+", re.ASCII)


class KeyTable:
    """The keys of those entries that are not pinned, laid out for search. Each is kept with its entry's place."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self.by_phrase: defaultdict[tuple[str, ...], list[tuple[int, int]]] = defaultdict(list)  # and the key's
        self.lengths: defaultdict[str, set[int]] = defaultdict(set)  # of the phrases that start with each stem
        self.by_word: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
        self.others: list[tuple[str, int]] = []
        self.patterns: list[tuple[str, int]] = []
        for at, entry in enumerate(entries):
            if entry.pinned or not entry.keys:
                continue
            for place, key in enumerate(entry.keys):
                if entry.matching == "forms" and not entry.case_sensitive and (stems := words.stems(key)):
                    self.by_phrase[tuple(stems)].append((at, place))
                    self.lengths[stems[0]].add(len(stems))
                elif entry.matching == "words" and _WORD.fullmatch(key):
                    self.by_word[key.lower()].append((key, at))
                else:
                    self.others.append((key, at))
            self.patterns += [(key, at) for key in pattern_keys(entry)]


class Keys:
    """The keys of the entries that a viewer knows. No other is tried, or counts towards a limit."""

    def __init__(self, table: KeyTable, known: Flags) -> None:
        self._table, self._known = table, known
        written = dict.fromkeys(key for key, at in table.patterns if known[at])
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
        table, known = self._table, self._known
        for stems in scan.stems if table.by_phrase else ():
            for start, stem in enumerate(stems):
                phrases = {tuple(stems[start : start + length]) for length in table.lengths.get(stem, ())}
                for at, place in sorted(pair for phrase in phrases for pair in table.by_phrase.get(phrase, ())):
                    if known[at]:
                        yield table.entries[at].keys[place], table.entries[at]
        likely = [pair for word in scan.words for pair in table.by_word.get(word, ())] if table.by_word else []
        for key, at in (*likely, *table.others):
            if known[at] and scan.holds(key, table.entries[at]):
                yield key, table.entries[at]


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
