"""The ledger's approved claims, laid out so that a passage is held against only those that it touches."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

from storyken.audit.attributes import read_statements
from storyken.audit.stated import cues, typed
from storyken.audit.stated.colours import colours, own_colours
from storyken.audit.stated.passage import Passage
from storyken.audit.stated.statement import Statement
from storyken.audit.stated.values import STATUS, attribute_of, is_death
from storyken.knowledge.cast import Cast
from storyken.knowledge.people import Mention
from storyken.recall import words
from storyken.story.ledger import Claim
from storyken.story.names import fold
from storyken.story.world import Setting

T = TypeVar("T")

_WORD = re.compile(r"\w+")
_RESTATED, _LEAST_TERMS = 0.75, 3
_CANONS: WeakKeyDictionary[Setting, "Canon"] = WeakKeyDictionary()


class Phrasebook(Generic[T]):
    """Finds any of many phrases in one pass, whatever their letter case, and in the plural too."""

    def __init__(self, phrases: Iterable[tuple[str, T]]) -> None:
        self._meanings: defaultdict[tuple[str, ...], list[T]] = defaultdict(list)
        self._longest: dict[str, int] = {}
        for phrase, meaning in phrases:
            if key := tuple(_WORD.findall(phrase.casefold())):
                self._meanings[key].append(meaning)
                self._longest[key[0]] = max(len(key), self._longest.get(key[0], 0))
                self._longest.setdefault(f"{key[0]}s", 1)

    def find(self, text: str) -> Iterator[tuple[int, int, T]]:
        found = list(_WORD.finditer(text)) if self._meanings else []
        folded = [word[0].casefold() for word in found]
        for at, longest in [(at, self._longest[word]) for at, word in enumerate(folded) if word in self._longest]:
            for stop in range(min(at + longest, len(folded)), at, -1):
                key = tuple(folded[at:stop])
                singular = (*key[:-1], key[-1].removesuffix("s"))
                for meaning in self._meanings.get(key if key in self._meanings else singular, []):
                    yield found[at].start(), found[stop - 1].end(), meaning


class Wordings:
    """Finds the claims whose words a sentence repeats."""

    def __init__(self, claims: Iterable[Claim]) -> None:
        worded = [(claim, frozenset(words.read(claim.text)[0])) for claim in claims]
        counts = Counter(term for _, terms in worded for term in terms)
        self._by_term: defaultdict[int, list[tuple[Claim, frozenset[int]]]] = defaultdict(list)
        for claim, terms in worded:
            # A sentence with enough of the terms has one of the rarest few.
            spare = len(terms) - max(min(_LEAST_TERMS, len(terms)), round(_RESTATED * len(terms)))
            for term in sorted(terms, key=lambda term: (counts[term], term))[: spare + 1] if len(terms) > 1 else ():
                self._by_term[term].append((claim, terms))

    def restated(self, sentence: str) -> list[Claim]:
        said = set(words.read(sentence)[0]) if self._by_term else set()
        found = {
            claim.id: claim
            for term in sorted(said & self._by_term.keys())
            for claim, terms in self._by_term[term]
            if len(terms & said) >= max(min(_LEAST_TERMS, len(terms)), round(_RESTATED * len(terms)))
        }
        return list(found.values())


class Canon:
    def __init__(self, cast: Cast) -> None:
        self.speakers = cast.speakers
        setting = cast.setting
        self.claims = [claim for claim in setting.claims.values() if claim.review == "approved"]
        self.held_open = {end for r in setting.relations.values() if r.held_open for end in (r.source, r.target)}
        self.typed: dict[tuple[str, str], list[Claim]] = {}
        self.about: dict[str, list[Claim]] = {}
        self.deaths: dict[str, list[Claim]] = {}
        self.names = {person: character.name for person, character in cast.characters.items()}
        self._values: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for claim in self.claims:
            if claim.subject and claim.attribute and claim.value:
                for subject, attribute in self._topics(cast, claim.subject, attribute_of(claim.attribute)):
                    self.typed.setdefault((subject, attribute), []).append(claim)
                    self.about.setdefault(subject, []).append(claim)
                    self._values[attribute][claim.value] = None
                    if is_death(attribute, claim.value):
                        self.deaths.setdefault(subject, []).append(claim)
        self._things = Phrasebook((thing, thing) for thing in self.names.keys() - cast.characters.keys())
        self._attributes = Phrasebook((name, each) for each in self._values for name in typed.names_of(each))
        coloured = (each.removesuffix(" colour") for each in self._values if each.endswith(" colour"))
        self._features = {
            form: noun
            for noun in coloured
            if noun.isalpha() and noun not in cues.heading("features")
            for form in (noun, f"{noun}s")
        }
        self._sorts = {each: sort for each, values in self._values.items() if (sort := typed.sort_of(each, values))}

    def _topics(self, cast: Cast, written: str, attribute: str) -> Iterator[tuple[str, str]]:
        """The subject and the attribute. The colour of "Mira's cloak" is Mira's cloak colour, and the reverse."""
        owner, _, part = fold(written).partition("'s ")
        person = cast.identify(written)
        if person in cast.characters or (people := cast.roster.exactly(written)):
            yield person if person in cast.characters else people[0], attribute
        elif part and attribute == "colour" and len(people := cast.roster.matching(owner)) == 1:
            yield people[0], attribute_of(f"{part} colour")
        else:
            thing = re.sub("^(?:the|an?) ", "", fold(written))
            self.names[thing] = written
            yield thing, attribute
            if attribute.endswith(" colour"):
                part = attribute.removesuffix(" colour")
                self.names[f"{thing} {part}"] = f"{written} {part}"
                yield f"{thing} {part}", "colour"

    @cached_property
    def keys(self) -> Phrasebook[tuple[str, Claim]]:
        return Phrasebook((key, (key, claim)) for claim in self.claims for key in claim.keys)

    @cached_property
    def dated(self) -> Wordings:
        return Wordings(claim for claim in self.claims if claim.valid_from)

    def things(self, text: str) -> list[Mention]:
        return [Mention(*found) for found in self._things.find(text)]

    def statements(self, passage: Passage) -> list[Statement]:
        """What the passage says of anything that the ledger has typed."""
        if not self.typed:
            return []
        found = [*read_statements(passage), *colours(passage, self._features), *own_colours(passage)]
        linked = self._values.keys() & cues.by_attribute("links").keys()
        for attribute in sorted({each for *_, each in self._attributes.find(passage.text)} | linked):
            if attribute != STATUS:
                found += typed.named(passage, attribute, self._values[attribute])
        for attribute, sort in self._sorts.items():
            found += typed.sorted_as(passage, attribute, sort, self._values[attribute])
        known = {each.start: each for each in reversed(found) if (each.subject, each.attribute) in self.typed}
        return sorted(known.values(), key=lambda statement: statement.start)


def canon_of(cast: Cast) -> Canon:
    """Kept for as long as the setting stands."""
    canon = _CANONS.get(cast.setting)
    if canon is None or canon.speakers != cast.speakers:
        canon = _CANONS[cast.setting] = Canon(cast)
    return canon
