"""Reads a narration on its own: what is spoken, and whom the rest shows doing what."""

import re
from bisect import bisect_left, bisect_right
from functools import cache, lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from storyken.knowledge.people import People
from storyken.knowledge.placing.addressing import addressed
from storyken.knowledge.placing.prose_cues import prose_cues, words_of
from storyken.knowledge.placing.utterances import Utterance, labels, marked

# "subject": of a verb that need not be seen. "ponders": of a thought or a state. "object": acted on, so within reach.
Role = Literal["says", "acts", "subject", "ponders", "object", "named"]

SUBJECTS = ("says", "acts", "subject", "ponders")
SPOKEN = "\0"  # stands in for speech, so that offsets hold
_LOOK_BACK, _LOOK_AHEAD = 240, 60  # characters on each side of a name that decide its role


class Figure(NamedTuple):
    """A name or a subject pronoun, outside speech."""

    start: int
    stop: int
    person: str | None
    pronoun: str | None  # he, she, i or you
    role: Role
    real: bool  # here and now: not remembered, supposed or somewhere else
    afar: bool  # somewhere else
    sentence: int  # where its sentence starts


class Narrative(NamedTuple):
    told: str  # the text with speech masked
    utterances: tuple[Utterance, ...]
    sentences: tuple[int, ...]  # where each starts; speech ends one
    figures: tuple[Figure, ...]
    addressed: tuple[str, ...]  # by name, in speech
    discussed: frozenset[str]  # named in speech, but not spoken to
    shown: frozenset[str]  # who acts, or is acted on, by name
    involved: frozenset[str]  # those, and the subject of anything else that happens here and now
    named: frozenset[str]  # who is named at all outside speech
    afar: frozenset[str]  # who is said to be somewhere else
    first_person: bool
    arrival: bool  # someone may come in here

    def between(self, start: int, stop: int) -> tuple[Figure, ...]:
        first = bisect_left(self.figures, start, key=_start)
        return self.figures[first : bisect_left(self.figures, stop, first, key=_start)]

    def ends_on_a_stranger(self, start: int, stop: int) -> bool:
        """Whether the last sentence told in this stretch is like "The innkeeper shrugged"."""
        cues = prose_cues()
        told = self.told[max(start, stop - 1500) : stop]
        opens, closes = self.sentence_at(max(0, stop - len(told) + len(told.rstrip(SPOKEN + " *_")) - 1))
        words = words_of(self.told[opens : min(closes, opens + _LOOK_AHEAD)])[:4] if opens >= start else []
        if (
            not words
            or words[0] not in ("the", "a", "an")
            or any(f.role in SUBJECTS for f in self.between(opens, closes))
        ):
            return False
        return any(word in cues.doing or word in cues.saying for word in words[2:])

    def sentence_at(self, at: int) -> tuple[int, int]:
        following = bisect_right(self.sentences, at)
        return self.sentences[following - 1], (*self.sentences[following : following + 1], len(self.told))[0]


def _start(stretch: Figure | Utterance) -> int:
    return stretch.start


@lru_cache(maxsize=256)
def read(people: People, text: str) -> Narrative:
    """Cached, since later events look back at this one."""
    utterances = _utterances(people, text)
    told = _masked(text, utterances)
    sentences = _sentences(told)
    mentions = people.mentions(text)
    found: list[tuple[int, int, str | None, str | None]]
    found = [(_with_title(told, m.start), m.stop, m.person, None) for m in mentions if told[m.start] != SPOKEN]
    found += [(*word.span(), None, word[0].lower()) for word in _pronoun().finditer(told)]
    figures = _figures(told, sentences, sorted(found, key=lambda figure: figure[0]))
    in_speech = [m for m in mentions if told[m.start] == SPOKEN]
    naming = dict.fromkeys(utterances[bisect_right(utterances, m.start, key=_start) - 1] for m in in_speech)
    said = (text[u.start : u.stop] for u in naming)
    called = tuple(p for words in said if not _is_letter(words) for p in addressed(words, people))
    return Narrative(
        told,
        utterances,
        sentences,
        figures,
        called,
        frozenset(m.person for m in in_speech).difference(called),
        frozenset(f.person for f in figures if f.person and f.real and f.role in ("says", "acts", "object")),
        frozenset(f.person for f in figures if f.person and f.real and f.role not in ("named", "ponders")),
        frozenset(f.person for f in figures if f.person),
        frozenset(f.person for f in figures if f.person and f.afar),
        any(f.pronoun == "i" for f in figures),
        prose_cues().arriving.within(words_of(told)),
    )


def _is_letter(words: str) -> bool:
    return prose_cues().salutations.length_at(words_of(words[:24]), 0) > 0


def _utterances(people: People, text: str) -> tuple[Utterance, ...]:
    lines = [line for line in labels(text) if line.label and people.roster.matching(text[slice(*line.label)])]
    if not lines:
        return tuple(marked(text))
    rest = _masked(text, tuple(lines))
    return tuple(sorted([*lines, *(u for u in marked(rest) if SPOKEN not in rest[u.start : u.stop])]))


def _masked(text: str, utterances: tuple[Utterance, ...]) -> str:
    pieces, at = [], 0
    for start, stop, _ in utterances:
        pieces += [text[at:start], SPOKEN * (stop - start)]
        at = stop
    return "".join([*pieces, text[at:]])


def _sentences(told: str) -> tuple[int, ...]:
    short = prose_cues().abbreviations
    starts = [0]
    for end in _sentence_end().finditer(told):
        word = told[max(0, end.start() - 7) : end.start()].rpartition(" ")[2] if end[0] == "." else ""
        if not (word.lower().lstrip("*_(") in short or (len(word) == 1 and word.isupper() and word != "I")):
            starts.append(end.end())
    return tuple(starts)


def _with_title(told: str, start: int) -> int:
    """Where a name starts, counting a title that the cast list leaves out, as in "said Dr. Vale"."""
    title = told[max(0, start - 14) : start].removesuffix(" ").rpartition(" ")[2].lstrip(SPOKEN + "*\n")
    return start - len(title) - 1 if title.removesuffix(".").lower() in prose_cues().titles else start


def _figures(
    told: str, sentences: tuple[int, ...], found: list[tuple[int, int, str | None, str | None]]
) -> tuple[Figure, ...]:
    cues = prose_cues()
    figures: list[Figure] = []
    away: dict[int, bool] = {}
    # Backwards, so that in "Mira and Oren sat" she takes his role.
    for start, stop, person, pronoun in reversed(found):
        following = bisect_right(sentences, start)
        opens, closes = sentences[following - 1], sentences[following] if following < len(sentences) else len(told)
        if opens not in away:
            away[opens] = cues.elsewhere.within(words_of(told[opens:closes]))
        before = words_of(told[max(opens, start - _LOOK_BACK) : start].rpartition(";")[2])
        after = told[stop : min(max(closes, stop), stop + _LOOK_AHEAD)]
        role = _role(
            before,
            after,
            tags=opens > 0 and told[opens - 1] == SPOKEN,
            set_off=not told[start - 2 : start - 1].isalpha(),
        )
        if pronoun in ("he", "she", "i") and role in ("named", "object"):
            role = "subject"
        if role in ("named", "ponders") and figures and figures[-1].role in ("says", "acts") and not _under(before):
            gap = told[stop : figures[-1].start]
            role = "acts" if gap == " and " or (gap in (", ", ", and ") and " and " in after) else role
        tagged = role == "says" and len(before) == 1 and told[opens - 1] == SPOKEN
        real = not away[opens] and told[closes - 1] != "?" and (tagged or not _is_unreal(before))
        figures.append(Figure(start, stop, person, pronoun, role, real, away[opens], opens))
    figures.reverse()
    for n, (first, second) in enumerate(pairwise(figures), 1):
        listed = told[first.stop : second.start] == " and " and told.startswith((".", ","), second.stop)
        if listed and (first.role, second.role) == ("object", "named"):
            figures[n] = second._replace(role="object")
    return tuple(figures)


def _is_unreal(before: list[str]) -> bool:
    """Supposed, remembered, or reported, as in "the innkeeper says Oren drinks"."""
    cues = prose_cues()
    return bool(before) and (before[-1] in cues.reporting or cues.unreal.within(before))


def _role(before: list[str], after: str, *, tags: bool, set_off: bool) -> Role:
    cues = prose_cues()
    if after[:2] in ("'s", "’s"):
        return "acts" if not cues.body.isdisjoint(words_of(after[2:])[:2]) and not _under(before) else "named"
    if after[1:2].isupper() and after[0] == " " and not cues.places.isdisjoint(words_of(after)[:1]):
        return "named"  # "Vale Manor"
    if tags and 0 < len(before) <= 3 and _opens_tag(before):
        return "says"
    if _reached(before):
        return "object"
    if before and (before[-1] in cues.toward or before[-1] in cues.oblique):
        return "named"
    if len(before) > 3 and before[-2] in cues.articles and not set_off and not cues.doing.isdisjoint(before[:-2]):
        return "named"  # "the scar Oren gave her"
    aside = _aside().match(after)
    if not aside and after[:1] not in (" ", "\n", "*", "_"):
        return "ponders" if not before and after[:1] == "," else "named"
    return _verb_role(words_of(after[aside.end() :] if aside else after)) or ("named" if before else "ponders")


def _verb_role(words: list[str]) -> Role | None:
    """What these words make of the name that they follow."""
    cues = prose_cues()
    at = 0
    while at < len(words) and (skip := cues.adverbs.length_at(words, at) or words[at].endswith("ly")):
        if words[at] in cues.saying:
            break
        at += skip
    if at == len(words):
        return None
    verb = words[at]
    if verb in cues.being:
        following = words[at + 1] if at + 1 < len(words) else ""
        busy = following.endswith("ing") and following in cues.doing
        busy |= following in ("at", "by", "around", "on") and not cues.furniture.isdisjoint(words[at + 2 : at + 5])
        return (
            "acts"
            if busy or cues.states.length_at(words, at + 1)
            else "subject"
            if following.endswith("ed")
            else "ponders"
        )
    if cues.holding_still.length_at(words, at):
        return "acts"
    if verb in cues.reporting and words[at + 1 : at + 2] in (["that"], ["once"]):
        return "ponders"
    if verb in cues.saying:
        return "says"
    if verb in cues.doing:
        return "acts"
    if cues.unreal.length_at(words, at):
        return "ponders"
    return "subject" if verb.endswith("ed") or verb in cues.irregular else None


def _opens_tag(before: list[str]) -> bool:
    """As in "said Mira", "put in Mira" and "said poor old Oren", but not "said to Mira"."""
    cues = prose_cues()
    verb, *rest = before[1:] if before[0].endswith("ly") and len(before) > 1 else before
    return (verb in cues.saying or verb.endswith("ed")) and not verb.endswith("ing") and cues.in_tag.issuperset(rest)


def _reached(before: list[str]) -> bool:
    cues = prose_cues()
    if not before:
        return False
    if before[-1] == "with" and before[-5:-4] and before[-5] in cues.accompanied and before[-3] in cues.articles:
        return True  # "waits in the hall with Mira"
    if before[-1] == "for":
        return not cues.serving.isdisjoint(before[-4:-1])
    if before[-1] in cues.toward:
        return any(word in cues.facing for word in before[-3:-1])
    return before[-1] in cues.reaching or cues.near.end(before)


def _under(before: list[str]) -> bool:
    return bool(before) and before[-1] in prose_cues().oblique


@cache
def _pronoun() -> re.Pattern[str]:
    return re.compile(r"\b(?:[Ss]he|[Hh]e|I|[Yy]ou)\b(?!['’])")


@cache
def _sentence_end() -> re.Pattern[str]:
    return re.compile(r"\0+|[.!?](?=[\s*_)])|[。！？]|\n(?![a-z])")


@cache
def _aside() -> re.Pattern[str]:
    """As in "Mira, still smiling, poured"."""
    return re.compile(r", [a-z][^,]{0,45},")
