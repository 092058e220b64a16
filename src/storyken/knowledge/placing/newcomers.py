"""People and places that the story was not told of, and that keep appearing in its narration."""

import re
from collections import Counter
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import Literal

from storyken.knowledge.moment import Moment
from storyken.knowledge.people import People
from storyken.knowledge.placing.narrative import SPOKEN, read
from storyken.knowledge.placing.prose_cues import prose_cues, words_of
from storyken.knowledge.placing.utterances import labels
from storyken.story.names import TITLES, fold

# "speaks" and "holds" settle what a name is. The others only add to the count.
_Sign = Literal["speaks", "acts", "labels", "holds", "is reached", "is titled"]

_APPEARANCES = 3  # passages
_MOST_NAMES = 12  # in one passage, so that a list of names costs little


def joining(moment: Moment) -> tuple[tuple[tuple[str, str], ...], str | None]:
    """The id and name of each person who has now appeared enough to join, and likewise one place."""
    people = moment.people
    now = _signs(people, moment.text)
    if not now:
        return (), None
    passages = [now, *(_signs(people, e.text) for e in moment.past if e.kind == "narration")]
    placed = {earlier.placing.place for earlier in moment.past}
    joins: list[str] = []
    places: list[str] = []
    for name in now:
        seen = [signs[name] for signs in passages if name in signs]
        if len(seen) < _APPEARANCES or name in placed:
            continue
        count = Counter(sign for signs in seen for sign in signs)
        if count["speaks"] or count["acts"] or count["labels"]:
            as_person = sum(not signs.isdisjoint(("speaks", "acts", "labels")) for signs in seen)
            settled = count["speaks"] or count["acts"] >= _APPEARANCES
            if as_person >= _APPEARANCES and settled and not _is_variant(name, [*_cast_names(people), *joins]):
                joins.append(name)
        elif count["holds"] > 1 and not any(_is_titled(name, other) for signs in passages for other in signs):
            places.append(name)
    return tuple((people.newcomer(name), name) for name in joins), next(iter(places), None)


@lru_cache(maxsize=256)
def _signs(people: People, text: str) -> dict[str, set[_Sign]]:
    """How each name that is not in the cast is used here. The answer is shared, so it must not be changed."""
    cues, narrative = prose_cues(), read(people, text)
    told = narrative.told
    known = {figure.stop for figure in narrative.figures} | {figure.start for figure in narrative.figures}
    lines = {line.label[0]: line for line in labels(text) if line.label}
    found: dict[str, set[_Sign]] = {}
    for match in _name().finditer(told):
        start, stop = match.span()
        written = match[0].lower()
        of_the_cast = (start in known or stop in known) and written.rpartition(" ")[2] not in cues.places
        if of_the_cast or written in cues.not_names:
            continue
        first, _, rest = match[0].partition(" ")
        if first.lower() in cues.not_names:
            start += len(first) + 1
        name = told[start:stop]
        words = words_of(name)
        if not cues.not_names.isdisjoint(words) or TITLES.issuperset(words) or (not rest and _is_adverb(told, match)):
            continue
        sign: _Sign | None
        if (line := lines.get(start)) and line.label == (start, stop):
            said = text[line.start : line.stop]
            sign = "speaks" if said[0] in '"“' or not cues.personal.isdisjoint(words_of(said)) else "labels"
        else:
            sign = _sign(told, start, stop, words)
        if sign and (name in found or len(found) < _MOST_NAMES):
            found.setdefault(name, set()).add(sign)
    return found


def _is_adverb(told: str, match: re.Match[str]) -> bool:
    """As in "Gently smiling, she…". Emily and Sally are followed by a tense."""
    return match[0].endswith("ly") and told[match.end() : match.end() + 20].partition(",")[0].endswith("ing")


def _sign(told: str, start: int, stop: int, name: list[str]) -> _Sign | None:
    cues = prose_cues()
    leading, trailing = told[max(0, start - 24) : start], told[stop : stop + 24]
    if trailing[:1] in ("'", "’", "-"):
        return None
    before = words_of(leading)[-2:] if leading[-2:-1].isalpha() else []
    verb = "".join(words_of(trailing)[:1]) if trailing[:1] == " " else ""
    article = bool(before) and before[-1] in cues.articles
    if name[0] in cues.titles and name[0] != "st" and name[-1] not in cues.places and verb not in cues.human:
        return "speaks" if _follows_a_tag(leading, verb) else "is titled"
    if before[:1] and before[0] in cues.trusting:
        return None
    preposition = before[0 if article else -1] if before else ""
    if preposition in cues.inside or preposition in cues.bound_for:
        if len(name) > 1 and name[-1] in cues.places:
            return "holds"
        return "holds" if preposition in cues.inside and not article and name[0] not in TITLES else "is reached"
    if article:
        return None
    if _follows_a_tag(leading, verb):
        return "speaks"
    if verb in cues.human and not verb.endswith("ing"):
        return "speaks" if SPOKEN in trailing else "acts"
    return None


def _follows_a_tag(leading: str, verb: str) -> bool:
    """Whether speech ends just before, and "said" or its like is next to the name."""
    cues = prose_cues()
    _, spoken, between = leading.rpartition(SPOKEN)
    tag = words_of(between) or [verb]
    return bool(spoken) and len(tag) == 1 and tag[0] in cues.saying and tag[0] in cues.human


def _is_titled(name: str, other: str) -> bool:
    title, _, rest = other.partition(" ")
    return rest == name and title.removesuffix(".").lower() in prose_cues().titles


def _cast_names(people: People) -> list[str]:
    return [name for character in people.characters.values() for name in (character.name, *character.aliases)]


def _is_variant(name: str, others: list[str]) -> bool:
    """A part, a pet form or a misspelling of a name that is already taken."""
    taken = {word for other in others for word in fold(other).split()} - TITLES
    for word in set(fold(name).split()) - TITLES:
        pet = word.endswith(("y", "ie", "i"))
        if any(word in other or word.startswith(other) or (pet and word[:3] in other) for other in taken):
            return True
        if get_close_matches(word, taken, n=1, cutoff=0.8):
            return True
    return False


@cache
def _name() -> re.Pattern[str]:
    word = r"[A-ZÀ-ÖØ-ÞА-Я][a-zß-öø-ÿа-я]{1,24}(?:['’-]?[A-Z][a-z]{1,24})?"
    return re.compile(rf"\b(?:(?:Mrs?|Ms|Dr)\. )?{word}(?: {word}){{0,3}}\b")
