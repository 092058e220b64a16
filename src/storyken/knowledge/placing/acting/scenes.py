"""Changes of scene: headings, the passing of time, and cuts between people who have parted."""

from collections.abc import Iterable, Iterator

from storyken.knowledge.moment import Moment
from storyken.knowledge.placing.acting.deeds import find, is_real
from storyken.knowledge.placing.acting.lexicon import pattern, words
from storyken.knowledge.placing.acting.passage import NAME, Passage
from storyken.knowledge.placing.acting.subjects import Actors, by_name
from storyken.knowledge.placing.recent import LEFT, LEFT_BEHIND, SAID_GOODBYE, WENT
from storyken.knowledge.placing.saying import holds, said
from storyken.story.inferred import AFTER, Move, Placing

_IN_THE_SCENE = "is in the new scene"
_RETIRING = frozenset([LEFT, WENT, SAID_GOODBYE])
_EVERYONE = frozenset(["we", "they", "everyone", "everybody", "others"])
_FEW = 6  # words that may follow a skip which tells of nobody
_LONG_SKIP = 3600  # seconds
_SCENE_SENTENCES = 12
_PARTED_FOR = 20  # events


def from_heading(moment: Moment, passage: Passage) -> Placing:
    """ "The docks, with Mira and Oren" says who is there. "Mira's room" and "The search for Oren" do not."""
    named = [
        person
        for sentence in passage.sentences
        if words("absence").isdisjoint(sentence.words)
        for n, person in sentence.names.items()
        if sentence.words[n] == NAME and (not n or sentence.words[n - 1] in words("heading"))
    ]
    return Placing(tuple(Move(person, "here", "named in the heading") for person in dict.fromkeys(named)))


def from_time(moment: Moment, passage: Passage) -> Placing:
    """A long skip ends the scene, once those who are there have lived through it."""
    if moment.seconds is None:
        long = any(pattern("skip").match(sentence.plain()) for sentence in passage.sentences[:1])
    else:
        long = moment.seconds >= _LONG_SKIP
    if not long:
        return Placing()
    company = moment.company
    moves = [Move(person, "here", "has had time to wake", AFTER) for person in by_name(moment, company.asleep)]
    moves += [Move(person, "away", "time has passed", AFTER) for person in by_name(moment, company.hearing)]
    there = by_name(moment, company.here | company.asleep)
    return Placing((*moves, *(Move(person, "away", "time has passed", AFTER, sure=False) for person in there)))


def opening(moment: Moment, passage: Passage, actors: Actors) -> tuple[int, list[Move]] | None:
    """The sentence at which a passage skips in time or cuts to another place, and the moves of the new scene."""
    for line, sentence in enumerate(passage.sentences):
        if sentence.names and pattern("finding").match(sentence.plain()) and is_real(sentence, 0):
            cast = _appearing(passage, actors, line)
            if not moment.company.here.issuperset(cast):
                return line, moved(moment, cast, _IN_THE_SCENE)
        if sentence.question or sentence.words[0] == NAME:
            continue
        start = sentence.plain(0, 10)
        # Further in, "Two years later" is more often part of someone's history.
        if (skip := pattern("skip").match(start)) and not (line and pattern("ages").search(start)):
            cast = _after_a_skip(moment, passage, actors, line, skip[0])
            return line, [Move(person, "here", _IN_THE_SCENE) for person in cast]
        if pattern("cut").match(start) or (not line and pattern("elsewhere").match(start)):
            cast = _appearing(passage, actors, line)
            named = any(subject.heads for subject in actors.subjects(line))
            if cast and named and (moment.company.here.isdisjoint(cast) or pattern("cut").match(start)):
                return line, moved(moment, cast, _IN_THE_SCENE)
    return None


def _after_a_skip(moment: Moment, passage: Passage, actors: Actors, line: int, skip: str) -> list[str]:
    """In role-play time passes for the whole company, unless the passage turns to some of them."""
    if not moment.people.player:
        return _appearing(passage, actors, line)
    lines = range(line, min(len(passage.sentences), line + _SCENE_SENTENCES))
    told = " ".join(passage.sentences[n].plain() for n in lines)
    sentence, past_it = passage.sentences[line], len(skip.split())
    cast = _appearing(passage, actors, line, past_it)
    if visit := pattern("visiting").search(sentence.plain()):
        cast += actors.at(line, visit.string.count(" ", 0, visit.end()))
    cast += actors.called()
    acting = [passage.sentences[n].words[head] for n in lines for s in actors.subjects(n) for head in s.heads]
    whole = not _EVERYONE.isdisjoint(acting) and set(cast).issuperset(actors.there())
    alone = pattern("by_oneself").search(told)
    whole = whole or bool(not alone and pattern("with_the_rest").search(told))
    if not whole and not alone and set(cast) <= set(actors.speaker):
        to_all = passage.speech and holds(said(moment.text, moment.people).words, "several")
        staying = pattern("same_day").search(skip) and not find(passage, actors) and len(acting) <= 1
        whole = bool(to_all or staying or (not acting and (passage.speech or len(told.split()) <= past_it + _FEW)))
    if whole:
        cast += actors.there()
        cast += () if pattern("same_day").search(skip) else _gone_to_bed(moment)
    return list(dict.fromkeys(cast))


def _gone_to_bed(moment: Moment) -> list[str]:
    """Those who left the company only for the night."""
    found, seen = set(moment.company.asleep), set[str]()
    for event in reversed(moment.past[-_PARTED_FOR:]):
        if event.given or event.kind not in ("line", "narration"):
            break
        for move in reversed(event.placing.moves):
            own = move.person == event.speaker or event.speaker in (None, moment.people.player)
            if move.person not in seen and own and move.why in _RETIRING and pattern("bedtime").search(event.text):
                found.add(move.person)
            seen.add(move.person)
    return by_name(moment, found)


def _appearing(passage: Passage, actors: Actors, first: int, opens: int = 0) -> list[str]:
    """`opens` is where the first clause starts if no comma shows it, as in "The next morning we meet"."""
    found = list(actors.speaker)
    for line, sentence in enumerate(passage.sentences[first : first + _SCENE_SENTENCES], first):
        told, acting = sentence.words, list[str]()
        for subject in actors.subjects(line):
            real = is_real(sentence, subject.start) and told[subject.stop] not in ("had", "would", "'d")
            main = subject.main or (line, subject.start) == (first, opens)
            if main and real and words("absence").isdisjoint(told[subject.stop : subject.stop + 2]):
                acting += actors.meant(line, subject)
        for n in range(1, len(told)) if acting else ():
            if told[n - 1] in words("meeting") and (told[n] in (NAME, "you", "me", "him")):
                acting += actors.at(line, n, tuple(acting))
        found += acting
    return list(dict.fromkeys(found))


def moved(moment: Moment, party: Iterable[str], why: str, why_not: str = LEFT_BEHIND) -> list[Move]:
    """The moves of a new scene that holds only these. The others are named so that the story can cut back."""
    going = dict.fromkeys(party)
    others = by_name(moment, (moment.company.here | moment.company.asleep).difference(going))
    arriving = (Move(p, "asleep" if why != _IN_THE_SCENE and _left_asleep(moment, p) else "here", why) for p in going)
    return [*arriving, *(Move(person, "away", why_not) for person in others)]


def _left_asleep(moment: Moment, person: str) -> bool:
    """Cutting back to a sleeper does not wake them."""
    if person == moment.speaker or any(person in people for people in moment.company):
        return False
    for event in reversed(moment.past):
        last = next((move for move in reversed(event.placing.moves) if move.person == person), None)
        if last and last.why != LEFT_BEHIND:
            return last.to == "asleep"
        if any(person in people for people in event.during):
            return person in event.during.asleep
    return False


def parted_with(moment: Moment, person: str) -> tuple[int, str, list[str]] | None:
    """How many events ago someone parted from the company, how, and who is with them."""
    for back, event in enumerate(reversed(moment.past[0 if moment.people.player else -_PARTED_FOR :]), 1):
        move = next((move for move in reversed(event.placing.moves) if move.person == person), None)
        if move and move.to == "away" and move.why in (LEFT, WENT, LEFT_BEHIND):
            return back, move.why, list(_alike(moment, event.placing, move.why))
        if move or event.given or event.kind in ("scene", "time") or person in event.during.here:
            break
    return None


def left_behind(moment: Moment) -> list[str]:
    """Those whom the present company walked out on, and can go back to."""
    for event in reversed(moment.past[-_PARTED_FOR:]):
        if event.placing.new_scene:
            return list(_alike(moment, event.placing, LEFT_BEHIND))
        if event.given or event.kind in ("scene", "time"):
            break
    return []


def _alike(moment: Moment, placing: Placing, why: str) -> Iterator[str]:
    for move in placing.moves:
        if move.why == why and not any(move.person in people for people in moment.company):
            yield move.person
