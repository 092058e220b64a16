"""Finds what is really done in a passage, and by whom: not what is denied, wished for, remembered or asked."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from storyken.knowledge.placing.acting.lexicon import (
    Cue,
    Form,
    Verb,
    any_verb,
    pattern,
    signs,
    tail_pattern,
    verbs,
    words,
)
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
    sure: bool = True  # a listed verb says so, where false is a reading of the path or of a sign


def find(passage: Passage, actors: Actors) -> list[Deed]:
    return list(islice(_deeds(passage, actors), _MOST_DEEDS))


def _deeds(passage: Passage, actors: Actors) -> Iterator[Deed]:
    known = verbs()
    for line, sentence in enumerate(passage.sentences):
        if sentence.question:
            continue
        said, leading_out = sentence.words, _before_paths(sentence.words)
        for n in [n for n, word in enumerate(said) if word in known or n in leading_out]:
            if n and said[n - 1] in words("determiners") and said[n - 1] not in ("her", "two"):
                continue
            listed = known.get(said[n])
            cue = listed and _fitting(sentence, n, listed)
            verb = listed if cue else any_verb(said[n]) if n in leading_out else None
            fit = cue or (verb and _fitting(sentence, n, verb))
            if verb and fit and (deed := _deed(passage, actors, line, n, verb.form, *fit)):
                yield deed._replace(sure=bool(cue))
        yield from _signs(sentence, actors, line)


def _before_paths(said: list[str]) -> set[int]:
    """Where a verb would be if a path follows it: at once, after an object, or after "her way"."""
    paths, found = words("paths"), set[int]()
    for n in [n for n, word in enumerate(said) if word in paths and n]:
        before = said[n - 1]
        between = 2 if before == "way" else before in words("objects") or before == "back" or before.endswith("self")
        found.add(n - 1 - between)
    return found


def _signs(sentence: Sentence, actors: Actors, line: int) -> Iterator[Deed]:
    for sign in signs():
        match = not sign.words.isdisjoint(sentence.words) and tail_pattern(sign.source).search(sentence.plain())
        if not match or not is_real(sentence, start := match.string.count(" ", 0, match.start())):
            continue
        stop = start + len(match[0].split())
        people = tuple(dict.fromkeys(_objects(actors, line, 0, match, ())))
        if sign.deed == "apart":
            people = actors.party(line, stop)
        elif match.groupdict().get("other"):
            people += actors.speaker
        if people:
            who, whom = ((), people) if sign.deed == "shut out" else (people, ())
            yield Deed(sign.deed, who, whom, line, stop, match[0], sure=False)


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


def _fitting(sentence: Sentence, n: int, verb: Verb) -> tuple[Cue, re.Match[str]] | None:
    tail = sentence.plain(n + 1, _TAIL)
    for cue in verb.cues:
        match = tail_pattern(cue.tail).match(tail)
        if not match or (cue.subjects and sentence.words[n - 1] not in cue.subjects):
            continue
        if "proper" not in match.re.groupindex or sentence.written[n + len(match[0].split())].istitle():
            return cue, match
    return None


def _deed(
    passage: Passage, actors: Actors, line: int, n: int, form: Form, cue: Cue, match: re.Match[str]
) -> Deed | None:
    sentence, kind = passage.sentences[line], cue.deed
    stop = n + 1 + len(match[0].split())
    who: tuple[str, ...] | None
    if cue.subjects:
        who = () if is_real(sentence, max(0, n - 2)) else None
    else:
        who = None if kind == "none" else _doers(passage, actors, line, n, form, kind)
    if who is None:
        return None
    whom = list(_objects(actors, line, n + 1, match, who))
    # The word that ends a cue may be the "with" that brings companions.
    for start in (stop - 1, stop):
        if along := pattern("companions").match(sentence.plain(start, _TAIL)):
            whom += _objects(actors, line, start, along, who)
            break
    kind = "enter" if kind == "inverted" else kind
    return Deed(kind, who, tuple(dict.fromkeys(whom)), line, stop, f"{sentence.words[n]} {match[0]}")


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
