"""The subjects of a passage's clauses, and whom they and other pronouns stand for."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from storyken.knowledge.moment import Moment
from storyken.knowledge.placing.acting.lexicon import verbs, words
from storyken.knowledge.placing.acting.passage import NAME, Passage, Sentence
from storyken.knowledge.placing.saying import said as spoken

_NOMINATIVE = frozenset(["i", "he", "she", "we", "they", "you", "everyone", "everybody"])
_OBJECTS = {
    "me": "i",
    "my": "i",
    "his": "he",
    "him": "he",
    "her": "she",
    "us": "we",
    "them": "they",
    "you": "you",
    "everyone": "everyone",
}
_SINGULAR = frozenset([NAME, "he", "she", "everyone", "everybody"])
_OWN = re.compile(r" \w+ (?:(her|his) (?:arms|eyes|head|hands?|hair|coat|lips?|throat|brow)|(herself|himself))\b")
_SELF = re.compile(r"(?:^|\*)(She|He|Her|His)\b|\*\w+s (her|his) ")
_AFTER_HER = frozenset(["away", "out", "into", "to", "aside", "somewhere", "outside", "by"])
_LOOK_BACK = 8


class Subject(NamedTuple):
    start: int
    stop: int
    heads: tuple[int, ...]  # where each of its names, pronouns and nouns is
    main: bool  # of a main clause
    besides: tuple[int, ...] = ()  # "everyone but Mira"

    def singular(self, sentence: Sentence) -> bool:
        return len(self.heads) == 1 and sentence.words[self.heads[0]] in _SINGULAR


def by_name(moment: Moment, people: Iterable[str]) -> list[str]:
    return sorted(people, key=lambda person: moment.people.roster.names.get(person, ""))


def _is_stranger(word: str) -> bool:
    return word in words("strangers") or word in words("men") or word in words("women")


def _verb_like(word: str) -> bool:
    known = word in verbs() or word in words("other_verbs") or word in words("auxiliaries")
    return known or (word.endswith(("s", "ed")) and word not in words("determiners") and word != "as")


def _head(sentence: Sentence, start: int) -> int | None:
    """Where the person named from here on is: a name, a pronoun, or "the tall guard"."""
    said = sentence.words
    if said[start] == NAME or said[start] in _NOMINATIVE:
        return start
    if said[start] in words("determiners"):
        for n in range(start + 1, min(start + 4, len(said))):
            if said[n] == NAME or _is_stranger(said[n]):
                return n
            if _verb_like(said[n]) or said[n] in words("openers") or said[n] in _NOMINATIVE:
                break
    elif sentence.written[start].istitle() and said[start] not in verbs() and said[start] != ".":
        plain = any(said[start] in words(name) for name in ("openers", "subordinators", "not_names"))
        if not plain and said[start][-1] != "s" and _verb_like(said[start + 1]):
            return start
    return None


def _subjects(sentence: Sentence) -> Iterator[Subject]:
    said, n = sentence.words, 0
    while n < len(said) - 1:
        before = said[n - 1] if n else ""
        watched = before in words("watching") and said[n] in _OBJECTS and said[n + 1] in verbs()
        head = n if watched else _head(sentence, n)
        if head is None:
            if not n and said[0] in words("determiners") and said[1] != ",":
                yield Subject(0, 1, (), True)
            n += 1
            continue
        main = not n or before in words("openers")
        heads = _listed(sentence, head) if main or before in words("subordinators") | words("watching") else [head]
        stop, besides = heads[-1] + 1, list[int]()
        if said[head] in ("everyone", "everybody"):
            stop += said[stop] == "else"
            if said[stop] in ("but", "except") and _head(sentence, stop + 1) is not None:
                besides = _listed(sentence, stop + 1)
                stop = besides[-1] + 1
        if (
            not n
            or _verb_like(said[stop])
            or (main and len(heads) > 1 and said[stop].isalpha())
            or said[head] in _NOMINATIVE - {"you", "everyone"}
        ):
            yield Subject(n, stop, tuple(heads), main, tuple(besides))
        n = stop


def _listed(sentence: Sentence, first: int) -> list[int]:
    """ "Mira, Oren and I", but only Mira in "Mira, Oren's sister" and in "... Mira and Oren leaves"."""
    said, heads, whole = sentence.words, [first], 1
    while said[n := heads[-1] + 1] in (",", "and"):
        joined = "and" in said[n : n + 2]
        head = _head(sentence, n + 1 + (said[n : n + 2] == [",", "and"]))
        if head is None:
            break
        heads.append(head)
        whole = len(heads) if joined else whole
    verb = verbs().get(said[heads[whole - 1] + 1])
    return [first] if verb and verb.form == "single" and first else heads[:whole]


class Actors:
    """Who is meant by the subjects and objects of one passage."""

    def __init__(self, moment: Moment, passage: Passage) -> None:
        self._moment, self._sentences = moment, passage.sentences
        self._found: dict[int, list[Subject]] = {}
        self._genders: dict[str, str | None] = {}
        self.speaker = (moment.speaker,) if moment.speaker else ()

    def subjects(self, line: int) -> list[Subject]:
        if line not in self._found:
            self._found[line] = list(_subjects(self._sentences[line]))
        return self._found[line]

    def meant(self, line: int, subject: Subject) -> tuple[str, ...]:
        left_out = [person for n in subject.besides for person in self.at(line, n)]
        people = (person for head in subject.heads for person in self.at(line, head))
        return tuple(dict.fromkeys(person for person in people if person not in left_out))

    def at(self, line: int, n: int, besides: tuple[str, ...] = ()) -> tuple[str, ...]:
        """Whom one word stands for. An object does not stand for its own subject, who is given in `besides`."""
        moment, sentence = self._moment, self._sentences[line]
        word = _OBJECTS.get(sentence.words[n], sentence.words[n])
        player = (moment.people.player,) if moment.people.player else ()
        if n in sentence.names:
            return (sentence.names[n],)
        if word == "i":
            return self.speaker or ((moment.people.narrator,) if moment.people.narrator else player)
        if word == "you":
            others = [person for person in self._nearby() if person != moment.speaker]
            return player if player and player != self.speaker else tuple(others[:1] if self.speaker else ())
        if word in ("he", "she"):
            return self._one(line, n, word, besides)
        if word in ("we", "they", "everyone", "everybody", "others"):
            return tuple(person for person in self._several(line, n, word) if person not in besides)
        return self.speaker if self._is_epithet(line, n) else ()

    def _is_epithet(self, line: int, n: int) -> bool:
        """A character's own message that opens with "The old soldier", and never names them, means them by it."""
        first, moment = self._sentences[0], self._moment
        if line or not self.speaker or moment.people.player in (None, moment.speaker) or first.words[0] != "the":
            return False
        if n < 2 or not _is_stranger(first.words[n]) or [s.heads for s in self.subjects(0)[:1]] != [(n,)]:
            return False
        return not any(moment.speaker in s.names.values() or "i" in s.words for s in self._sentences)

    def there(self) -> list[str]:
        """Everyone here, by name."""
        return by_name(self._moment, self._moment.company.here.union(self.speaker))

    def called(self) -> tuple[str, ...]:
        """Those whom the speaker talks to by name."""
        return spoken(self._moment.text, self._moment.people).named if self.speaker else ()

    def party(self, line: int, stop: int) -> tuple[str, ...]:
        """Those whom a sentence singles out before this word, or else the speaker and whoever they talk to."""
        said, found = self._sentences[line].words, list[str]()
        for n, word in enumerate(said[:stop]):
            if word in (NAME, "i", "me", "you", "he", "she", "him") or (word == "her" and said[n + 1] in _AFTER_HER):
                found += self.at(line, n, tuple(found[:1]) if word in ("him", "her") else ())
        if "we" in said[:stop]:
            partners = found or self.called() or [person for person in self._nearby() if person not in self.speaker][:1]
            found = [*self.speaker, *partners]
        return tuple(dict.fromkeys(found))

    def _earlier(self, line: int, n: int) -> Iterator[tuple[Sentence, Subject]]:
        for earlier in range(line, max(-1, line - _LOOK_BACK), -1):
            for subject in reversed(self.subjects(earlier)):
                if earlier < line or subject.stop <= n:
                    yield self._sentences[earlier], subject

    def _mentioned(self, line: int, n: int) -> Iterator[str]:
        for earlier in range(line, max(-1, line - _LOOK_BACK), -1):
            names = self._sentences[earlier].names
            yield from (names[at] for at in reversed(names) if earlier < line or at < n)

    def _nearby(self) -> Iterator[str]:
        """Those whom a pronoun may mean with no name before it: who last acted or spoke, then the only other."""
        moment = self._moment
        for event in reversed(moment.past[-4:]):
            if event.speaker:
                yield event.speaker
            elif event.kind == "narration":
                names = (mention.person for mention in moment.people.mentions(event.text))
                yield from (p for p in (*reversed(event.placing.voices), *names) if p in event.during.here)
        others = (moment.company.here | moment.company.asleep).difference(self.speaker, [moment.people.player])
        if len(others) == 1:
            yield from others

    def _one(self, line: int, n: int, pronoun: str, besides: tuple[str, ...]) -> tuple[str, ...]:
        def fits(person: str) -> bool:
            if person == self._moment.people.narrator and not self.speaker:
                return False
            return person not in besides and self._gender(person) in (pronoun, None)

        first_person = False
        for sentence, subject in self._earlier(line, n):
            if len(subject.heads) != 1:
                continue
            head = subject.heads[0]
            word = sentence.words[head]
            first_person = first_person or word == "i"
            if head in sentence.names and fits(sentence.names[head]):
                return (sentence.names[head],)
            if sentence is self._sentences[0] and self._is_epithet(0, head) and all(map(fits, self.speaker)):
                return self.speaker
            # In "The guards seize Oren and haul him off", an object is not its own subject.
            if self._sentences[line].words[n] == "him" and sentence is self._sentences[line]:
                continue
            if word != NAME and word not in _NOMINATIVE and word not in words("women" if pronoun == "he" else "men"):
                return ()
        if first_person or "i" in self._sentences[line].words or self._moment.speaker == self._moment.people.player:
            speaker: tuple[str, ...] = ()
        else:
            speaker = self.speaker
        named = list(self._mentioned(line, n))
        if besides and not named and any(map(_is_stranger, self._sentences[line].words[:n])):
            return ()
        nearby = (person for person in self._nearby() if person not in self.speaker)
        others = [person for person in nearby if person != self._moment.people.player or self.speaker]
        return tuple(person for person in (*speaker, *named, *self.called(), *others, *self.speaker) if fits(person))[
            :1
        ]

    def _several(self, line: int, n: int, word: str) -> list[str]:
        teller = None if self.speaker else self._moment.people.narrator
        there = [person for person in self.there() if person != teller or word == "we"]
        if word not in ("we", "they"):
            rest = word == "others" or self._sentences[line].words[n + 1] == "else"
            return [person for person in there if not rest or person not in self.speaker]
        for sentence, subject in self._earlier(line, n):
            if len(subject.heads) > 1:
                own = self.speaker or filter(None, [self._moment.people.narrator])
                named = [sentence.names[head] for head in subject.heads if head in sentence.names]
                return [*named, *(own if word == "we" else ())]
            head = sentence.words[subject.heads[0] if subject.heads else 1]
            if word == "they" and head.endswith("s") and (_is_stranger(head) or not subject.heads):
                if head in words("times"):
                    continue
                return []
            person = sentence.names.get(subject.heads[0]) if subject.heads else None
            if word == "they" and person and self._moment.people.pronoun(person) == "they":
                return [person]
        if word == "they" and self.speaker and self._moment.people.pronoun(self.speaker[0]) == "they":
            return list(self.speaker)
        named = list(dict.fromkeys([*self.speaker, *(p for p in self._mentioned(line, n) if p in there)]))
        named += [teller] if teller and word == "we" and teller not in named else []
        return named if len(named) > 1 else there

    def _gender(self, person: str) -> str | None:
        """The author's pronoun for someone, or else the one that the story has been using."""
        if person not in self._genders:
            used = self._moment.people.pronoun(person) or next(self._pronouns_used(person), None)
            self._genders[person] = used
        return self._genders[person]

    def _pronouns_used(self, person: str) -> Iterator[str]:
        moment = self._moment
        recent = [(event.speaker, event.text) for event in moment.past[-6:]]
        for speaker, text in [*reversed(recent), (None, moment.text)]:
            names = [mention for mention in moment.people.mentions(text)[:20] if mention.person == person]
            found = [_OWN.match(text, mention.stop) for mention in names]
            for match in filter(None, [*found, _SELF.search(text) if speaker == person else None]):
                yield "she" if match[match.lastindex or 0].lower() in ("she", "her", "herself") else "he"
