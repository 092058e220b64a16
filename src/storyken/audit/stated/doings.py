"""Who is shown alive: speaking or acting here and now, and not remembered, quoted, dreamt of or carried."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from storyken.audit.stated import cues
from storyken.audit.stated.passage import NAME, Passage
from storyken.knowledge.people import Mention
from storyken.knowledge.placing.narrative import read
from storyken.knowledge.placing.prose_cues import prose_cues, words_of

_LOOK_BACK = 600  # characters in which a dream or a memory may have begun
_VERB = (
    r"(?:, who|, [a-z][^,]{0,45},| and (?:i|§+|(?:the|his|her) [a-z]+))?"
    r" (?:<adverbs>|[a-z]+ly )(?P<verb>[a-z]+)(?: (?P<next>[a-z]+))?"
)


class Doing(NamedTuple):
    person: str
    start: int
    stop: int
    speaks: bool


def doings(passage: Passage, people: Collection[str]) -> Iterator[Doing]:
    """The first that each of these people does in the passage."""
    done: set[str] = set()
    if passage.speaker in people and passage.speaker:
        done.add(passage.speaker)
        yield Doing(passage.speaker, 0, len(passage.text), True)
    named = [name for name in passage.names.values() if name.person in people and not passage.spoken(name.start)]
    roles = {figure.stop: figure.role for figure in read(passage.people, passage.text).figures} if named else {}
    for name in named:
        labelled = passage.text.startswith(":", name.stop) and not passage.text[name.start - 1 : name.start].strip()
        speaks = roles.get(name.stop) == "says" or (labelled and passage.sentence(name.start)[0] == name.start)
        if name.person not in done and _acts(passage, name, speaks) and _is_now(passage, name):
            done.add(name.person)
            yield Doing(name.person, name.start, name.stop, speaks)


def _acts(passage: Passage, name: Mention, speaks: bool) -> bool:
    masked, prose = passage.masked, prose_cues()
    leading = passage.leading(name.start)
    if masked.startswith("'s voice ", name.stop):
        return not leading
    if len(leading) > 1 and leading[-2] in cues.words("inverting") and _is_deed(leading[-1]):
        return masked[name.stop : name.stop + 1] in (",", ".", ";")  # "in walked Oren"
    if leading and leading[-1] in cues.words("prepositions"):
        return False
    verb = cues.pattern(_VERB).match(masked, name.stop)
    if not verb or (speaks and leading and leading[-1] in prose.saying):
        return speaks
    word, following = verb["verb"], verb["next"] or ""
    if word in prose.being:
        return following.endswith("ing") and (following in prose.doing or following in prose.saying)
    if word in cues.words("inert"):
        return word in ("looked", "looks") and following in ("up", "round", "around", "at", "over", "back")
    # "The house Oren built" and "they found Oren stabbed".
    if verb[0].startswith(", who") and leading[-2:] not in (["it", "was"], ["it", "is"]):
        return False
    if len(leading) > 1 and (leading[-2] in prose.articles or leading[-1] in ("found", "left", "had", "saw")):
        return False
    passive = following == "by" and word.endswith("ed")
    return not passive and (_is_deed(word) or word in prose.irregular or word.endswith("ed"))


def _is_deed(word: str) -> bool:
    prose = prose_cues()
    return word not in cues.words("inert") and (
        word in prose.doing or word in prose.saying or word in cues.words("moving")
    )


def _is_now(passage: Passage, name: Mention) -> bool:
    opens, closes = passage.sentence(name.start)
    sentence = words_of(passage.masked[opens:closes].replace("at once", ""))
    leading = passage.leading(name.start)
    if not passage.asserted(name.start) or cues.phrases("remains").within(sentence):
        return False
    if leading[-1:] in (["how"], ["that"], ["way"], ["what"], ["day"], ["night"], ["time"]) and (
        passage.masked[name.start - 2] != ","
    ):
        return False
    if cues.phrases("bygone").within([word for word in sentence if word != "when"]):
        return False
    earlier = _told(passage, name.start)
    if passage.before and len(earlier) < _LOOK_BACK // 3:
        earlier = f"{_told(passage.before, len(passage.before.text))[-_LOOK_BACK // 3 :]} {earlier}"
    woke = cues.pattern(r"(?s).*\b(?:woke|awoke|wakes|awakened)\b").match(earlier)
    looking_back = any(
        other.person == name.person and passage.masked.startswith(f"{NAME} had ", other.stop - 1)
        for other in passage.names.values()
        if name.start - _LOOK_BACK < other.start < name.start and not passage.spoken(other.start)
    )
    return not looking_back and not cues.phrases("reverie").within(words_of(earlier[woke.end() if woke else 0 :]))


def _told(passage: Passage, stop: int) -> str:
    """What leads up to here, less its speech."""
    start = max(0, stop - _LOOK_BACK)
    return "".join(" " if passage.spoken(at) else passage.masked[at] for at in range(start, stop))
