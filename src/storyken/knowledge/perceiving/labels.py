"""Private parts that are labelled as such. They are read from left to right, so marks inside one count for nothing."""

import re

from storyken.knowledge.perceiving.cues import pattern, words
from storyken.knowledge.perceiving.passage import Passage
from storyken.knowledge.perceiving.persons import doer, named
from storyken.story.inferred import Span

_PAIRS = {"(": ")", "[": "]", "{": "}"}


def labelled(passage: Passage) -> list[Span]:
    text = passage.text
    if passage.vocabulary.isdisjoint(words("labels")) and not any(
        mark in text for mark in ("<", "((", "/", "`", "💭", ":")
    ):
        return []
    spans: list[Span] = []
    at = 0
    for hint in _hints(text, ":" in text or not passage.vocabulary.isdisjoint(words("labels"))):
        opening = pattern("opening").match(text, hint) if hint >= at else None
        if opening:
            span, at = _read(passage, opening)
            if span and span.start == 0:
                spans.clear()
            spans += [span] if span else []
    return _with_thinkers(passage, spans)


def _hints(text: str, has_labels: bool) -> list[int]:
    """Where an opening could be. Each pattern starts with a set of characters, which makes the search quick."""
    if not has_labels:
        return [mark.start() for mark in re.finditer(r"[<(/`💭]", text)]
    marks = r"[<(\[{/`💭*_Oo](?:(?<![*_Oo])|(?<=[*_])(?=[^\n:]{0,60}(?::|self)|[ *]{0,3}[Oo])|(?<=\b[Oo])(?=[Oo][Cc]))"
    breaks = r"[\n.!?*\"”|](?:(?<=\n)| (?=[^\n:]{1,60}+:))"
    return sorted({0, *(m.start() for m in re.finditer(marks, text)), *(m.end() for m in re.finditer(breaks, text))})


def _read(passage: Passage, opening: re.Match[str]) -> tuple[Span | None, int]:
    """The span that an opening begins, if it is one after all, and where to read on."""
    text, (start, at) = passage.text, opening.span()
    if opening["ticks"]:
        return _in_backticks(text, start, at)
    if opening["bubble"]:
        return _in_a_bubble(text, start, at)
    if opening["command"]:
        stop = _line_end(text, at)
        return Span(start, stop, "whisper", passage.moment.speaker, _addressee(passage, text[at:stop])), stop
    if opening["closing"]:
        # Some servers send the opening tag as part of the prompt.
        start, stop = 0, at
    elif opening["comment"]:
        stop = _after("-->", text, at)
    elif tag := opening["ooc_tag"] or opening["thought_tag"]:
        stop = _after(rf"< ?/{re.escape(tag)} ?>", text, at)
    elif tag := opening["board_tag"]:
        stop = _after_board_tag(tag, text, at)
    elif mark := opening["doubled"] or opening["ooc_bracket"] or opening["thought_bracket"]:
        stop = _closed(text, start, mark, at)
    else:
        stop = _labelled_line_end(text, at)
    thought = opening["thought_tag"] or opening["thought_bracket"] or opening["thought_line"]
    if thought or (opening["board_tag"] or "").lower() == "thinking":
        name = _line_so_far(text, start)
        if opening["thought_bracket"] and name and passage.moment.people.roster.exactly(name):
            start = text.rindex(name, 0, start)
        return Span(start, stop, "thought", _labelled_with(passage, text[start:at])), stop
    return Span(start, stop, "ooc"), stop


def _after(closing: str, text: str, at: int) -> int:
    found = re.compile(closing, re.IGNORECASE).search(text, at)
    return found.end() if found else len(text)


def _after_board_tag(tag: str, text: str, at: int) -> int:
    found = re.compile(rf"\[(/?){tag}\]", re.IGNORECASE).search(text, at)
    return found.end() if found and found[1] else _labelled_line_end(text, at)


def _line_end(text: str, at: int) -> int:
    end = text.find("\n", at)
    return len(text) if end < 0 else end


def _labelled_line_end(text: str, at: int) -> int:
    """The end of the line, or of the paragraph below if the label stands alone as a heading."""
    end = _line_end(text, at)
    if not text[at:end].strip(" \t\r:*_"):
        below = re.compile(r"\s*(?:.+\n?)*").match(text, end)
        return end + len(below[0].rstrip()) if below else end
    back = pattern("in_character").search(text, at, end)
    return back.start() if back else end


def _closed(text: str, start: int, mark: str, at: int) -> int:
    """Where the mark that opened a labelled part closes. If it holds only the label, the rest of the line goes too."""
    only_label = re.compile(r"[ :]{0,3}[)\]}]+:?" if mark[0] in _PAIRS else r"[ :]{0,3}[*_]+:?").match(text, at)
    if only_label and mark != "((" and (mark[0] not in _PAIRS or _PAIRS[mark[0]] in only_label[0]):
        return _labelled_line_end(text, only_label.end())
    if mark[0] not in _PAIRS:
        closing = re.compile(rf"(?<=\S)[{mark[0]}]+(?!\w)|(?= \*(?!\w))..|(?=\n\n)|\Z")
        inner = re.compile(rf"(?:[^{mark[0]}\n]++|\n(?!\n)|(?<= )[{mark[0]}]\w++[{mark[0]}](?=.*[{mark[0]}]))*+")
        words_end = inner.match(text, at)
        found = closing.search(text, words_end.end() if words_end else at)
        return found.end() if found else len(text)
    depth = 0
    # A smiley does not close a bracket, unless nothing else on its line can.
    for bracket in re.compile(rf"(?<! :)\{mark[0]}|(?<! [:;])\{_PAIRS[mark[0]]}|\)(?![^()\n]*\))").finditer(
        text, start
    ):
        depth += 1 if bracket[0] == mark[0] else -(bracket[0] == _PAIRS[mark[0]])
        if depth == 0:
            return bracket.end()
    return len(text)


def _in_backticks(text: str, start: int, at: int) -> tuple[Span | None, int]:
    """A sentence of its own in backticks is a thought. Code, and words in the run of a sentence, are said."""
    if at - start > 2:
        return None, at
    close = text.find(text[start:at], at)
    if close < 0 or "\n\n" in text[at:close] or (start and text[start - 1].isalnum()):
        return None, at
    stop, inner = close + at - start, text[at:close].strip()
    runs_on = text[stop : stop + 4].lstrip(" ")[:1]
    tagged = pattern("thinker_follows").match(text, stop)
    if not tagged and (not _at_a_break(text, start) or runs_on.islower() or runs_on in ("?", ",")):
        return None, stop
    sentence = inner[-1:] in tuple(".!?…~") or (" " in inner and pattern("personal").search(inner))
    if not tagged and (not sentence or pattern("code").search(inner)):
        return None, stop
    stop = tagged.end() if tagged else stop
    return Span(start, stop, "thought"), stop


def _in_a_bubble(text: str, start: int, at: int) -> tuple[Span | None, int]:
    if not _at_a_break(text, start, also=":([|"):
        return None, at
    if text[start - 1 : start] in ("(", "[") or (
        text[start - 1 : start] == "*" and not text[start - 2 : start - 1].strip()
    ):
        start -= 1
        stop = _closed(text, start, text[start], at)
    else:
        found = re.compile(r"[^💭\n]*+💭|[ :]*(?:\*[^*\n]+\*|[\"“][^\"”\n]+[\"”])|[^💬🗣\n]*").match(text, at)
        stop = found.end() if found else at
    return (Span(start, stop, "thought") if text[at:stop].strip() else None), stop


def _at_a_break(text: str, at: int, also: str = "") -> bool:
    before = text[max(0, at - 8) : at].rstrip(" \t")
    return (
        not before or before[-1] in '.!?…~*_"”)]`>\n—' + also or bool(re.match(r"[A-Z]\w*:$", _line_so_far(text, at)))
    )


def _line_so_far(text: str, at: int) -> str:
    return text[max(0, at - 40) : at].rpartition("\n")[2].strip()


def _addressee(passage: Passage, words_after: str) -> tuple[str, ...]:
    first = passage.moment.people.roster.matching(words_after.partition(" ")[0].strip(":,\"'"))
    person = first[0] if len(first) == 1 else named(passage.moment, words_after.lstrip("\"'"))
    return (person,) if person else ()


def _labelled_with(passage: Passage, label: str) -> str | None:
    mentions = passage.moment.people.mentions(label)
    return mentions[0].person if mentions else None


def _with_thinkers(passage: Passage, spans: list[Span]) -> list[Span]:
    """Thinkers are told from the text around the spans, and never from inside one."""
    if all(span.kind != "thought" or span.by for span in spans):
        return spans
    rest, removed, result = passage.without(spans), 0, []
    for span in spans:
        unowned = span.kind == "thought" and not span.by
        result.append(span._replace(by=doer(rest, span.start - removed)) if unowned else span)
        removed += span.stop - span.start
    return result
