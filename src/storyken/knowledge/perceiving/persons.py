"""Who thinks, who whispers, and to whom."""

import re
from itertools import pairwise

from storyken.knowledge.moment import Moment
from storyken.knowledge.perceiving.cues import forms, pattern, plain, visible_verbs, words
from storyken.knowledge.perceiving.passage import Passage

_LOOK_BACK = 12  # sentences
_GENDERS = {"he": "he", "him": "he", "his": "he", "she": "she", "her": "she"}


def named(moment: Moment, text: str) -> str | None:
    """The character whose name these words begin with."""
    mentions = moment.people.mentions(text[:60])
    return mentions[0].person if mentions and plain(text[: mentions[0].start]).split() in ([], ["the"]) else None


def author(passage: Passage, at: int) -> str | None:
    """Whose line this offset is in: the event's speaker's, or that of the name that labels it."""
    if passage.moment.kind == "line":
        return passage.moment.speaker
    before = passage.text[max(0, at - 2000) : at].rpartition("\n")[2]
    label = re.match(r"\W{0,3}([^:\n(*.!?]{1,40}?) ?(?:(?:\([^()]*\))?\**:|\([^()]*$)", before)
    people = passage.moment.people.roster.matching(label[1]) if label else ()
    return people[0] if len(people) == 1 else passage.moment.speaker


def doer(passage: Passage, at: int, subject: str | None = None) -> str | None:
    """Who is meant by the subject of a verb at this offset. With no subject, whoever was acting."""
    moment, word = passage.moment, (subject or "").lower()
    own = author(passage, at)
    if word in ("you", "your"):
        return moment.people.player
    if word in ("i", "my", "me"):
        return own or moment.people.narrator
    if own and word in ("", "they", "their"):
        return own
    if word and word not in _GENDERS:
        # Whoever writes a line knows the mind of any extra in it.
        return named(moment, subject or "") or own
    gender = _GENDERS.get(word)
    if own and gender and moment.people.pronoun(own) == gender:
        return own
    settled, person = _last_subject(passage, at, gender)
    if own:
        return person or own
    earlier = moment.past[-1] if moment.past else None
    if not settled and earlier and earlier.kind == "narration":
        before = Passage(moment._replace(text=earlier.text[-600:]))
        settled, person = _last_subject(before, len(before.text), gender)
    if settled:
        return person
    fitting = [one for one in moment.company.here if _fits(moment, one, gender) and one != moment.people.player]
    # Without a player this is no private chat, and "he" is as likely to be someone outside the cast.
    sure = len(fitting) == 1 and (moment.people.player or not gender or moment.people.pronoun(fitting[0]))
    return fitting[0] if sure else None


def _last_subject(passage: Passage, at: int, gender: str | None) -> tuple[bool, str | None]:
    """Whether an earlier sentence settles who is meant, and who: a stranger settles it as nobody."""
    last = passage.index(at)
    for part in reversed(passage.parts[max(0, last - _LOOK_BACK) : last + 1]):
        sentence = passage.text[part.start : min(part.stop, at)]
        if part.spoken or not sentence:
            continue
        first, _, rest = sentence.partition(" ")
        if first in words("saying"):
            sentence = rest
        for clause in (sentence, sentence.partition(", ")[2]):
            subject = pattern("subject").match(clause)
            if not subject or subject["pronoun"]:
                continue
            if person := named(passage.moment, clause[subject.start("name") if subject["name"] else 0 :]):
                if _fits(passage.moment, person, gender):
                    return True, person
                break
            noun = (subject["noun"] or subject["name"]).lower()
            if noun not in words("things") | words("not_names") and not noun.endswith(("ing", "ly")):
                return True, None
    return False, None


def others(moment: Moment, speaker: str | None) -> list[str]:
    return [person for person in moment.company.here if person != speaker]


def listeners(passage: Passage, at: int, stop: int, speaker: str | None) -> tuple[str, ...]:
    """Those named, or meant by a pronoun, at this offset. Nobody if that cannot be told."""
    moment, text = passage.moment, passage.text[at : min(stop, at + 120)]
    for written in (text, text.title().replace(" And ", " and ")):
        if named(moment, written):
            return _listed(moment, written)
    word, following = [*plain(text).split(), "", ""][:2]
    around = others(moment, speaker)
    if word in ("you", "your") and moment.people.player not in (None, speaker):
        return (moment.people.player or "",)
    if text[:1].isupper():
        return ()
    gender = _GENDERS.get(word)
    # "Her brother" is not her.
    if word in ("his", "her") and text[len(word) :].startswith(" ") and not pattern("after_her").match(following):
        gender = None
    around = [person for person in around if _fits(moment, person, gender)]
    if len(around) == 1 and speaker:
        return (around[0],)
    if gender:
        done = _done_before(passage, at)
        # Those who write without capitals write names so too.
        mentions = moment.people.mentions(done.title() if done.islower() else done)
        for person in [mention.person for mention in reversed(mentions)]:
            if person != speaker and _fits(moment, person, gender):
                return (person,)
    answered = moment.past[-1].speaker if moment.past else None
    return (answered,) if answered and answered in around and (gender or word in ("you", "your")) else ()


def _listed(moment: Moment, text: str) -> tuple[str, ...]:
    """The names in "Ada, Ben and Cy", but only the first in "Ada, and Ben frowns"."""
    first, *rest = moment.people.mentions(text) or [None]
    if first is None:
        return ()
    people, sure, end = [first.person], 1, first.stop
    for mention in filter(None, rest):
        link = text[end : mention.start]
        if link not in (", ", " and ", ", and ", " & "):
            break
        people.append(mention.person)
        end = mention.stop
        verb = text[end:].startswith(" ") and (plain(text[end:]).split() or [""])[0] in visible_verbs()
        if link != ", " and not verb:
            sure = len(people)
    return tuple(dict.fromkeys(people[:sure]))


def _done_before(passage: Passage, at: int) -> str:
    """The action just before an offset. Names in speech are left out: those talked about are seldom there."""
    last = passage.index(at)
    parts = passage.parts[max(0, last - _LOOK_BACK) : last + 1]
    return ". ".join(passage.text[max(p.start, p.stop - 400) : min(p.stop, at)] for p in parts if not p.spoken)


def _fits(moment: Moment, person: str, gender: str | None) -> bool:
    return gender is None or moment.people.pronoun(person) in (None, gender)


def is_visible(passage: Passage, start: int, stop: int) -> bool:
    """Whether a sentence opens with something that can be seen to happen."""
    opening = [word for word in passage.words(start, min(stop, start + 80)) if not word.endswith("ly")][:4]
    if not opening or passage.text[stop - 1] == "?":
        return False
    if opening[0] in forms("gestures", "s", "ing") or opening[0] in forms("doings", "s", "ing"):
        return True
    for before, word in pairwise(opening):
        if before in words("unseen") or word in words("unseen"):
            return False
        if word in visible_verbs() and before not in ("the", "a", "his", "her", "my"):
            return True
    return False
