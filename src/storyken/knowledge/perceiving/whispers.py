"""Words that are meant for some of those present: whispers, asides, telepathy and private messages."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from storyken.knowledge.perceiving.cues import forms, pattern, patterns, visible_verbs, words
from storyken.knowledge.perceiving.manner import Stretch
from storyken.knowledge.perceiving.passage import Part, Passage
from storyken.knowledge.perceiving.persons import author, doer, listeners, named, others
from storyken.knowledge.placing.addressing import vocatives
from storyken.knowledge.placing.quotes import attribute
from storyken.story.inferred import Span

_TAG = 160  # how far from its cue a tag is read


class _Tag(NamedTuple):
    """The sentence of action that says how some words were spoken."""

    part: int
    start: int
    cue: int
    stop: int
    told: Stretch | None  # words inside the sentence itself, as in "whispers to Oren that it is time"


def whispers(passage: Passage, speech: Sequence[Span] | None = None) -> list[Span]:
    """`speech` says who speaks each quote of a narration. Without it, that is worked out when it is needed."""
    if not passage.cues("whisper"):
        return []
    whole, passage = passage, _with_bare_whispers_as_speech(passage)
    tags = _tags(passage)
    if tags and speech is None:
        speech = attribute(passage.moment) if passage.moment.kind == "narration" else ()
    voices = {span.start: span.by for span in speech or ()}
    spans: list[Span] = []
    taken = -1
    for tag in tags.values():
        if tag.part <= taken:
            continue
        said = _said_before(passage, tag, taken)
        said += _said_after(passage, tag, tags, bool(said or tag.told))
        if not said and not tag.told:
            continue
        by = _whisperer(passage, tag, voices.get(passage.parts[said[0]].start) if said else None)
        to = _audience(passage, tag, by, [passage.parts[i] for i in said])
        if to is not None:
            spans += [Span(*stretch, "whisper", by, to) for stretch in _stretches(passage, tag, said)]
            taken = max([tag.part, *said])
            whole.prose |= passage.parts[tag.part].form == "prose" and bool(said)
    return spans


def _with_bare_whispers_as_speech(passage: Passage) -> Passage:
    """Bare words after a marked tag are speech, and what they quote must not make the rest read as prose."""
    text, pieces, said, at = passage.text, [], [], 0
    for cue, _ in passage.cues("whisper"):
        mark = passage.mark_at(cue)
        is_tag = mark and passage.text[mark[1] - 2] not in '"”'
        bare = re.compile(r" *[^\s\"“'‘«*][^*\n]*").match(text, mark[1]) if is_tag and mark and mark[1] > at else None
        if bare:
            pieces += [text[at : bare.start()], re.sub(r"[\"“”«»„‹「『]|(?<!\w)['‘]", "·", bare[0])]
            said.append(bare.span())
            at = bare.end()
    if not said:
        return passage
    return Passage(passage.moment._replace(text="".join(pieces) + text[at:]), passage.prose, tuple(said))


def _tags(passage: Passage) -> dict[int, _Tag]:
    text, tags = passage.text, {}
    seen = -1
    for cue, _ in passage.cues("whisper"):
        if passage.is_quoted(cue) and passage.text[cue - 1] != "*":
            continue
        i = passage.index(cue)
        part = passage.parts[i]
        if part.spoken or i == seen:
            continue
        seen = i
        start, stop = max(part.start, cue - _TAG), min(part.stop, cue + _TAG)
        told = _told(passage, part, cue, stop)
        stop = told[1] if told else stop
        imagined = any(passage.has_cue(name, start, cue) for name in ("inner", "telling"))
        if imagined or pattern("unreal").search(text, max(start, cue - 30), cue):
            continue
        if not pattern("overheard").search(text, max(start, _last_clause(text, start, cue)), stop):
            tags[i] = _Tag(i, start, cue, stop, told and (told[0], told[2]))
    return tags


def _told(passage: Passage, part: Part, cue: int, stop: int) -> tuple[int, int, int] | None:
    """Where a whisper told without quotes begins, where its tag ends, and where it ends."""
    text = passage.text
    verb = pattern("confiding").search(text, cue, stop)
    reported = pattern("reported").match(text, verb.end(), part.stop) if verb else None
    if not reported:
        return None
    mark = passage.mark_at(cue)
    if not mark and reported["verbatim"] and "," in reported["verbatim"]:
        return None
    end = len(text[mark[0] : mark[1]].rstrip("*_)]")) + mark[0] if mark and reported["verbatim"] else part.stop
    object_first = reported[0].endswith(" ")
    return cue, min(stop, reported.end() + 40) if object_first else reported.end() - bool(reported["verbatim"]), end


def _last_clause(text: str, start: int, cue: int) -> int:
    return max((link.end() for link in pattern("afterwards").finditer(text, start, cue)), default=start)


def _said_before(passage: Passage, tag: _Tag, taken: int) -> list[int]:
    """The words that a tag follows, as in `"Run," she whispers`."""
    text, parts, i = passage.text, passage.parts, tag.part
    if tag.told or i - 1 <= taken or not passage.adjoins(i - 1) or not parts[i - 1].spoken:
        return []
    more = passage.adjoins(i) and parts[i + 1].spoken
    head = passage.words(tag.start, _last_clause(text, tag.start, tag.cue))
    if head and (more or "then" in head):
        return []
    before = parts[i - 1]
    comma = "," in text[before.stop - 2 : parts[i].start + 1]
    lower_case = parts[i].form == "prose" and text[parts[i].start].islower()
    speaks = pattern("speaking").search(text, tag.start, tag.stop)
    below = i + 1 < len(parts) and parts[i + 1].spoken and text[parts[i].stop - 1] != "."
    closed = text[parts[i].stop - 1] == "." and parts[i].form == "prose" and text[before.stop - 2] in "?!"
    if not (comma or lower_case or (speaks and (closed or not (more or below)))):
        return []
    first = i - 1
    while (
        before.form == "said" and first - 1 > taken and passage.adjoins(first - 1) and parts[first - 1].form == "said"
    ):
        first -= 1
    return list(range(first, i))


def _said_after(passage: Passage, tag: _Tag, tags: dict[int, _Tag], begun: bool) -> list[int]:
    """The words after a tag, until the paragraph ends or something shows that the whisper has."""
    text, parts = passage.text, passage.parts
    if tag.told or pattern("aloud").search(text, tag.cue, tag.stop):
        return []
    said: list[int] = []
    acts = 0
    to_oneself = pattern("to_oneself").search(text, tag.start, tag.stop)
    for i in range(tag.part + 1, len(parts)):
        part = parts[i]
        if not passage.adjoins(i - 1) and (begun or said or not part.spoken or _is_a_new_line(passage, tag, i)):
            break
        if part.spoken:
            if pattern("said_aloud").match(text, part.start) or _is_tagged_otherwise(passage, tag, i, tags, said):
                break
            said.append(i)
            acts = 0
            continue
        acts += 1
        if acts > 2 or (to_oneself and (begun or said)) or _ends_it(passage, tag, part):
            break
        if i in tags and (begun or said or pattern("listener").search(text, part.start, part.stop)):
            break
    return said


def _is_a_new_line(passage: Passage, tag: _Tag, i: int) -> bool:
    """In a narration, the next paragraph is someone else's unless the tag leads into it."""
    leads = passage.text[passage.parts[i - 1].stop - 1] in ",:"
    return passage.moment.kind != "line" and not (leads and i == tag.part + 1)


def _is_tagged_otherwise(passage: Passage, tag: _Tag, i: int, tags: dict[int, _Tag], said: list[int]) -> bool:
    parts, text = passage.parts, passage.text
    if parts[i].form != "quote" or not passage.adjoins(i) or parts[i + 1].spoken:
        return False
    following = parts[i + 1]
    if not said and text.startswith("to ", following.start):
        return False
    if text[parts[i].stop - 2] != "," and not (following.form == "prose" and text[following.start].islower()):
        return False
    if i + 1 in tags:
        return bool(said) or bool(pattern("listener").search(text, following.start, following.stop))
    end = pattern("afterwards").search(text, following.start, following.stop)
    return _ends_it(passage, tag, following._replace(stop=end.start()) if end else following)


def _ends_it(passage: Passage, tag: _Tag, part: Part) -> bool:
    """Whether an action shows the whisperer speaking up or turning to someone else, or someone else speaking."""
    text, people = passage.text, passage.moment.people
    if pattern("aloud").search(text, part.start, part.stop):
        return True
    sentence = text[part.start : min(part.stop, part.start + _TAG)]
    stranger = pattern("subject").match(sentence) if passage.moment.kind != "line" else None
    if stranger and stranger["noun"] and stranger["noun"] not in words("things"):
        return True
    if stranger and (stranger["pronoun"] or "").lower() in ("he", "she"):
        return doer(passage, part.start, stranger["pronoun"]) != _whisperer(passage, tag)
    mentions = people.mentions(sentence)
    if not mentions:
        return False
    by = _whisperer(passage, tag)
    if passage.moment.kind != "line" and named(passage.moment, sentence) not in (None, by):
        return True
    known = {by, *(mention.person for mention in people.mentions(text[tag.start : tag.stop]))}
    strangers = [mention for mention in mentions if mention.person not in known]
    return any(m.start == 0 or pattern("addressing").search(sentence, 0, m.start) for m in strangers)


def _whisperer(passage: Passage, tag: _Tag, voice: str | None = None) -> str | None:
    """The tag decides if it has a subject: a speaker who is guessed from the words could be handed a secret."""
    text = passage.text
    if own := author(passage, tag.cue):
        return (named(passage.moment, text[tag.start : tag.cue]) if text[tag.start].isupper() else None) or own
    first, _, rest = text[tag.start : tag.stop].partition(" ")
    subject = pattern("subject").match(rest if first in words("saying") else text[tag.start : tag.cue])
    if not subject:
        return voice
    return doer(passage, tag.start, subject["pronoun"] or subject["name"] or f"the {subject['noun']}")


def _audience(passage: Passage, tag: _Tag, by: str | None, said: list[Part]) -> tuple[str, ...] | None:
    """Who hears it besides the whisperer, or None if it is only quiet speech."""
    text, moment = passage.text, passage.moment
    stated = next((found for way in patterns("listener") if (found := way.search(text, tag.start, tag.stop))), None)
    if not stated and said and (after := re.compile(" to ").match(text, said[0].stop)):
        return listeners(passage, after.end(), len(text), by)
    alone = pattern("to_oneself").search(text, tag.start, tag.stop)
    if stated and not pattern("self").match(text, stated.end()) and not (alone and alone.start() == stated.end() - 3):
        return tuple(person for person in listeners(passage, stated.end(), tag.stop, by) if person != by)
    if alone:
        return ()
    secretive = pattern("secretive").search(text, tag.start, tag.stop)
    if not secretive and not pattern("whispering").search(text, tag.start, tag.stop):
        return None
    before = passage.parts[tag.part - 1] if passage.adjoins(tag.part - 1) else None
    near = max(before.start, tag.start - _TAG) if before and not before.spoken else tag.start
    for approach in reversed(list(pattern("approached").finditer(text, near, tag.stop))):
        if to := listeners(passage, approach.end(), tag.stop, by):
            return to
    if secretive and secretive[0].lower() == "aside":
        return ()
    around = others(moment, by)
    if len(around) == 1:
        return (around[0],) if by else None
    called = [m.person for part in said[:1] for m in vocatives(text[part.start : part.stop], moment.people)]
    if to := tuple(dict.fromkeys(person for person in called if person in around)):
        return to
    return () if secretive else None


def _stretches(passage: Passage, tag: _Tag, said: list[int]) -> list[Stretch]:
    """The words, and their tag too unless it tells of something else that the others should see."""
    part = passage.parts[tag.part]
    stretches = [passage.parts[i][:2] for i in said]
    end = tag.cue if tag.told else part.stop
    acts = (visible_verbs(), forms("gestures", "ing"), forms("doings", "ing"))
    other = {word for word in passage.words(part.start, end) if any(word in verbs for verbs in acts)}
    other -= forms("leaning", "", "s", "ed", "ing")
    other |= {"then"}.intersection(passage.words(part.start, tag.cue)[2:])
    bare = not other and not any(passage.has_cue(name, part.start, end) for name in ("inner", "telling", "covert"))
    if tag.told:
        return [passage.widened(part.start if bare else tag.cue, tag.told[1])]
    whole = passage.widened(part.start, part.stop)
    if bare and (part.form == "prose" or whole != part[:2] or not passage.mark_at(part.start)):
        stretches.append(whole)
    return stretches
