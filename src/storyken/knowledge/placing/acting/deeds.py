"""Finds what is really done in a passage, and by whom: not what is denied, wished for, remembered or asked."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from storyken.knowledge.placing.acting.lexicon import Form, pattern, tail_pattern, verbs, words
from storyken.knowledge.placing.acting.passage import Passage, Sentence
from storyken.knowledge.placing.acting.subjects import Actors, Subject

_TAIL = 16  # words
_MOST_DEEDS = 40
_JOINING = frozenset([",", "and", "but", ";"])
_COMPLETING = frozenset(["after", "once", "when", "as"])
_STATES = frozenset(["listen", "sleeping", "ring", "remote", "enter"])


class Deed(NamedTuple):
    kind: str  # as in `cues.toml`
    who: tuple[str, ...]
    whom: tuple[str, ...]  # its object, and anyone who comes along
    line: int  # which sentence
    stop: int  # where in it the cue ends
    cue: str  # the verb and the words after it that fit


def find(passage: Passage, actors: Actors) -> list[Deed]:
    found, known = list[Deed](), verbs()
    for line, sentence in enumerate(passage.sentences):
        if sentence.question:
            continue
        for n in [n for n, word in enumerate(sentence.words) if word in known]:
            if n and sentence.words[n - 1] in words("determiners") and sentence.words[n - 1] not in ("her", "two"):
                continue
            deed = _deed(passage, actors, line, n)
            if deed:
                found.append(deed)
            if len(found) == _MOST_DEEDS:
                return found
    return found


def is_real(sentence: Sentence, start: int) -> bool:
    """Whether the clause that starts here tells of something that happens now."""
    said = sentence.words
    if sentence.question or not words("unreal").isdisjoint(said[:start]) or (said[0] == "before" and start == 1):
        return False
    for word in reversed(said[:start]):
        if word in _JOINING or word in words("subordinators"):
            break
        if word in words("reporting"):
            return False
    return not pattern("other_time").search(sentence.plain())


def _deed(passage: Passage, actors: Actors, line: int, n: int) -> Deed | None:
    sentence = passage.sentences[line]
    verb, tail = verbs()[sentence.words[n]], sentence.plain(n + 1, _TAIL)
    for kind, source, things in verb.cues:
        match = tail_pattern(source).match(tail)
        if not match or (things and sentence.words[n - 1] not in things):
            continue
        if "proper" in match.re.groupindex and not sentence.written[n + len(match[0].split())].istitle():
            continue
        stop = n + 1 + len(match[0].split())
        cue = f"{sentence.words[n]} {match[0]}"
        who: tuple[str, ...] | None
        if things:
            who = () if is_real(sentence, max(0, n - 2)) else None
        else:
            who = None if kind == "none" else _doers(passage, actors, line, n, verb.form, kind)
        if who is None:
            return None
        whom = list(_objects(actors, line, n + 1, match, who))
        # The word that ends a cue may be the "with" that brings companions.
        for start in (stop - 1, stop):
            if along := pattern("companions").match(sentence.plain(start, _TAIL)):
                whom += _objects(actors, line, start, along, who)
                break
        return Deed("enter" if kind == "inverted" else kind, who, tuple(dict.fromkeys(whom)), line, stop, cue)
    return None


def _objects(actors: Actors, line: int, start: int, match: re.Match[str], who: tuple[str, ...]) -> Iterator[str]:
    for group, text in match.groupdict().items():
        if text:
            first = start + match.string.count(" ", 0, match.start(group))
            for n in range(first, first + len(text.split())):
                yield from actors.at(line, n, who)


def _doers(passage: Passage, actors: Actors, line: int, n: int, form: Form, kind: str) -> tuple[str, ...] | None:
    """Who does a verb: nobody for a stranger or a thing, and None if it is not done at all."""
    sentence = passage.sentences[line]
    said, before = sentence.words, [subject for subject in actors.subjects(line) if subject.stop <= n]
    if before and before[-1].heads and _governs(sentence, before[-1], n, form, kind):
        return actors.meant(line, before[-1]) if is_real(sentence, before[-1].start) else None
    link = said[n - 1] if n else ""
    if kind == "inverted":
        shown = link == "in" and (n == 1 or said[n - 2] in _JOINING) and is_real(sentence, n - 1)
        return actors.at(line, n + 1) if shown else None
    if n and link not in _JOINING and not (form == "ing" and link in ("before", "after", "while")):
        return None
    if (link == "before" and n == 1) or said[n] == "had" or (n > 1 and said[n - 2] in words("before_nouns")):
        return None
    if link == "," and said[n - 2] in words("auxiliaries"):
        return None
    subject = _carried(sentence, before, n)
    start = subject.start if subject else 0
    between = said[subject.stop if subject else 0 : n]
    if not is_real(sentence, start if subject else n if not between else 0) or _unrealised(between, form):
        return None
    if subject:
        return None if form == "bare" and subject.singular(sentence) else actors.meant(line, subject)
    return _unstated(passage, actors, line, form)


def _governs(sentence: Sentence, subject: Subject, n: int, form: Form, kind: str) -> bool:
    """Whether the verb comes straight after this subject, in a form that says it is done."""
    said = sentence.words
    lead = said[subject.start - 1] if subject.start else ""
    if said[n] == "had":
        return subject.stop == n and lead in _COMPLETING
    if subject.stop == n:
        watched = lead in words("watching")
        return watched or (form != "ing" and not (form == "bare" and subject.singular(sentence)))
    if subject.stop != n - 1:
        return False
    if form == "ing":
        return said[n - 1] in words("auxiliaries") and kind in _STATES
    return form == "past" and (said[n - 1] in ("has", "have", "'ve") or (said[n - 1] == "had" and lead in _COMPLETING))


def _carried(sentence: Sentence, before: list[Subject], n: int) -> Subject | None:
    """The subject that a later verb shares: "Mira nods and leaves", "Mira nods as Oren sits, then leaves"."""
    for subject in reversed(before):
        if subject.main or "," not in sentence.words[subject.stop : n]:
            return subject
    return None


def _unrealised(between: list[str], form: Form) -> bool:
    """Whether the verb hangs on an earlier "wants to", "would not" or "had"."""
    if form == "past":
        return not {"had", "'d", "been"}.isdisjoint(between)
    if form == "ing" and between[-1:] == ["and"]:
        return not (words("reporting") | words("unreal")).isdisjoint(between)
    if form == "bare":
        # The "to" of "I go to the door and leave" is no infinitive.
        nouns = words("determiners") | {"@", "him", "them", "you"}
        between = [word for n, word in enumerate(between) if not n or between[n - 1] not in words("deciding")]
        rest = [word for word, then in pairwise([*between, ""]) if word != "to" or then not in nouns]
        return not words("unrealised").isdisjoint(rest)
    return False


def _unstated(passage: Passage, actors: Actors, line: int, form: Form) -> tuple[str, ...] | None:
    """Who acts when no subject comes first: "Leaving the room, Mira...", "...and leaves", or the speaker."""
    later = [subject for subject in actors.subjects(line) if subject.main]
    if form == "ing" and later:
        return actors.meant(line, later[0])
    earlier = [subject for subject in actors.subjects(line - 1) if subject.main and subject.heads] if line else []
    if earlier and (passage.sentences[line].words[0] in _JOINING or not actors.speaker):
        return actors.meant(line - 1, earlier[-1])
    return actors.speaker or None
