"""A text laid out for the rules: its sentences, who speaks where, and whom each name and pronoun stands for."""

import re
import string
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, islice
from typing import Literal, NamedTuple

from storyken.audit.stated import cues
from storyken.knowledge.people import Mention, People
from storyken.knowledge.perceiving.cues import plain
from storyken.knowledge.placing.addressing import addressed, vocatives
from storyken.knowledge.placing.prose_cues import prose_cues, words_of
from storyken.story.inferred import Span

NAME = "§"
_LOWER = str.maketrans(string.ascii_uppercase + "’‘\n\r\t_" + NAME, string.ascii_lowercase + "''    #")
_GENDER = {"he": "he", "his": "he", "him": "he", "she": "she", "her": "she", "hers": "she"}
_REFS_BACK, _PASSAGES_BACK, _LONGEST_SENTENCE, _QUOTED = 30, 8, 600, 140
_SENTENCE_END = re.compile(r"[.!?…]+[\"'”’*_)]*\s+|\n(?![a-z])")
_CLAUSE_END = re.compile(r".*(?:[;:]|\bbut\b|, (?:for|while|because|although|though|and (?:§+|s?he|i))\b)")
# In these, "could" and "may" suppose nothing.
_ACTUAL = re.compile(r"\b(?:could|can) (?:just |now |plainly )?(?:see|tell|make out)\b|\b(?:in|of|last|that) may\b")
_WORD = re.compile(r"§+|[a-z]+")
_DESCRIBED = re.compile(
    r"(?:(?<!\bit )(?<!\bthere )\b(?:is|was|am|being|as|like|(?:manner|air|look|appearance) of(?= an? ))|§,) "
    r"(?:\w+ly )?(?:an?|the|my|our) (?:[a-z-]+,? ){0,7}$"
)
_DETERMINED = re.compile(r"(?:\b(an?|another|some|one|the|my|our|his|her|their|that|this)|'s) (?:[a-z-]+,? ){0,3}$")
_OF_ANOTHER = re.compile(
    r"\b(?:(?:look|star|gaz|glanc|peer)[a-z]* (?:[a-z]+ )?(?:at|into)"
    r"|met|meets?|meeting|admired?|noticed?|saw|see|loved?|liked?|studied) $"
)


class Meant(NamedTuple):
    person: str
    sure: bool


class Ref(NamedTuple):
    """Words that stand for someone. One who is `described`, as "the man", may have been named before."""

    start: int
    stop: int
    kind: Literal["name", "pronoun", "described", "stranger"]
    person: str | None
    gender: str | None


@dataclass(eq=False)
class Passage:
    text: str
    people: People
    speech: Sequence[Span]  # what is said or thought, in order
    speaker: str | None = None  # whose line it is
    narrator: str | None = None
    listener: str | None = None  # who "you" is, if nobody is called by name
    before: "Passage | None" = None  # in the same scene
    things: Sequence[Mention] = ()  # places and objects, read as names are
    arriving: Sequence[str] = ()  # who is about to be shown by name for the first time

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(plain(self.text).split())

    @cached_property
    def names(self) -> dict[int, Mention]:
        """By where each starts, with any title that the cast list leaves out."""
        found, done = {}, 0
        for start, stop, person in sorted(
            [*self.people.mentions(self.text), *self.things], key=lambda m: (m[0], -m[1])
        ):
            title = self.text[max(done, start - 14) : start].removesuffix(" ").rpartition(" ")[2].lstrip("\"“'‘*_")
            if start >= done:
                if self.text[start - 1 : start] == " " and title.removesuffix(".").lower() in prose_cues().titles:
                    start -= len(title) + 1
                found[start], done = Mention(start, stop, person), stop
        return found

    @cached_property
    def masked(self) -> str:
        """In lower case, at the same offsets, with each name a run of one mark."""
        lower, pieces, at = self.text.translate(_LOWER), [], 0
        for start, stop, _ in self.names.values():
            pieces += [lower[at:start], NAME * (stop - start)]
            at = stop
        return "".join([*pieces, lower[at:]])

    @cached_property
    def _edges(self) -> list[int]:
        edges = {0, len(self.text), *(edge for span in self.speech for edge in span[:2])}
        for end in _SENTENCE_END.finditer(self.text):
            word = self.masked[max(0, end.start() - 7) : end.start()].rpartition(" ")[2]
            if self.masked[end.start()] != NAME and word.lstrip("\"“'*(") not in prose_cues().abbreviations:
                edges.add(end.end())
        return sorted(edges)

    def sentence(self, at: int) -> tuple[int, int]:
        following = min(bisect_right(self._edges, at), len(self._edges) - 1)
        return max(self._edges[following - 1], at - _LONGEST_SENTENCE), min(
            self._edges[following], at + _LONGEST_SENTENCE
        )

    def sentences(self) -> Iterator[tuple[int, int]]:
        return zip(self._edges, self._edges[1:], strict=False)

    def quote(self, start: int, stop: int) -> str:
        """The sentence around some words, or as much of a long one as is near them."""
        opens, closes = self.sentence(start)
        if opens < start - _QUOTED:
            opens = self.text.find(" ", start - _QUOTED, start) + 1 or start
        if closes > stop + _QUOTED:
            closes = max(stop, self.text.rfind(" ", stop, stop + _QUOTED))
        return self.text[opens : max(stop, closes)].strip()

    def spoken(self, at: int) -> Span | None:
        following = bisect_right(self.speech, at, key=lambda span: span.start)
        return self.speech[following - 1] if following and at < self.speech[following - 1].stop else None

    def leading(self, at: int) -> list[str]:
        """The words of the clause up to here."""
        clause = _ACTUAL.sub("", self.masked[self.sentence(at)[0] : at])
        ended = _CLAUSE_END.match(clause)
        return [word.strip("'") for word in words_of(clause[ended.end() :] if ended else clause)]

    def fancied(self, at: int) -> bool:
        phrase = self.masked[self.sentence(at)[0] : at].rpartition(",")[2]
        return cues.phrases("fancied").within(self.leading(at)) or cues.phrases("likening").within(words_of(phrase))

    def asserted(self, at: int) -> bool:
        """Not asked, denied, supposed, wished or threatened."""
        closes = self.sentence(at)[1]
        rest = self.masked[at:closes]
        if "?" in rest[-5:] or re.search(
            r"\b(?:if|unless)\b", re.split(";|, (?:and|but) ", rest)[0].replace("as if", "")
        ):
            return False
        return not self.fancied(at) and not cues.phrases("unasserted").within(self.leading(at))

    def bygone(self, at: int) -> bool:
        """Said of an earlier time. Speech in the past tense is, but narration need not be."""
        opens, closes = self.sentence(at)
        if self.spoken(at) and not {"was", "were"}.isdisjoint(self.leading(at)[-4:]):
            return True
        return cues.phrases("bygone").within(words_of(self.masked[opens:closes]))

    def meant(self, at: int) -> Meant | None:
        """Whom the name or the pronoun that starts here stands for."""
        if at in self.names:
            return Meant(self.names[at].person, True)
        word, said = (words_of(self.masked[at : at + 8].replace("'", " ")) or [""])[0], self.spoken(at)
        if word in ("i", "my", "mine"):
            person = said.by if said else self.speaker or self.narrator
            return Meant(person, not said or self.plainly_by(said)) if person else None
        if word in ("you", "your", "yours"):
            called = set(addressed(self.text[said.start : said.stop], self.people)) if said else set()
            person = called.pop() if len(called) == 1 else self.listener if said or self.speaker else self.people.player
            return Meant(person, True) if person else None
        if word == "the":
            subject = next(iter(self.refs(at, at + 40)), None)
            return self.antecedent(subject.stop, subject.gender) if subject and not subject.person else None
        if word in ("whose", "its"):
            last = next(reversed(self.refs(self.sentence(at)[0], at)), None)
            near = last and (at - last.stop <= 2 if word == "whose" else last.person not in self.people.characters)
            return Meant(last.person, True) if last and last.person and near else None
        return self.antecedent(at, _GENDER[word]) if word in _GENDER else None

    def plainly_by(self, said: Span) -> bool:
        """The passage itself shows who speaks, where otherwise that is guessed from whose turn it is."""
        told = (ref for ref in self.refs(said.start - 300, said.stop + 300) if not self.spoken(ref.start))
        if said.by == self.narrator and re.search(r"\bi\b", self.masked[max(0, said.start - 12) : said.stop + 12]):
            return not all(self.spoken(i.start()) for i in re.finditer(r"\bi\b", self.masked))
        return said.by == self.speaker or any(ref.person == said.by for ref in told)

    def refs(self, start: int, stop: int) -> list[Ref]:
        first, last = (bisect_left(self._refs, edge, key=lambda ref: ref.start) for edge in (start, stop))
        return self._refs[max(first, last - _REFS_BACK) : last]

    def antecedent(self, at: int, gender: str | None) -> Meant | None:
        """The subject of the nearest sentence that has anyone who fits. It is sure only if nobody else there does."""
        said, sure = self.spoken(at), True
        own = self.sentence(at)[0]
        portrait = cues.pattern(r"(?:s?he|the [a-z ]+?) (?:was|is) an? ").match(self.masked, own)
        looked_at = _OF_ANOTHER.search(self.masked, max(0, at - 30), at) and not self.masked.startswith(
            ("he ", "she "), at
        )
        for passage, opens, refs in self._looking_back(at, said):
            here = passage is self and opens == own
            if here and looked_at and refs[0].start - own < 3:
                refs = refs[1:]
            fitting = [ref for ref in refs if passage._fits(ref, gender, said.by if said else self.narrator)]
            if not fitting:
                continue
            lead = next((ref for ref in fitting if not passage.is_oblique(ref)), fitting[-1])
            lead = fitting[-1] if portrait and not here and not fitting[-1].person else lead
            rivals = {ref.person or ref.kind for ref in fitting} - {lead.person or lead.kind}
            sure &= passage is self and rivals <= {"pronoun"}
            if lead.kind != "pronoun" and not lead.person:
                # A newcomer is often described first, and named afterwards.
                coming = [person for person in self.arriving if not gender or self.gender(person) in (gender, None)]
                if len(coming) == 1 and not said:
                    return Meant(coming[0], False)
                if lead.kind == "stranger" or portrait:
                    return None
            if lead.person:
                return Meant(lead.person, sure)
            sure &= lead.kind == "pronoun"
            tagged = None if said else passage._tagged(opens)
            if tagged and tagged != self.narrator and self.gender(tagged) in (gender, None):
                return Meant(tagged, False)
        acting = self.speaker and not said and self.gender(self.speaker) in (gender, None)
        return Meant(self.speaker, sure) if self.speaker and acting else None

    def is_oblique(self, ref: Ref) -> bool:
        leading = words_of(self.masked[max(0, ref.start - 12) : ref.start])
        return bool(leading) and leading[-1] in cues.words("prepositions")

    def gender(self, person: str) -> str | None:
        character = self.people.characters.get(person)
        if not character or self.people.pronoun(person):
            return self.people.pronoun(person) if character else "it"
        titles = {word for name in (character.name, *character.aliases) for word in words_of(name)[:1]}
        return "he" if titles & cues.words("male_titles") else "she" if titles & cues.words("female_titles") else None

    def _fits(self, ref: Ref, gender: str | None, voice: str | None) -> bool:
        return (gender is None or ref.gender in (gender, None)) and (ref.person is None or ref.person != voice)

    def _tagged(self, opens: int) -> str | None:
        """Who spoke, if this sentence is the tag of their speech."""
        said = self.spoken(opens - 1) if opens else None
        return said.by if said and self.text[opens : opens + 3].strip()[:1].islower() else None

    def _looking_back(self, at: int, said: Span | None) -> Iterator[tuple["Passage", int, list[Ref]]]:
        """Sentences in the same voice, latest first. Speech looks no further than its own passage."""
        passage: Passage | None = self
        for _ in range(1 if said or self.speaker else _PASSAGES_BACK):
            if passage is None:
                return
            refs = passage.refs(0, at if passage is self else len(passage.text))
            alike = [ref for ref in refs if bool(passage.spoken(ref.start)) == bool(said)]
            if not alike and passage is not self:
                called = {name.person for name in vocatives(passage.text, self.people)}
                alike = [ref for ref in refs if ref.person in called]
            starts = [passage.sentence(ref.start)[0] for ref in alike]
            for opens, group in groupby(zip(starts[::-1], alike[::-1], strict=True), lambda pair: pair[0]):
                yield passage, opens, [ref for _, ref in group][::-1]
            passage = passage.before

    @cached_property
    def _refs(self) -> list[Ref]:
        return list(filter(None, map(self._ref, _WORD.finditer(self.masked))))

    def _ref(self, found: re.Match[str]) -> Ref | None:
        word, (start, stop) = found[0], found.span()
        if start in self.names:
            person = self.names[start].person
            return Ref(start, stop, "name", person, self.gender(person))
        if word in ("he", "she"):
            return Ref(start, stop, "pronoun", None, word)
        vague = word in cues.words("men", "women", "others")
        if (
            vague
            or word in cues.words("other_men", "other_women", "other_people")
            or word in cues.sorts()["occupation"]
        ):
            determined = _DETERMINED.search(self.masked, max(0, start - 50), start)
            if self.masked.startswith((f" {NAME}", f", {NAME}"), stop) or _DESCRIBED.search(
                self.masked, max(0, start - 90), start
            ):
                return None
            male, female = word in cues.words("men", "other_men"), word in cues.words("women", "other_women")
            known = vague and determined and determined[1] in ("the", "my", "our")
            return Ref(
                start, stop, "described" if known else "stranger", None, "he" if male else "she" if female else None
            )
        if self.text[start].isupper() and word not in prose_cues().not_names and not word.endswith("ly"):
            # A name that is not in the cast.
            verb = "".join(match[0] for match in islice(_WORD.finditer(self.masked, stop, stop + 20), 1))
            if self.masked[stop : stop + 1] == " " and (
                verb.endswith("ed") or verb in prose_cues().human or verb in ("was", "had")
            ):
                return Ref(start, stop, "stranger", None, None)
        return None
