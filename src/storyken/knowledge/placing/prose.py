"""Placing people from what is narrated."""

from collections.abc import Iterator, Sequence
from itertools import islice

from storyken.knowledge.moment import Earlier, Moment
from storyken.knowledge.placing.narrative import Narrative, read
from storyken.knowledge.placing.prose_cues import prose_cues, words_of
from storyken.knowledge.placing.referents import Referents, this_scene
from storyken.story.inferred import NOW, Move, Placing, Span

SPEAKS, ADDRESSED, SHOWN, TELLS = "speaks in the narration", "spoken to", "shown in the scene", "tells the story"
DROPPED = "dropped out of the scene"
P = dict(LULL=1200, KEEP=600, QUIET=25, BACK=30, BLULL=800, GONE=3, SHOWNBACK=1, TALKED=8)


def from_narration(moment: Moment, speech: Sequence[Span]) -> Placing:
    """Who speaks, is spoken to or takes part, and who has dropped out of the scene."""
    narrative = read(moment.people, moment.text)
    voices = tuple(dict.fromkeys(span.by for span in reversed(speech) if span.by))[::-1]
    signs = _signs(moment, narrative, voices, bool(speech))
    company = moment.company
    moves = list(_dropped(moment, narrative, signs))
    for person, why in signs.items():
        if person in company.here or person in company.hearing or person in company.asleep:
            continue
        if why == SPEAKS or not _has_just_gone(moment, person):
            moves.append(Move(person, "here", why, -_there_for(moment, narrative, person, why), sure=why == SPEAKS))
    return Placing(tuple(moves), voices=voices)


def _signs(moment: Moment, narrative: Narrative, voices: tuple[str, ...], speech: bool) -> dict[str, str]:
    """Everyone whom this passage shows to be there, and how."""
    signs = dict.fromkeys(voices, SPEAKS)
    for person in narrative.addressed if speech else ():
        signs.setdefault(person, ADDRESSED)
    referents = Referents(moment, narrative)
    for figure in narrative.figures:
        if figure.person in narrative.shown:
            signs.setdefault(figure.person, SHOWN)
        elif figure.pronoun == "you" and figure.real and moment.people.player and figure.role != "named":
            signs.setdefault(moment.people.player, SHOWN)
    if (narrative.first_person or (speech and _told_in_first_person(moment))) and referents.narrator:
        signs.setdefault(referents.narrator, TELLS)
    return signs


def _told_in_first_person(moment: Moment) -> bool:
    recent = (e for e in moment.past[-12:] if e.kind == "narration")
    return not moment.people.player and any(read(moment.people, e.text).first_person for e in recent)


def _has_just_gone(moment: Moment, person: str) -> bool:
    """Others may call after them, and the narration may follow them down the street."""
    for earlier in islice(this_scene(moment), P["GONE"]):
        if _leaves(earlier, person):
            return True
    return False


def _leaves(earlier: Earlier, person: str) -> bool:
    if earlier.kind == "leave":
        return earlier.speaker == person
    return any(move.person == person and move.to == "away" and move.sure for move in earlier.placing.moves)


def _there_for(moment: Moment, narrative: Narrative, person: str, why: str) -> int:
    """For how many passages someone who only now shows has been part of this conversation."""
    if not moment.together or narrative.arrival or not narrative.utterances:
        return NOW
    if why == SHOWN and not P["SHOWNBACK"]:
        return NOW
    if prose_cues().greeting.within(words_of(moment.text[narrative.utterances[0].start :][:120])):
        return NOW
    reach, lull = 0, narrative.utterances[0].start
    for back, earlier in enumerate(islice(this_scene(moment), min(moment.together, P["BACK"])), 1):
        if earlier.kind != "narration" or earlier.given or _leaves(earlier, person) or lull > P["BLULL"]:
            break
        then = read(moment.people, earlier.text)
        if person in then.discussed and P["TALKED"]:
            break
        if then.utterances:
            reach, lull = back, then.utterances[0].start
        else:
            lull += len(earlier.text)
        if then.arrival:
            break
    return reach


def _dropped(moment: Moment, narrative: Narrative, signs: dict[str, str]) -> Iterator[Move]:
    """Those whom a book has stopped showing. It seldom says that they went, whereas role-play does."""
    quiet = set(moment.company.here).difference(signs, narrative.shown)
    if not quiet or not narrative.utterances or any(e.kind == "line" or e.given for e in moment.past):
        return
    lull, talk, ended = narrative.utterances[0].start, 0, False
    for back, earlier in enumerate(this_scene(moment), 1):
        if earlier.kind != "narration":
            quiet.discard(earlier.speaker or "")
            continue
        then = read(moment.people, earlier.text)
        quiet.difference_update(
            earlier.placing.voices, then.shown, then.addressed, (m.person for m in earlier.placing.moves)
        )
        if not quiet:
            return
        lull = then.utterances[0].start if then.utterances else lull + len(earlier.text)
        if lull > P["LULL"] or back >= P["QUIET"]:
            names = moment.people.roster.names
            yield from (Move(p, "away", DROPPED, sure=False) for p in sorted(quiet, key=lambda p: names.get(p, "")))
            return
