"""The English words by which narration is read, loaded on first use."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

_WORD = re.compile(r"[\w']+")


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("’", "'"))


class Phrases:
    """Words and short phrases, looked for among the words of a text."""

    def __init__(self, listed: str) -> None:
        self._by_first: dict[str, list[list[str]]] = {}
        for phrase in listed.split():
            first, *rest = phrase.split("_")
            self._by_first.setdefault(first, []).append(rest)
        self._firsts = frozenset(self._by_first)

    def length_at(self, words: list[str], at: int) -> int:
        """How many words long the phrase starting here is, or 0."""
        for rest in self._by_first.get(words[at], ()) if at < len(words) else ():
            if words[at + 1 : at + 1 + len(rest)] == rest:
                return 1 + len(rest)
        return 0

    def within(self, words: list[str]) -> bool:
        firsts = self._firsts
        return not firsts.isdisjoint(words) and any(
            self.length_at(words, n) for n, w in enumerate(words) if w in firsts
        )

    def end(self, words: list[str]) -> bool:
        return any(self.length_at(words, len(words) - n) == n for n in (1, 2, 3) if n <= len(words))


def _forms(verbs: Iterable[str]) -> frozenset[str]:
    """Every regular form, and some misspelt ones that no text will hold."""
    forms: set[str] = set()
    for verb in verbs:
        stem = verb.removesuffix("e")
        forms.update((verb, verb + "s", verb + "es", stem + "ed", stem + "ing"))
        forms.update((verb + verb[-1] + "ed", verb + verb[-1] + "ing"))
        if verb.endswith("y"):
            forms.update((verb[:-1] + "ies", verb[:-1] + "ied"))
    return frozenset(forms)


class ProseCues:
    def __init__(self) -> None:
        data = tomllib.loads(files(__package__).joinpath("prose_cues.toml").read_text(encoding="utf-8"))
        verbs, words = data["verbs"], data["words"]
        self.saying = _forms(verbs["saying"].split())
        self.reaching = _forms(verbs["reaching"].split())
        self.doing = _forms(verbs["doing"].split()) | self.reaching
        self.facing = _forms(verbs["facing"].split())
        self.irregular = frozenset(verbs["irregular"].split())
        self.titles = frozenset(words["titles"].split() + words["abbreviations"].split())
        self.reporting = frozenset(words["reporting"].split())
        self.holding_still = Phrases(words["holding_still"])
        self.salutations = Phrases(words["salutations"])
        self.oblique = frozenset(words["oblique"].split())
        self.accompanied = frozenset(words["accompanied"].split())
        self.furniture = frozenset(words["furniture"].split())
        self.serving = frozenset(words["serving"].split())
        self.in_tag = frozenset(words["in_tag"].split())
        self.toward = frozenset(words["toward"].split())
        self.body = frozenset(words["body"].split())
        self.being = frozenset(words["being"].split())
        self.writing = frozenset(words["writing"].split())
        self.articles = frozenset(words["articles"].split())
        self.abbreviations = frozenset(words["abbreviations"].split())
        self.near = Phrases(words["near"])
        self.written = frozenset(words["written"].split())
        self.recalling = Phrases(words["recalling"])
        self.states = Phrases(words["states"])
        self.adverbs = Phrases(words["adverbs"])
        self.unreal = Phrases(words["unreal"])
        self.elsewhere = Phrases(words["elsewhere"])
        self.arriving = Phrases(words["arriving"])
        self.greeting = Phrases(words["greeting"])
        newcomers = data["newcomers"]
        self.human = _forms(newcomers["human"].split())
        self.not_names = frozenset(newcomers["not_names"].split())
        self.personal = frozenset(newcomers["personal"].split())
        self.trusting = frozenset(newcomers["trusting"].split())
        self.inside = frozenset(newcomers["inside"].split())
        self.bound_for = frozenset(newcomers["bound_for"].split())
        self.places = frozenset(newcomers["places"].split())


@cache
def prose_cues() -> ProseCues:
    return ProseCues()
