"""Thoughts that are given word for word: with a tag such as "she thought", or set off in italics or single quotes."""

import re
from collections.abc import Iterator

from storyken.knowledge.perceiving.cues import pattern, plain, words
from storyken.knowledge.perceiving.inner_life import continued
from storyken.knowledge.perceiving.manner import Stretch, less
from storyken.knowledge.perceiving.passage import Part, Passage
from storyken.knowledge.perceiving.persons import doer, is_visible, named
from storyken.story.inferred import Span

_SINGLE = "'‘"
_SENTENCE = 300  # how much of one sentence is read


def tagged_thoughts(passage: Passage) -> list[Span]:
    spans: list[Span] = []
    for at, _ in passage.cues("tagged"):
        if (not spans or at >= spans[-1].stop) and not passage.is_quoted(at) and (span := _tagged(passage, at)):
            spans.append(span)
    return spans


def _tagged(passage: Passage, at: int) -> Span | None:
    text = passage.text
    verb = pattern("thought_verb").match(text, at)
    if not verb or not (pattern("tag_end").match(text, verb.end()) or pattern("inverted").match(text, verb.end())):
        return None
    i = passage.index(at)
    part = passage.parts[i]
    if part.form == "quote":
        return None
    before = pattern("tag_before_verb").search(text, max(part.start, at - 60), at)
    start, stop, who = (before.start(), verb.end(), before["who"]) if before else (at, verb.end(), None)
    if not who and (inverted := pattern("inverted").match(text, stop)) and verb[0].islower():
        who, stop = inverted["who"], inverted.end()
    end = pattern("tag_end").match(text, stop)
    if not end or (who and who.lower() in words("not_names") - {"i", "you", "they"}):
        return None
    stop = end.end() + (text[end.end() : end.end() + 1] == ".")
    inward = bool(verb["silently"] or verb["told"])
    if not who and not (inward and start == part.start):
        return None
    if part.form == "said" and not _is_told_of_the_speaker(passage, part, start, who, verb[0], inward):
        return None
    stretch = _before_tag(passage, i, start, stop, inward) or _after_tag(passage, i, start, stop, inward)
    if not stretch:
        return None
    passage.prose |= part.form != "marked" and not passage.mark_at(at) and who != "I"
    return Span(*passage.widened(*stretch), "thought", doer(passage, min(stretch[0], start), who))


def _is_told_of_the_speaker(passage: Passage, part: Part, tag: int, who: str | None, verb: str, inward: bool) -> bool:
    """In plain speech, "it's a bad idea, he thinks" and "so I thought to myself, why not?" are said aloud."""
    if (who or "").lower() in ("i", "you", "they", ""):
        return (inward and verb.startswith(("think ", "wonder "))) or passage.text[tag - 3 : tag].startswith(",*")
    if inward or named(passage.moment, who or "") == passage.moment.speaker:
        return True
    return _is_first_person(passage, part.start, tag) or bool(_set_off_before(passage, tag))


def _before_tag(passage: Passage, i: int, start: int, stop: int, inward: bool) -> Stretch | None:
    """A thought that its tag follows, with any more of it that comes after the tag."""
    text, part = passage.text, passage.parts[i]
    if thought := _set_off_before(passage, start):
        if not (inward or text[start].islower() or re.search(r",\W{0,3}$", text[max(0, start - 5) : start])):
            named_tag = named(passage.moment, text[start:stop]) and text[thought[1] - 2] in "?!"
            if not named_tag:
                return None
        more = _set_off_after(passage, stop if stop >= part.stop else part.stop)
        if more and text[more[0]] == text[thought[0]] and (text[more[0]] not in '"“' or text[stop - 1] != "."):
            stop = more[1]
        return thought[0], stop
    if start <= part.start or not text[part.start : start].rstrip().endswith((",", "?", "!", "…", "...", "—", "~")):
        return None
    if is_visible(passage, part.start, start) and not _is_first_person(passage, part.start, start) and not inward:
        rest = passage.words(stop, min(part.stop, stop + _SENTENCE))
        if rest:
            return None
    return _with_its_neighbours(passage, i, stop)


def _with_its_neighbours(passage: Passage, i: int, stop: int) -> Stretch:
    """Between asterisks, all is thought but the thinker's own acts. In bare prose, only what reads as thought is."""
    parts = passage.parts
    mark = passage.mark_at(parts[i].start)
    if mark and parts[i].form == "said" and mark[1] >= stop:
        return mark

    def belongs(part: Part) -> bool:
        if mark:
            return mark[0] <= part.start < mark[1] and not _is_own_act(passage, part)
        return part.form == parts[i].form and _is_musing(passage, part, third_person=True)

    first = last = i
    while passage.adjoins(first - 1) and belongs(parts[first - 1]):
        first -= 1
    if re.match(r",? (?:\w+ing|as|while|before|and)\b", passage.text[stop : stop + 24]) and not mark:
        return parts[first].start, stop
    while passage.adjoins(last) and belongs(parts[last + 1]):
        last += 1
    return parts[first].start, parts[last if mark else continued(passage, last)].stop


def _after_tag(passage: Passage, i: int, start: int, stop: int, inward: bool) -> Stretch | None:
    """A thought that its tag introduces."""
    text, parts = passage.text, passage.parts
    part, mark = parts[i], passage.mark_at(start)
    introduces = text[stop : stop + 1] in (",", ":")
    if not introduces and not (inward and stop >= part.stop):
        return None
    if start > part.start and not is_visible(passage, part.start, start):
        start = part.start
    if thought := _set_off_after(passage, mark[1] if mark and stop + 1 >= part.stop else stop + introduces):
        return (start, thought[1]) if introduces or mark or text[thought[0]] not in '"“' else None
    if stop + 1 < part.stop:
        if text[stop] == "," and pattern("goes_on_acting").match(text, stop):
            return None
        return start, _with_its_neighbours(passage, i, part.stop)[1]
    last = i
    while passage.adjoins(last) and parts[last + 1].form == "said":
        last += 1
    return (start, parts[last].stop) if last > i else None


def _set_off_before(passage: Passage, at: int) -> Stretch | None:
    near = passage.text[max(0, at - 4) : at]
    end = at - len(near) + len(near.rstrip(" ,*_") if passage.mark_at(at) else near.rstrip(" ,"))
    found = passage.set_off_at(end - 1)
    return found if found and found[1] == end else None


def _set_off_after(passage: Passage, at: int) -> Stretch | None:
    near = passage.text[at : at + 4]
    start = at + len(near) - len(near.lstrip(" "))
    found = passage.set_off_at(start)
    return found if found and found[0] == start else None


def set_off_thoughts(passage: Passage) -> list[Span]:
    """Untagged thoughts, known by how they stand apart from the rest of the passage."""
    text = passage.text
    if "*" not in text and "_" not in text and "'" not in text and "‘" not in text:
        return []
    return [
        Span(*passage.widened(*stretch), "thought", doer(passage, stretch[0]))
        for stretch in (*_single_quoted(passage), *_italic(passage))
    ]


def _single_quoted(passage: Passage) -> Iterator[Stretch]:
    text, found = passage.text, passage.layout
    quotes = found.quotes + found.inner_quotes
    singles = [quote for quote in quotes if text[quote[0]] in _SINGLE]
    if len(singles) < len(quotes):
        for start, stop in singles:
            tag = passage.words(stop, stop + 30)[:2] if text[stop - 2] != "." else []
            if _stands_alone(passage, start, stop) and words("saying").isdisjoint(tag):
                yield start, stop


def _italic(passage: Passage) -> Iterator[Stretch]:
    text = passage.text
    italics = [m for m in passage.layout.marks if text[m[0]] in "*_" and not text.startswith("**", m[0])]
    # Where acts are told in bare prose, italics are not needed for them.
    for_thoughts = bool(italics) and _has_bare_acts(passage)
    may_muse = _may_muse(passage, italics)
    if not for_thoughts and not may_muse:
        return
    parts = passage.parts
    acts = [part for part in parts if may_muse and not part.spoken and is_visible(passage, part.start, part.stop)]
    own = [part for part in acts if _is_first_person(passage, part.start, part.stop)]
    third_person = any(_is_own_act(passage, part) and text[part.start].isupper() for part in acts) and (
        for_thoughts or not any(passage.words(part.start, part.start + 3)[:1] in (["i"], ["my"]) for part in own)
    )
    for start, stop in italics:
        first, last = passage.index(start + 3), passage.index(stop - 1)
        inside = [part for part in parts[first : last + 1] if part.form == "marked" and start <= part.start < stop]
        if not inside or (passage.has_cue("whisper", start, stop) and text[stop - 2] != "?"):
            continue
        if for_thoughts and not _is_own_act(passage, inside[0]) and _stands_alone(passage, start, stop):
            phrase = len(passage.words(start, stop)) > 1 and not _is_a_title(text[start:stop])
            if phrase or _is_musing(passage, inside[0], True):
                yield start, stop
            continue
        musing = False
        for part in inside if may_muse else ():
            seen = is_visible(passage, part.start, part.stop)
            musing = _is_musing(passage, part, third_person) or (musing and not seen)
            if musing and not _follows_writing(passage, start):
                yield part.start, part.stop


def _may_muse(passage: Passage, italics: list[Stretch]) -> bool:
    """A quick test that spares most passages from being read sentence by sentence."""
    inside = " ".join(passage.text[start:stop] for start, stop in italics)
    openings = plain(" ".join(re.findall(r"[A-Z]\w*", inside))).split()
    if "?" in inside or not words("musing_words").isdisjoint(openings):
        return True
    return not words("first_person").isdisjoint(plain(inside).split())


def _has_bare_acts(passage: Passage) -> bool:
    text, found = passage.text, passage.layout
    bare = less([(0, len(text))], sorted(found.marks + found.quotes))
    prose = passage.prose or passage.moment.kind != "line" or bool(found.quotes)
    if not prose or not any(passage.words(*stretch) for stretch in bare):
        return False
    return any(part.form == "prose" and is_visible(passage, part.start, part.stop) for part in passage.parts)


def _is_a_title(words_in_italics: str) -> bool:
    long_words = [word for word in words_in_italics.split()[1:] if len(word) > 2 and not word.startswith("I'")]
    return len(long_words) > 1 and all(word[0].isupper() for word in long_words)


def _stands_alone(passage: Passage, start: int, stop: int) -> bool:
    """Whether it is a sentence of its own, and not words that someone reads."""
    text = passage.text
    before = text[max(0, start - 8) : start].rstrip(" *_")
    ends = text[start:stop].rstrip("*_'’")[-1:] in tuple(".!?…—~") or text[stop : stop + 1] in ("", "\n", ".")
    return ends and (not before or before[-1] in '.!?…"”\n') and not _follows_writing(passage, start)


def _follows_writing(passage: Passage, at: int) -> bool:
    part = passage.parts[passage.index(at - 1)]
    near = max(part.start, at - 100)
    return part.stop <= at and not part.spoken and bool(pattern("written").search(passage.text, near, part.stop))


def _is_musing(passage: Passage, part: Part, third_person: bool) -> bool:
    text = passage.text
    if text[part.stop - 1] == "?" and pattern("asking").match(text, part.start):
        return True
    if pattern("musing").match(text, part.start) and text[part.start].isupper():
        return third_person and not is_visible(passage, part.start, part.stop)
    if not third_person or not _is_first_person(passage, part.start, part.stop):
        return False
    return not is_visible(passage, part.start, part.stop) or text[part.start] == "I"


def _is_first_person(passage: Passage, start: int, stop: int) -> bool:
    return not words("first_person").isdisjoint(passage.words(start, min(stop, start + _SENTENCE)))


def _is_own_act(passage: Passage, part: Part) -> bool:
    """Whether a sentence tells, in the third person, what someone is seen to do."""
    return is_visible(passage, part.start, part.stop) and not _is_first_person(passage, part.start, part.stop)
