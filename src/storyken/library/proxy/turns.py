"""Splits a request's messages into what each person said, and what the client put around that."""

import re
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from storyken.library.proxy.request import REASONING, SYSTEM, TOOLS, calls_tools
from storyken.library.proxy.results import Json
from storyken.library.proxy.wording import INSTRUCTION, LABELLED, NARRATORS, START, Wording
from storyken.story.chat import story_text

# A line is story, and is learned. A quote is not learned, but is withheld if it repeats a line that is.
# An aside stands amid the history without being a line. A prompt is the client's own, and always goes through.
Kind = Literal["line", "quote", "aside", "prompt"]
_NARRATED = tuple(f"{name}:" for name in NARRATORS)


@dataclass(slots=True)
class Turn:
    message: int
    kind: Kind
    text: str
    label: str = ""  # as in "Mira: ", which is no part of the text
    speaker: str | None = None  # if the request says who
    place: int | None = None  # among the story's messages
    thought: bool = False  # its message also holds a model's reasoning


class Settled(NamedTuple):
    """The old part of a history, which the next request will most likely repeat, and its turns."""

    rules: object
    start: int
    messages: Sequence[Json]
    turns: list[Turn]


class Splitter:
    """`names` maps each way of writing a person's name to the person."""

    def __init__(self, messages: Sequence[Json], texts: Sequence[str], names: Mapping[str, str]) -> None:
        self._messages, self._texts, self._names = messages, texts, names
        either = "|".join(map(re.escape, sorted({*names, *NARRATORS}, key=len, reverse=True)))
        self._label = re.compile(LABELLED.format(either) + r"(?:\s+|\Z)")
        self._seam = re.compile(rf"\n\n(?={LABELLED.format(f'?:{either}')}(?:\s|\Z))")

    def turns(self, wording: Wording, group: bool, earlier: Settled | None) -> tuple[list[Turn], Settled]:
        """The turns of `earlier` are taken over, and must not be in use elsewhere."""
        messages, start = self._messages, wording.start
        roles = [message["role"] for message in messages]
        # Where neighbours share a role, nothing was merged, and a name inside a reply is only its writer's words.
        merged = (group or len(roles) - start == 1) and all(a != b or a in TOOLS for a, b in pairwise(roles[start:]))
        last = max((at for at in range(len(roles))[-50:] if roles[at] not in SYSTEM), default=len(roles))
        if last == len(roles) - 1 and last > start + 1 and roles[last] == "assistant" and roles[last - 1] in SYSTEM:
            last = next((at for at in reversed(range(last)) if roles[at] not in SYSTEM), last)  # before a prefill

        def split(some: range) -> list[Turn]:
            return [turn for at in some for turn in self._split(at, wording, last, merged)]

        rules, begin = (self._names, merged), min(start + 1, len(roles))
        end = max(begin, min(last, len(roles) - 2))
        middle, done = [], begin
        if earlier and earlier.rules == rules and earlier.messages == messages[begin:end][: len(earlier.messages)]:
            middle, done = earlier.turns, begin + len(earlier.messages)
            for turn in middle if begin != earlier.start else ():
                turn.message += begin - earlier.start
        middle += split(range(done, end))
        # Copies, since a caller may change its own messages in place.
        held = [*(earlier.messages if earlier and done > begin else ()), *map(_copied, messages[done:end])]
        return [*split(range(begin)), *middle, *split(range(end, len(roles)))], Settled(rules, begin, held, middle)

    def _split(self, at: int, wording: Wording, last: int, merged: bool) -> list[Turn]:
        start = wording.start
        message, text, ends = self._messages[at], self._texts[at], at >= len(self._messages) - 2
        if (role := message["role"]) in SYSTEM:
            if at == start - 1 and (mark := START.search(text)) and (rest := text[mark.end() :].strip()):
                return [Turn(at, "prompt", text[: mark.end()]), self._system(at, rest, True, True)]
            # With nothing to mark the start of a trimmed history, narration may be the first of it.
            opens = at > 0 and not wording.marked and text.startswith(_NARRATED)
            return [self._system(at, text, start <= at < last, at >= start or opens)]
        if role in TOOLS:
            return []
        said = story_text(text)
        if at < start or str(message.get("name")).startswith("example_"):
            turns = [self._said(at, said, "quote")]
        elif role == "user" and (at == start or ends):
            turns = list(self._framed(at, text, at == start, ends, merged))
        elif said or not calls_tools(message):
            turns = list(self._merged(at, said)) if merged else [self._said(at, said)]
        else:
            turns = [Turn(at, "prompt", "")]
        if role == "assistant" and (not REASONING.isdisjoint(message) or len(said) != len(text.strip())):
            turns[0].thought = True
        return turns

    def _system(self, at: int, text: str, amid: bool, late: bool) -> Turn:
        """After the history, it is an instruction unless it reads like narration."""
        label = self._label.match(text) if late else None
        if amid or label or (late and text.lstrip("*[( ").startswith(tuple(self._names))):
            return Turn(at, "aside", text[label.end() :], label[0]) if label else Turn(at, "aside", text)
        return Turn(at, "prompt", text)

    def _framed(self, at: int, text: str, first: bool, last: bool, merged: bool) -> Iterator[Turn]:
        """For a strict template, a client joins its own prompts to the user's first and last messages."""
        begin = mark.end() if first and (mark := START.search(text)) else 0
        end = found.start() if last and (found := INSTRUCTION.search(text, begin)) else len(text)
        if begin:
            yield Turn(at, "prompt", text[:begin])
        if (said := story_text(text[begin:end])) or (begin, end) == (0, len(text)):
            yield from self._merged(at, said) if merged else [self._said(at, said)]
        if end < len(text):
            yield Turn(at, "prompt", text[end:])

    def _merged(self, at: int, text: str) -> Iterator[Turn]:
        for piece in self._seam.split(text):
            turn = self._said(at, piece.strip())
            # The player's lines bear no name, so nothing shows where narration gives way to one.
            said = ""
            if turn.kind == "aside" and self._messages[at]["role"] == "user":
                turn.text, _, said = turn.text.partition("\n\n")
            yield turn
            if said.strip():
                yield Turn(at, "line", said.strip())

    def _said(self, at: int, text: str, kind: Kind = "line") -> Turn:
        message = self._messages[at]
        if label := self._label.match(text):
            text, speaker = text[label.end() :], self._names.get(label[1])
            if not text or (speaker is None and message["role"] == "user"):
                kind = "aside"
            return Turn(at, kind, text, label[0], speaker)
        return Turn(at, kind if text else "aside", text, "", self._names.get(str(message.get("name"))))


def _copied(message: Json) -> Json:
    return dict(message) if isinstance(message.get("content"), str) else deepcopy(message)
