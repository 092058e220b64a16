"""Placing people from what is narrated."""

from collections.abc import Iterator, Sequence
from itertools import islice

from storyken.knowledge.moment import Earlier, Moment
from storyken.knowledge.placing.actions import from_actions
from storyken.knowledge.placing.narrative import Narrative, read
from storyken.knowledge.placing.newcomers import joining
from storyken.knowledge.placing.prose_cues import prose_cues, words_of
from storyken.knowledge.placing.referents import Referents, this_scene
from storyken.story.inferred import Move, Placing, Span

SPEAKS, ADDRESSED, SHOWN, TELLS = "speaks in the narration", "spoken to", "shown in the scene", "tells the story"
DROPPED = "dropped out of the scene"

_LULL = 1500  # characters of narration without speech that end a conversation
_QUIET = 30  # passages without a sign, after which a book has let someone go
_BACK = 45  # the most passages that someone is taken to have sat through unremarked
_LATELY = 3  # passages
_BOOK = 5  # passages of nothing but narration before a story is read as a book


def from_narration(moment: Moment, speech: Sequence[Span]) -> Placing:
    """Who speaks, is spoken to or takes part, who has dropped out of the scene, and who is new to the story."""
    narrative = read(moment.people, moment.text)
    voices = tuple(dict.fromkeys(span.by for span in reversed(speech) if span.by))[::-1]
    book = _is_book(moment)
    signs = _signs(moment, narrative, voices, speech=bool(speech), book=book)
    moves = list(_dropped(moment, narrative, signs)) if book else []
    missing = [person for person in signs if not any(person in people for people in moment.company)]
    coming = _coming(moment) if missing and moment.together else set()
    for person in missing:
        why = signs[person]
        if why == SPEAKS or not any(_leaves(e, person) for e in islice(this_scene(moment), _LATELY)):
            back = _there_for(moment, narrative, person, book) if moment.together and person not in coming else 0
            moves.append(Move(person, "here", why, -back, sure=why == SPEAKS))
    joins, place = joining(moment)
    return Placing(tuple(moves), voices=voices, joins=joins, place=place)


def with_narrator(narrator: str, moment: Moment, placing: Placing) -> Placing:
    """Whoever tells a passage knows all that is in it, even if it has them leave, sleep or listen at a door."""
    moves = [move for move in placing.moves if move.person != narrator]
    if placing.new_scene or narrator not in moment.company.here:
        moves.append(Move(narrator, "here", TELLS))
    return placing._replace(moves=tuple(moves))


def _is_book(moment: Moment) -> bool:
    """Role-play says when people come and go, whereas a book lets them fade in and out of notice."""
    if len(moment.past) < _BOOK or any(e.given or e.kind in ("line", "enter", "leave") for e in moment.past):
        return False
    return not any(u.label for e in moment.past[-_BOOK:] for u in read(moment.people, e.text).utterances)


def _signs(moment: Moment, narrative: Narrative, voices: Sequence[str], *, speech: bool, book: bool) -> dict[str, str]:
    """Everyone whom this passage shows to be there, and how."""
    people = moment.people
    signs = dict.fromkeys(voices, SPEAKS)
    for person in narrative.addressed if speech else ():
        signs.setdefault(person, ADDRESSED)
    # In the thick of a book's conversation, whatever is told of someone is happening there.
    talking = book and (speech or any(read(people, e.text).utterances for e in islice(this_scene(moment), _LATELY - 1)))
    shown = narrative.involved if talking else narrative.shown
    for figure in narrative.figures:
        if figure.person and figure.person in shown:
            signs.setdefault(figure.person, SHOWN)
        elif figure.pronoun == "you" and people.player and figure.real and figure.role != "named":
            signs.setdefault(people.player, SHOWN)
    referents = Referents(moment, narrative)
    if (narrative.first_person or (book and speech and referents.first_person)) and referents.narrator:
        signs.setdefault(referents.narrator, TELLS)
    signs.pop(people.narrator or "", None)  # placed by `with_narrator`
    return signs


def _coming(moment: Moment) -> set[str]:
    return {move.person for move in from_actions(moment).moves if move.to == "here"}


def _leaves(earlier: Earlier, person: str) -> bool:
    """Others may yet call after them, and the narration may follow them down the street."""
    if earlier.kind == "leave":
        return earlier.speaker == person
    return any(move.person == person and move.to == "away" and move.sure for move in earlier.placing.moves)


def _lead(narrative: Narrative) -> int:
    """How much is narrated before anyone speaks."""
    return narrative.utterances[0].start if narrative.utterances else len(narrative.told)


def _there_for(moment: Moment, narrative: Narrative, person: str, book: bool) -> int:
    """For how many passages someone who only now shows has been part of this conversation."""
    lull = _lead(narrative)
    greeted = prose_cues().greeting.within(words_of(moment.text[lull : lull + 120]))
    if greeted or (narrative.arrival and person in narrative.named) or not (book or narrative.utterances):
        return 0
    reach, doubt = 0, narrative.arrival
    for back, earlier in enumerate(islice(this_scene(moment), min(moment.together, _BACK)), 1):
        if earlier.kind != "narration" or earlier.given or _leaves(earlier, person) or lull > _LULL:
            break
        then = read(moment.people, earlier.text)
        if person in then.afar:
            break
        # People are mostly talked about behind their backs, and whoever came in unnamed may have been them.
        doubt = doubt or person in then.discussed
        if book and any(figure.person == person and figure.real for figure in then.figures):
            reach, doubt = back, False
        if then.utterances and not doubt:
            reach = back
        lull = _lead(then) + (0 if then.utterances else lull)
        if then.arrival and person in then.named:
            break
        doubt = doubt or then.arrival
    return reach


def _dropped(moment: Moment, narrative: Narrative, signs: dict[str, str]) -> Iterator[Move]:
    """Those of whom there has been no sign since the last conversation ended, or for a long while."""
    quiet = set(moment.company.here).difference(signs, [moment.people.player, moment.people.narrator])
    if not quiet or not narrative.utterances:
        return
    lull = _lead(narrative)
    for back, earlier in enumerate(this_scene(moment), 1):
        then = read(moment.people, earlier.text)
        moved = (move.person for move in earlier.placing.moves)
        quiet.difference_update(earlier.placing.voices, then.involved, then.addressed, moved)
        if not quiet:
            return
        lull = _lead(then) + (0 if then.utterances else lull)
        if lull > _LULL or back >= _QUIET:
            for person in sorted(quiet, key=lambda person: moment.people.roster.names.get(person, "")):
                yield Move(person, "away", DROPPED, sure=False)
            return
