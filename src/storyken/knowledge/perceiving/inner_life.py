"""Inner life that is narrated: what someone knows, hopes, remembers or does unseen."""

from storyken.knowledge.perceiving.cues import forms, pattern, visible_verbs, words
from storyken.knowledge.perceiving.passage import Part, Passage
from storyken.knowledge.perceiving.persons import author, doer, is_visible, named
from storyken.story.inferred import Span

_CLAUSE = 90  # how far before its verb a clause may begin
_LINK = 32


def narrated_thoughts(passage: Passage) -> list[Span]:
    found = sorted((cue, name) for name in ("telling", "inner", "covert") for cue in passage.cues(name))
    spans: list[Span] = []
    for (at, end), name in found:
        if spans and at < spans[-1].stop:
            continue
        if passage.is_quoted(at) or not passage.parts:
            continue
        i = passage.index(at)
        part = passage.parts[i]
        if part.form == "quote" or (part.form == "said" and not _is_of_the_speaker(passage, part, at)):
            continue
        opening = _OPENINGS[name](passage, part, at, end)
        if opening:
            start, by = opening
            spans.append(Span(*passage.widened(*_extent(passage, i, start, end, name == "inner")), "thought", by))
    return spans


def continued(passage: Passage, last: int) -> int:
    """The last of the sentences that dwell on the thought in this one."""
    parts, text = passage.parts, passage.text
    while passage.adjoins(last):
        part = parts[last + 1]
        if part.spoken or passage.mark_at(part.start) != passage.mark_at(parts[last].start):
            break
        dwells = text[part.stop - 1] == "?" or pattern("dwelling").match(text, part.start)
        if not dwells or is_visible(passage, part.start, part.stop):
            break
        last += 1
    return last


def _is_of_the_speaker(passage: Passage, part: Part, at: int) -> bool:
    """Nobody says "Mira secretly hopes" aloud if they are Mira."""
    if passage.text[part.start] == "(" and "secretly" in passage.words(part.start, at + 8)[:2]:
        return True
    opening = passage.text[part.start : min(at, part.start + 40)].lstrip("(")
    speaker = author(passage, at) if opening[:1].isupper() and not {",", ":"} & set(opening) else None
    return speaker is not None and named(passage.moment, opening) == speaker


def _verb(passage: Passage, part: Part, at: int, end: int) -> tuple[int, str | None] | None:
    """Where the clause of a verb of the mind begins, and whose mind it is."""
    text = passage.text
    near = max(part.start + (text[part.start] == "("), at - _CLAUSE)
    # The filler keeps a cut in the middle of a sentence from looking like its start.
    before = "~" * (near > part.start + 1) + text[near:at]
    clause = pattern("clause_start").search(before)
    if not clause or (passage.words(at, end)[0] == "secretly" and pattern("moving").search(text, at, end + 40)):
        return None
    start, who = at - len(before) + clause.start(), clause["who"]
    if who and who.lower() in words("not_names") - {"i", "you", "they"}:
        return None
    if (who or "").lower() == "you" and passage.moment.kind == "line":
        return None
    unseen_past = pattern("backstory").match(text, part.start)
    if start == near or unseen_past or pattern("lead_in").fullmatch(text, part.start, start + 1):
        start = part.start
    if not who and start > part.start:
        who = _subject(passage, part.start)
    elif not who and part.form == "prose":
        if not passage.words(at, end)[0].endswith(("ing", "ly", "s")):
            return None
        comma = text.find(", ", at, min(part.stop, at + 300))
        who = _subject(passage, comma + 2) if comma > 0 else None
    return start, doer(passage, at, who)


def _telling(passage: Passage, part: Part, at: int, end: int) -> tuple[int, str | None] | None:
    """The same for a phrase such as "unbeknownst to Oren", which must open its clause."""
    text = passage.text
    before = text[max(part.start, at - _LINK) : at]
    link = pattern("link").search("~" * (at - _LINK > part.start) + before)
    if not link:
        return None
    start = at - len(link[0])
    start = part.start if pattern("lead_in").fullmatch(text, part.start, start + 1) else start
    cue = passage.words(at, end)
    if cue[0] in ("if", "nobody", "no"):  # whoever is named in "if Oren knew" must not be given the thought
        return start, author(passage, at)
    if cue[0] in ("unbeknownst", "unbeknown", "unknown", "little") or (cue[0] == "what" and not _unsaid(cue)):
        # The one who is named is the one who does not know.
        rest = pattern("known_part").search(text, end, min(part.stop, end + 80))
        by = doer(passage, at, (_subject(passage, rest.end()) if rest else None) or "it")
        unaware = passage.moment.people.mentions(text[at : rest.start() if rest else end])
        return start, None if any(mention.person == by for mention in unaware) else by
    whose = pattern("whose").search(text, start, min(part.stop, end + _CLAUSE))
    return start, doer(passage, at, whose[0] if whose else None)


def _unsaid(cue: list[str]) -> bool:
    return cue[-1] in ("say", "said", "tell", "told", "mention", "add", "admit")


def _covert(passage: Passage, part: Part, at: int, end: int) -> tuple[int, str | None] | None:
    # Hiding an unseen exit would keep its maker in the room.
    if pattern("moving").search(passage.text, max(part.start, at - 200), min(part.stop, end + 200)):
        return None
    subject = _subject(passage, end + 1 if at == part.start else part.start)
    return part.start, doer(passage, at, subject)


_OPENINGS = {"inner": _verb, "telling": _telling, "covert": _covert}


def _subject(passage: Passage, at: int) -> str | None:
    subject = pattern("subject").match(passage.text, at)
    if not subject or (subject["name"] or "").lower() in forms("gestures", "s", "ing") | forms("doings", "s", "ing"):
        return None
    return subject["pronoun"] or subject["name"] or f"the {subject['noun']}"


def _extent(passage: Passage, i: int, start: int, end: int, may_resume: bool) -> tuple[int, int]:
    """From the start of the clause to where visible action resumes."""
    text, parts = passage.text, passage.parts
    part = parts[i]
    leading = passage.words(start, start + 20)[0].endswith("ing") or text.startswith(", who ", start)
    for clause in pattern("next_clause").finditer(text, end, part.stop) if may_resume else ():
        verb = clause["verb"].lower()
        if clause["bare"] and clause["bare"] != "as":
            resumes = verb in forms("gestures", "s", "ed")
        else:
            resumes = verb in visible_verbs() and bool(clause["joiner"] or clause["bare"] or leading)
        if resumes:
            return start, clause.start() + (start == part.start and not clause["bare"]) + text.startswith(
                ", who ", start
            )
    # Words that are quoted in the run of the sentence are part of the thought.
    while passage.adjoins(i) and not part.spoken and _runs_on(passage, i):
        i += 1
    last = continued(passage, i)
    keeps_its_stop = start > part.start and last == i and text[parts[i].stop - 1] == "."
    return start, parts[last].stop - keeps_its_stop


def _runs_on(passage: Passage, i: int) -> bool:
    text, (this, following) = passage.text, passage.parts[i : i + 2]
    if this.form == "quote":
        return not following.spoken and not text[following.start].isupper() and text[this.stop - 2] not in ".!?"
    if text[this.stop - 1] == ":":
        return following.form != "said"
    same_marks = passage.mark_at(this.start) == passage.mark_at(following.start)
    return following.form == "quote" and same_marks and text[this.stop - 1].isalnum()
