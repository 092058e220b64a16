"""Placing people from narrated comings and goings."""

from collections.abc import Sequence

from storyken.knowledge.moment import Moment
from storyken.knowledge.placing.acting import deeds, scenes, stage
from storyken.knowledge.placing.acting.lexicon import pattern
from storyken.knowledge.placing.acting.outcome import ON_THE_LINE, Outcome
from storyken.knowledge.placing.acting.passage import Passage, read
from storyken.knowledge.placing.acting.subjects import Actors
from storyken.knowledge.placing.addressing import addressed
from storyken.knowledge.placing.recent import LEFT, LEFT_BEHIND, WENT
from storyken.knowledge.placing.saying import holds, said
from storyken.story.inferred import Placing

_ARRIVING = frozenset(["enter", "reach", "trail", "follow", "listen", "ring", "remote"])
_POINTING = frozenset(["you", "your", "him", "them"])
_SOON = 6  # events


def from_actions(moment: Moment) -> Placing:
    passage = read(moment)
    if moment.kind == "scene":
        return scenes.from_heading(moment, passage)
    if moment.kind == "time":
        return scenes.from_time(moment, passage)
    speaker = moment.speaker
    newcomer = speaker if speaker and not any(speaker in people for people in moment.company) else None
    if not passage.sentences and not newcomer:
        return Placing()
    directed = stage.directions(moment, passage)
    if directed is not None:
        return Placing(tuple(directed))

    actors = Actors(moment, passage)
    outcome, done = Outcome(moment, passage, actors), deeds.find(passage, actors)
    opening = scenes.opening(moment, passage, actors)
    if opening and not any(deed.kind == "listen" and deed.line == opening[0] for deed in done):
        line, moves = opening
        done = [deed for deed in done if deed.line >= line]
        outcome.begin_scene(moves)
    elif newcomer and not any(deed.kind in _ARRIVING and newcomer in deed.who for deed in done):
        _place_newcomer(moment, newcomer, passage, done, outcome)
    for person in _voices_on_the_line(moment, passage, actors):
        outcome.move(person, "hearing", ON_THE_LINE)
    for deed in done:
        outcome.apply(deed)
    return outcome.placing()


def _place_newcomer(moment: Moment, speaker: str, passage: Passage, done: Sequence[deeds.Deed], into: Outcome) -> None:
    """Someone speaks who was not here, and is not said to arrive."""
    for move in stage.was_there(moment, speaker):
        into.move(move.person, move.to, move.why, move.when, move.sure)
    last = moment.past[-1] if moment.past else None
    tagged = pattern("phone_tag").match(moment.text[:80].lower())
    answering = last and (last.speaker in moment.company.here if last.speaker else moment.company.here)
    rung = last and answering and pattern("answered").search(last.text[-300:])
    if tagged or rung:
        into.move(speaker, "hearing", ON_THE_LINE)
    elif (parted := scenes.parted_with(moment, speaker)) and _stays_apart(moment, passage, done, *parted):
        why_not = WENT if parted[1] == LEFT_BEHIND else LEFT_BEHIND
        into.begin_scene(scenes.moved(moment, parted[2], "the story cuts to them", why_not))


def _stays_apart(
    moment: Moment, passage: Passage, done: Sequence[deeds.Deed], back: int, how: str, party: list[str]
) -> bool:
    """Whether a line by someone who parted from the company is spoken where they are, and not on rejoining it."""
    here, parting = moment.company.here, moment.past[-back].text.lower()
    if not here or not here.isdisjoint(addressed(moment.text, moment.people)):
        return False
    if how != LEFT_BEHIND and any(pattern("returning").search(deed.cue) for deed in done):
        return False
    if how == LEFT_BEHIND:
        return not any(deed.kind == "go" and deed.cue.rpartition(" ")[2] in parting for deed in done)
    if moment.people.player and len(moment.people.characters) > 2 and len(party) == 1 and passage.sentences:
        return not _rejoins(moment, passage, how)
    for sentence in passage.sentences:
        if not here.isdisjoint(sentence.names.values()) or (len(party) == 1 and _POINTING & set(sentence.words)):
            return False
    if len(party) > 1:
        return back <= _SOON
    return not passage.speech and (back == 1 or how == WENT)


def _rejoins(moment: Moment, passage: Passage, how: str) -> bool:
    """In a group, a member who has left still gets turns. They are back only if their message shows it."""
    line, told = said(moment.text, moment.people), " ".join(sentence.plain() for sentence in passage.sentences)
    if line.has("returning", "arriving"):
        return True
    if pattern("far_off").search(told):
        return False
    for sentence in passage.sentences:
        met = [n for n, person in sentence.names.items() if person in moment.company.here]
        met += [n for n, word in enumerate(sentence.words) if word in ("you", "everyone", "others")]
        if any(deeds.is_real(sentence, n) for n in met):
            return True
    if holds(line.words, "several") or pattern("rejoining").search(told):
        return True
    placed = pattern("somewhere").search(told)
    return passage.speech and not placed and (how == LEFT or line.has("greeting") or holds(line.words, "you"))


def _voices_on_the_line(moment: Moment, passage: Passage, actors: Actors) -> list[str]:
    """ "Mira's voice crackles over the radio"."""
    found = list[str]()
    for line, sentence in enumerate(passage.sentences):
        if "voice" in sentence.words and (match := pattern("phone_voice").search(sentence.plain())):
            n = match.string.count(" ", 0, match.start())
            if deeds.is_real(sentence, n):
                found += actors.at(line, n)
    return [person for person in dict.fromkeys(found) if person not in moment.company.here | moment.company.hearing]
