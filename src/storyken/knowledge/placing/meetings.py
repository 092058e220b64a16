"""Who is there, or has only now come, to judge by what is said."""

from storyken.knowledge.placing.addressing import addressed, to_the_absent
from storyken.knowledge.placing.recent import Recent
from storyken.knowledge.placing.saying import Said, done, holds
from storyken.story.inferred import NOW, Move

_OPENING = 4  # a scene's first lines, in which those who were there all along are still turning up
_OPENING_OF_A_GROUP = 8
_FROM_THE_START = "was evidently there already"


def speaking(speaker: str, line: Said, recent: Recent) -> list[Move]:
    """What a line shows about where its own speaker has been."""
    moment = recent.moment
    if line.has("calling") and speaker not in moment.company.hearing:
        return [Move(speaker, "hearing", "is on the phone")]
    if speaker in recent.around:
        return _slipped_away(speaker, recent) if line.has("returning") else []
    if line.has("returning", "arriving") or holds(done(moment.text), "entering"):
        return []
    back = _since_the_start(speaker, line, recent)
    return [Move(speaker, "here", _FROM_THE_START, -back, sure=False)] if back else []


def spoken_to(speaker: str, line: Said, recent: Recent) -> list[Move]:
    """Those whom the line addresses are there."""
    company, moves = recent.moment.company, []
    if line.has("answering"):
        caller = line.to("answering") or line.named[:1]
        return [Move(person, "hearing", "is on the phone") for person in caller if person not in company.hearing]
    for person in line.to("welcoming"):
        if person in company.here and person != speaker:
            moves += _slipped_away(person, recent)
    settled = recent.around | company.asleep | {speaker}
    if settled.issuperset(line.named):
        return moves or ([] if line.named else _only_listener(speaker, line, recent))
    for person in addressed(line.words, recent.moment.people):
        if person in settled or person in recent.leavers:
            continue
        greeted = person in line.to("greeting", "welcoming")
        if greeted or not recent.was_in_scene(person):
            back = (
                0
                if greeted or line.has("greeting", "returning", "arriving")
                else _since_the_start(person, None, recent)
            )
            moves.append(Move(person, "here", "was spoken to", -back, sure=False))
    return moves


def _only_listener(speaker: str, line: Said, recent: Recent) -> list[Move]:
    """With nobody else about, "you" is the player, or the other of a cast of two."""
    people = recent.moment.people
    if not recent.around <= {speaker} or recent.moment.company.asleep:
        return []
    listener = people.player if people.player != speaker else None
    if listener is None and len(people.characters) == 2 and speaker in people.characters:
        listener = next(person for person in people.characters if person != speaker)
    if listener is None or not (line.has("greeting") or holds(line.words, "you")) or recent.was_in_scene(listener):
        return []
    return [] if to_the_absent(line.words) else [Move(listener, "here", "was spoken to", sure=False)]


def _since_the_start(person: str, line: Said | None, recent: Recent) -> int:
    """How many events back someone was there, who first speaks or is spoken to early in a scene."""
    if not recent.moment.together:
        return 0
    scene = recent.scene
    lines = []
    for event in scene:
        if event.kind != "line" or event.given:
            break
        lines.append(event)
    spoken = sum(event.kind == "line" for event in scene)
    if not lines or spoken > _OPENING_OF_A_GROUP or recent.was_in_scene(person):
        return 0
    earlier = [recent.said(event) for event in lines]
    to_several = any(holds(other.words, "several") for other in earlier)
    greets = line is not None and line.has("greeting")
    if len(lines[0].during.here | lines[0].during.hearing) == 1:
        # A lone voice was talking to someone, unless it was talking to itself.
        opened = to_several or any(o.has("greeting", "asking") or holds(o.words, "you") for o in earlier)
        there = spoken <= _OPENING and (opened or (not greets and spoken == 1))
    elif greets:
        there = (
            to_several
            and spoken <= _OPENING
            and len(lines[0].during.here) == 2
            and any(o.has("greeting") for o in earlier)
        )
    else:
        seeing_off = bool(recent.leavers)
        replies = line is None or line.has("replying", "excusing") or (bool(line.named) and spoken <= 2)
        there = ((to_several or seeing_off) and (replies or spoken <= _OPENING)) or (replies and spoken <= _OPENING)
    return min(len(lines), recent.moment.together) if there else 0


def _slipped_away(person: str, recent: Recent) -> list[Move]:
    """Someone is back who was not seen to go: they left after the last sign of them."""
    back = 0
    for event in recent.scene[: recent.moment.together]:
        seen = event.speaker == person or person in event.placing.voices or event.given
        if seen or any(move.person == person for move in event.placing.moves):
            break
        if event.kind == "line" and person in recent.said(event).named:
            break
        back += 1
    if back < 2 or person in recent.moment.company.hearing:
        return []
    why = "had been away"
    return [Move(person, "away", why, -back, sure=False), Move(person, "here", "came back", NOW)]
