"""Who goes, to judge by what is said. Words only announce a going, so none of these moves is sure."""

from storyken.knowledge.placing.recent import (
    HUNG_UP,
    LEFT,
    LINGERED,
    ROUND,
    SAID_GOODBYE,
    SEEN_OFF,
    SENT_AWAY,
    WENT,
    WENT_TO_SLEEP,
    Leaver,
    Recent,
)
from storyken.knowledge.placing.saying import Said, done, holds, said
from storyken.story.inferred import AFTER, NOW, Move

_AT_THE_DOOR = ("leaving", "sleeping", "following", "hanging_up", "farewell", "wishing", "closing", "excusing")
_FEW_WORDS = 40  # in characters: too short to be more than a last word at the door


def lingering(speaker: str, line: Said, recent: Recent) -> list[Move]:
    """Whoever takes their leave hears the replies. Each line decides anew, so that in doubt they are gone."""
    moves = []
    for person, leaver in recent.leavers.items():
        if person == speaker:
            moves += _last_words(leaver, line, recent)
        elif _hears(leaver, speaker, line, recent):
            moves.append(Move(person, "hearing" if leaver.by_phone else "here", LINGERED, -leaver.missed, sure=False))
            moves.append(leaver.move._replace(why=LINGERED))
    return moves


def _hears(leaver: Leaver, speaker: str, line: Said, recent: Recent) -> bool:
    person = leaver.move.person
    if line.has("gone"):
        return False
    if person in line.named:
        return leaver.missed == 0 or (leaver.missed == 1 and person in line.to("farewell", "wishing"))
    if leaver.missed or line.named or any(m.person == person for m in recent.moment.people.mentions(line.words)):
        return False
    if line.has(*_AT_THE_DOOR):
        return True
    # With nobody else to speak to, the answer is for them, unless it is about them.
    alone = recent.around <= {speaker} and recent.last_speaker == person
    return alone and bool(line.words) and (holds(line.words, "you") or not holds(line.words, "another"))


def _last_words(leaver: Leaver, line: Said, recent: Recent) -> list[Move]:
    """The leaver speaks again: to go after all, or to stay."""
    person = leaver.move.person
    if line.has("returning", "arriving"):
        return []
    stayed = Move(person, "hearing" if leaver.by_phone else "here", "went on talking", NOW, sure=False)
    parting = line.has("farewell", "wishing", "closing", "thanking", "apologising") or len(line.words) < _FEW_WORDS
    if leaver.missed == 0 and parting and line.words and not line.has("staying", "asking", "greeting"):
        return [stayed._replace(why=LINGERED), leaver.move._replace(why=LINGERED)]
    if 0 < leaver.missed <= min(2, recent.moment.together) and _answers(line, recent):
        return [stayed._replace(when=-leaver.missed)]
    return [stayed] if leaver.by_phone else []


def _answers(line: Said, recent: Recent) -> bool:
    """Whether the line shows that its speaker heard the one before. A greeting does only if it is to a newcomer."""
    last = recent.last_speaker
    if line.has("greeting"):
        return last in line.named and last not in recent.moment.past[-2].during.here
    return line.has("replying", "excusing", "farewell", "staying")


def gone(speaker: str, line: Said, recent: Recent) -> list[Move]:
    """Whoever is said to have left, as in "now that Ada has gone", is not there."""
    if not line.has("gone"):
        return []
    people = [
        name.person
        for name in recent.moment.people.mentions(line.words)
        if holds(line.words[name.stop : name.stop + _FEW_WORDS], "absent")
    ]
    there = recent.around - {speaker}
    return [
        Move(person, "away", "was said to be gone", sure=False) for person in dict.fromkeys(people) if person in there
    ]


def going(speaker: str, line: Said, recent: Recent) -> list[Move]:
    """The speaker's own going, or that of whoever they see off or send away."""
    if line.has("staying") or (line.has("leaving") and holds(done(recent.moment.text), "remaining")):
        return []
    phoning = recent.moment.company.hearing
    others = [person for person in line.named if person in recent.around and person != speaker]
    if phoning and speaker not in phoning and _ends_call(line, others, phoning):
        callers = [person for person in others if person in phoning] or (list(phoning) if len(phoning) == 1 else [])
        return [_away(person, HUNG_UP) for person in callers]
    if line.has("sleeping"):
        return [Move(speaker, "away" if speaker in phoning else "asleep", WENT_TO_SLEEP, AFTER, sure=False)]
    if _announces(line, recent):
        return [_away(speaker, HUNG_UP if speaker in phoning else SAID_GOODBYE)]
    if sent := _dismissed(line, others, recent):
        return [_away(person, SENT_AWAY) for person in sent]
    return [] if speaker in recent.leavers else _farewells(speaker, line, others, recent)


def _away(person: str, why: str) -> Move:
    return Move(person, "away", why, AFTER, sure=False)


def _ends_call(line: Said, others: list[str], phoning: frozenset[str]) -> bool:
    return line.has("hanging_up") or (line.has("leaving", "farewell") and phoning.issuperset(others))


def _announces(line: Said, recent: Recent) -> bool:
    if line.has("returning", "arriving"):
        return False
    if line.has("leaving"):
        return line.has("farewell", "wishing", "hinting") or not recent.narrated
    if line.has("hanging_up"):
        return recent.moment.speaker in recent.moment.company.hearing
    if line.has("following"):
        return recent.last_speaker in recent.leavers
    # One hint is too little, but hints come in pairs: "Sorry, something has come up."
    hints = len(line.cues & {"hinting", "closing"}) + line.has("farewell", "apologising")
    return hints > 1 and not (recent.leavers or line.has("asking")) and line.has("hinting", "apologising")


def obeying(speaker: str, line: Said, recent: Recent) -> list[Move]:
    """One who was told to go, and gives way in word or deed, goes."""
    text = recent.moment.text
    if not _was_ordered(speaker, recent) or line.has("staying") or line.words.rstrip().endswith("?"):
        return []
    wordless = speaker in recent.leavers and not line.words
    if not (wordless or holds(text, "assent")) or holds(text, "refusal") or holds(done(text), "remaining"):
        return []
    return [_away(speaker, LEFT)]


def _was_ordered(person: str, recent: Recent) -> bool:
    """Whether someone has been told to go since they last spoke."""
    for back, event in enumerate(recent.scene[:ROUND]):
        if event.speaker == person or event.kind != "line" or event.placing.new_scene:
            break
        if person not in event.during.here:
            continue
        order = said(_set_off(event.text, recent), recent.moment.people)
        if order.has("clearing"):
            return person not in order.named
        if order.has("ordering", "dismissing", "releasing") and not order.has("leading"):
            meant = order.to("ordering", "dismissing", "releasing") or order.named[:1]
            # With no name, only the player's order is surely for whoever answers it.
            return person in meant if meant else not back and event.speaker == recent.moment.people.player
    return False


def _set_off(text: str, recent: Recent) -> str:
    """Players leave out the comma of "Oren, go keep watch"."""
    for name in recent.moment.people.mentions(text)[:1]:
        if name.start <= 1 and text.startswith((" go ", " can you ", " could you ", " wait ", " leave "), name.stop):
            return f"{text[: name.stop]},{text[name.stop :]}"
    return text


def called_back(speaker: str, line: Said, recent: Recent) -> list[Move]:
    """Someone who has only now walked out hears what is called after them."""
    moves = [move for last in recent.moment.past[-1:] for move in last.placing.moves if move.why in (LEFT, WENT)]
    gone = [move.person for move in moves if move.person not in recent.around and move.person != speaker]
    if not gone or not holds(line.words, "recalling"):
        return []
    called = [person for person in gone if person in line.named or (not line.named and recent.around <= {speaker})]
    return [move for p in called for move in (Move(p, "here", "was called after", sure=False), _away(p, LEFT))]


def _dismissed(line: Said, others: list[str], recent: Recent) -> list[str]:
    if line.has("clearing") and recent.moment.people.player:
        return sorted(recent.moment.company.here.difference(others, [recent.moment.speaker]))
    if not line.has("dismissing", "releasing") or recent.narrated:
        return []
    if others:
        return [person for person in line.to("dismissing", "releasing") if person in others]
    last = recent.last_speaker
    return [last] if last and last in recent.around and line.has("releasing") and not line.named else []


def _farewells(speaker: str, line: Said, others: list[str], recent: Recent) -> list[Move]:
    """A goodbye does not say who is going. It is whoever hinted at it, or else the one against the many."""
    if not line.has("farewell", "wishing") or line.has("greeting") or recent.narrated:
        return []
    last = recent.last_speaker
    hinted = last in recent.around and recent.said(recent.moment.past[-1]).has("hinting", "wishing", "closing")
    # An apology that is met with good wishes was an apology for leaving.
    hinted = hinted or (last in line.to("wishing") and recent.said(recent.moment.past[-1]).has("apologising"))
    meant = others == [last] or (not line.named and line.has("farewell"))
    if last and last in recent.around and hinted and meant and not recent.leavers:
        return [_away(last, SEEN_OFF)]
    seen_off = [person for person in line.to("farewell") if person in others]
    rest = recent.around - {speaker}
    if seen_off and (len(seen_off) < len(rest) or len(rest) == 1):
        return [_away(person, SEEN_OFF) for person in seen_off]
    if any(leaver.missed <= 1 for leaver in recent.leavers.values()) or (line.named and not others):
        return []
    if line.has("farewell") or (line.has("hinting", "closing") and not line.has("asking") and len(others) != 1):
        return [_away(speaker, SAID_GOODBYE)]
    return []
