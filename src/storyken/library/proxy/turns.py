"""Splits a request's messages into what each person said, and what the client put around that."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from storyken.library.proxy.request import SYSTEM, TOOLS, calls_tools
from storyken.library.proxy.results import Json
from storyken.library.proxy.wording import INSTRUCTION, NARRATORS, START, Wording
from storyken.story.chat import story_text

# A line is story, and is learned. A quote is not learned, but is withheld if it repeats a line that is.
# An aside stands amid the history without being a line. A prompt is the client's own, and always goes through.
Kind = Literal["line", "quote", "aside", "prompt"]


@dataclass(slots=True)
class Turn:
    message: int
    kind: Kind
    text: str
    label: str = ""  # as in "Mira: ", which is no part of the text
    speaker: str | None = None  # if the request says who
    place: int | None = None  # among the story's messages


class Splitter:
    """`names` maps each way of writing a person's name to the person."""

    def __init__(self, messages: Sequence[Json], texts: Sequence[str], names: Mapping[str, str]) -> None:
        self._messages, self._texts, self._names = messages, texts, names
        either = "|".join(map(re.escape, sorted({*names, *NARRATORS}, key=len, reverse=True)))
        self._label = re.compile(rf"({either}):(?:\s+|\Z)")
        self._seam = re.compile(rf"\n\n(?=(?:{either}):(?:\s|\Z))")

    def turns(self, wording: Wording, group: bool) -> list[Turn]:
        messages, start = self._messages, wording.start
        roles = [message["role"] for message in messages]
        # Where neighbours share a role, nothing was merged, and a name inside a reply is only its writer's words.
        merged = (group or len(roles) - start == 1) and all(a != b or a in TOOLS for a, b in pairwise(roles[start:]))
        last = max((at for at in range(len(roles))[-50:] if roles[at] not in SYSTEM), default=len(roles))
        if last == len(roles) - 1 and last > start + 1 and roles[last] == "assistant" and roles[last - 1] in SYSTEM:
            last = next((at for at in reversed(range(last)) if roles[at] not in SYSTEM), last)  # before a prefill
        turns: list[Turn] = []
        for at, (role, text) in enumerate(zip(roles, self._texts, strict=True)):
            if role in SYSTEM:
                turns.append(self._system(at, text, start <= at < last, at >= start))
            elif role in TOOLS:
                continue
            elif at < start or str(messages[at].get("name")).startswith("example_"):
                turns.append(self._said(at, story_text(text), "quote"))
            elif role == "user" and (at == start or at >= len(roles) - 2):
                turns += self._framed(at, text, at == start, at >= len(roles) - 2, merged)
            elif merged and "\n" in text:
                turns += self._merged(at, story_text(text))
            elif (text := story_text(text)) or not calls_tools(messages[at]):
                turns.append(self._said(at, text))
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
