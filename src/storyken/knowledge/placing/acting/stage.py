"""Stage directions: "Enter Mira", "Exeunt all but Oren", "He exits"."""

import re
from collections.abc import Iterator, Sequence

from storyken.knowledge.moment import Earlier, Moment
from storyken.knowledge.placing.acting.lexicon import pattern, words
from storyken.knowledge.placing.acting.passage import NAME, Passage, Sentence
from storyken.knowledge.placing.acting.subjects import by_name
from storyken.knowledge.placing.addressing import addressed
from storyken.story.inferred import AFTER, Move
from storyken.story.names import TITLES

ENTERS, EXITS, ALL_EXIT, SEEMS_TO_EXIT = "stage entrance", "stage exit", "general exit", "likeliest to exit"
_STAYED, _UNANNOUNCED, _UNSEEN_EXIT = "had not left after all", "came on unannounced", "must have left earlier"

_KEYWORDS = frozenset(["enter", "enters", "re-enter", "re-enters", "reenter", "exit", "exits", "exeunt"])
_ENTRANCE = re.compile(r"\b(?:[Rr]e-?)?[Ee]nters?\b|\bENTERS?\b")
_EXIT = re.compile(r"\b(?:exits?|exeunt)\b", re.IGNORECASE)
_PRONOUN = re.compile(r"\b(s?he)\b", re.IGNORECASE)
_CAPITALISED = re.compile(r"\b[A-Z]\w+")
_LONGEST_DIRECTION = 600
_DOUBT_LASTS = 20  # events; whoever is silent for longer did leave


def directions(moment: Moment, passage: Passage) -> list[Move] | None:
    """The moves of a stage direction, or None if the event is not one."""
    if moment.kind != "narration" or passage.speech or len(moment.text) > _LONGEST_DIRECTION:
        return None
    moves, found = list[Move](), False
    on = set(moment.company.here | moment.company.hearing | moment.company.asleep)
    for sentence in passage.sentences:
        verbs = [n for n, word in enumerate(sentence.words) if word in _KEYWORDS and _directs(sentence, n)]
        if found and not verbs and (stay := _split_off_stayers(sentence, range(len(sentence.words)))[1]):
            moves = [move for move in moves if move.person not in stay or move.to != "away"]
        if verbs and verbs[0] and not _reads_as_direction(moment, passage, sentence.words[verbs[0]]):
            continue
        for start, verb, stop in zip([0, *verbs], verbs, [*verbs[1:], len(sentence.words)], strict=False):
            found = True
            read = _entrance if "nter" in sentence.words[verb] else _exit
            for move in list(read(moment, sentence, range(start, verb), range(verb + 1, stop), on)):
                moves.append(move)
                (on.discard if move.to == "away" else on.add)(move.person)
    return moves if found else None


def _reads_as_direction(moment: Moment, passage: Passage, verb: str) -> bool:
    """Outside a play, "Mira enters" and "She nods. She exits." are prose, where pronouns have other rules."""
    return (len(passage.sentences) == 1 and verb.startswith("ex") and not moment.people.player) or is_staged(moment)


def _directs(sentence: Sentence, verb: int) -> bool:
    """Not "the exit", "starts to exit", "enters the code", nor anything in the first or second person."""
    said, determiners = sentence.words, words("determiners")
    if sentence.question or not {"i", "we", "you"}.isdisjoint(said) or "if" in said[:verb]:
        return False
    if sentence.written[verb][0] == "E" or not verb:
        return not said[verb].endswith("s") or said[verb + 1] not in determiners
    before = said[verb - 1]
    if before in words("unfinished", "stage") or (before in determiners and before not in ("two", "some", "three")):
        return False
    subject = before in (NAME, ",", "and", "he", "she", "they", "all", "others", "rest", "two", "some", "everyone")
    subject = subject or before in words("others", "stage")
    return (subject or sentence.written[verb - 1][0].isupper()) and said[verb + 1] not in determiners | {"into"}


def _named(sentence: Sentence, stretch: Sequence[int]) -> list[str]:
    """Those whom a stretch of a direction is about: not "servant to Mira", "dressed as Mira" or "the Player King"."""
    said, people = sentence.words, []
    for n in stretch:
        if said[n] != NAME:
            continue
        before = n - 1
        while before > 0 and said[before] in TITLES and said[before] not in ("of", "and"):
            before -= 1
        word = said[before] if n else ""
        disguise = word == "as" and (said[before - 1] == NAME or said[before - 1] in words("disguised", "stage"))
        if not disguise and (word not in words("about", "stage") or said[before - 1] in _KEYWORDS):
            people.append(sentence.names[n])
    return people


def _entrance(moment: Moment, sentence: Sentence, before: range, after: range, on: set[str]) -> Iterator[Move]:
    for person in dict.fromkeys(_named(sentence, [*before, *after])):
        if person in on and person in moment.company.here:
            yield from _left_unseen(moment, person)
        yield Move(person, "here", ENTERS)
    if before and sentence.words[before[-1]] in ("he", "she") and (last := _last_to_exit(moment)):
        yield Move(last, "here", ENTERS, sure=False)


def _exit(moment: Moment, sentence: Sentence, before: range, after: range, on: set[str]) -> Iterator[Move]:
    said = sentence.words
    subject, stay = _split_off_stayers(sentence, before)
    rest, stay_too = _split_off_stayers(sentence, after)
    stay += stay_too
    leading = not before
    if not leading and (not rest or words("bringing", "stage").isdisjoint(said[n] for n in rest)):
        rest = []
    elif not leading:
        rest = [n for n in rest if said[n] != NAME or not _has_own_verb(said, n)]
    who = [said[n] for n in (rest[:2] if leading else subject) if said[n] not in (".", ",")]
    named = [person for person in _named(sentence, [*subject, *rest]) if person not in stay]
    named += _by_shared_name(moment, sentence, [*subject, *rest], on)
    couple = not words("couple", "stage").isdisjoint(who) and NAME not in who
    everyone = NAME not in who and not words("everyone", "stage").isdisjoint(who[-2:] if not stay else who)
    if said[before.stop] == "exeunt" and not named and not any(sentence.written[n][0].isupper() for n in rest):
        everyone = True
    for person in [*named, *stay]:
        if person not in on:
            yield from was_there(moment, person)
    yield from (Move(person, "here", ENTERS) for person in stay if person not in on)
    yield from (Move(person, "away", EXITS, AFTER) for person in dict.fromkeys(named))
    others = [person for person in _by_likelihood(moment, moment.past, on) if person not in named + stay]
    if couple:
        yield from (Move(person, "away", ALL_EXIT, AFTER) for person in others[:2])
    elif everyone:
        yield from (Move(person, "away", EXITS if stay else ALL_EXIT, AFTER) for person in others)
    elif (NAME not in who and {"he", "she"} & set(who)) or (leading and not named and not _names_extra(sentence, rest)):
        pronoun = next((word for word in who if word in ("he", "she")), None)
        fitting = _by_likelihood(moment, moment.past, {person for person in others if _fits(moment, person, pronoun)})
        yield from (Move(person, "away", SEEMS_TO_EXIT, AFTER) for person in fitting[:1])


def _by_shared_name(moment: Moment, sentence: Sentence, stretch: Sequence[int], on: set[str]) -> list[str]:
    """A name that several characters share means the only one of them who is on stage."""
    written = [sentence.written[n] for n in stretch if sentence.written[n][0].isupper()]
    fitting = [on.intersection(moment.people.roster.matching(word)) for word in written]
    return [people.pop() for people in fitting if len(people) == 1]


def _names_extra(sentence: Sentence, stretch: Sequence[int]) -> bool:
    return bool(stretch) and (sentence.written[stretch[0]][0].isupper() or sentence.words[stretch[0]] in TITLES)


def _has_own_verb(said: list[str], name: int) -> bool:
    return said[name + 1].endswith("s") and said[name + 1] != "as"


def _split_off_stayers(sentence: Sentence, stretch: range) -> tuple[list[int], list[str]]:
    said = sentence.words
    for n in stretch:
        if said[n] in words("staying", "stage"):
            return list(range(stretch.start, n)), _named(sentence, range(n, stretch.stop))
        if said[n] in words("stays", "stage"):
            first = n
            while first > stretch.start and said[first - 1] in (NAME, "and"):
                first -= 1
            return list(range(stretch.start, first)), _named(sentence, range(first, n))
    return list(stretch), []


def _fits(moment: Moment, person: str, pronoun: str | None) -> bool:
    return pronoun is None or moment.people.pronoun(person) in (pronoun, None)


def _by_likelihood(moment: Moment, past: Sequence[Earlier], on: set[str]) -> list[str]:
    """Who would leave now: whoever was just sent off, then the latest to speak, then the silent."""
    lines = [event for event in reversed(past[-12:]) if event.kind == "line" and event.speaker]
    order = [event.speaker for event in lines]
    if lines and pattern("dismissal", "stage").search(lines[0].text[-160:].lower()):
        order = [
            *addressed(lines[0].text[-160:], moment.people),
            *[p for p in order if p != order[0] and p in on][:1],
            *order,
        ]
    return [person for person in dict.fromkeys([*order, *by_name(moment, on)]) if person and person in on]


def _scene_so_far(moment: Moment) -> Iterator[tuple[int, Earlier]]:
    """The events that a move can still reach, the latest first, each with how far back it is."""
    for back in range(1, min(moment.together, len(moment.past)) + 1):
        event = moment.past[-back]
        if event.kind == "scene" or event.given:
            return
        yield back, event


def _last_to_exit(moment: Moment) -> str | None:
    moves = (move for event in reversed(moment.past[-6:]) for move in event.placing.moves)
    return next((move.person for move in moves if move.why in (EXITS, SEEMS_TO_EXIT)), None)


def _has_extras(moment: Moment, text: str) -> bool:
    """Whether a direction covers anyone beyond the characters that it names."""
    mentions = moment.people.mentions(text)
    return not words("others", "stage").isdisjoint(re.findall(r"\w+", text.lower())) or any(
        word.start() and word[0].lower() not in TITLES | _KEYWORDS
        for word in _CAPITALISED.finditer(text)
        if not any(mention.start <= word.start() < mention.stop for mention in mentions)
    )


def was_there(moment: Moment, person: str) -> Iterator[Move]:
    """Someone thought to be off stage speaks or exits: take back a guess, or find the entrance that hid them."""
    if not moment.together or not is_staged(moment):
        return
    entrance, spoke = 0, set[str | None]()
    for back, event in _scene_so_far(moment):
        spoke.add(event.speaker)
        move = next((move for move in reversed(event.placing.moves) if move.person == person), None)
        if move and move.to == "away":
            if move.why in (ALL_EXIT, SEEMS_TO_EXIT) and not entrance and back <= _DOUBT_LASTS:
                yield Move(person, "here", _STAYED, 1 - back)
                if move.why == SEEMS_TO_EXIT:
                    yield from _left_instead(moment, back, spoke | {person, moment.speaker})
                return
            break
        if event.kind == "narration" and len(event.text) <= _LONGEST_DIRECTION and _ENTRANCE.search(event.text):
            if any(mention.person == person for mention in moment.people.mentions(event.text)):
                entrance = back
                break
            if not entrance and _has_extras(moment, event.text):
                entrance = back
    if entrance:
        yield Move(person, "here", _UNANNOUNCED, -entrance, sure=False)


def _left_instead(moment: Moment, back: int, stayed: set[str | None]) -> Iterator[Move]:
    event = moment.past[-back]
    pronoun = _PRONOUN.search(event.text)
    for person in _by_likelihood(moment, moment.past[:-back], set(event.during.here & moment.company.here)):
        if person not in stayed and _fits(moment, person, pronoun[1].lower() if pronoun else None):
            yield Move(person, "away", _UNSEEN_EXIT, 1 - back, sure=False)
            return


def _left_unseen(moment: Moment, person: str) -> Iterator[Move]:
    """Someone enters who was thought to be on stage, so they went at an exit since they last spoke."""
    for back, event in _scene_so_far(moment):
        if event.speaker == person or person not in event.during.here:
            return
        if event.kind == "narration" and _EXIT.search(event.text):
            if back > 1:
                yield Move(person, "away", _UNSEEN_EXIT, 1 - back, sure=False)
            return


def is_staged(moment: Moment) -> bool:
    """Whether the story has lately been told with stage directions."""
    return any(move.why in (ENTERS, ALL_EXIT) for event in reversed(moment.past) for move in event.placing.moves)
