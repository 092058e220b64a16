"""Separates what a model says from what it thinks aloud, and ends it at a stop string."""

import json
import re
from collections.abc import Iterable, Sequence

_NAMES = ("think", "thinking", "thought", "thoughts", "reasoning", "reflection", "scratchpad", "seed:think")
_OPENERS = (*(f"<{name}>" for name in _NAMES), "[think]", "◁think▷", "<|begin_of_thought|>", "<|channel>thought")
_CLOSERS = (*(f"</{name}>" for name in _NAMES), "[/think]", "◁/think▷", "<|end_of_thought|>", "<channel|>")
_TAGS = _OPENERS + _CLOSERS
_TAG = re.compile("|".join(map(re.escape, _TAGS)), re.I | re.A)
_TAG_OR_OBJECT = re.compile(rf'{_TAG.pattern}|\{{\s*"', re.I | re.A)


class Speech:
    """Takes a model's output piece by piece, and gives back the part that is safe to show.

    Some chat templates open the thinking themselves, so only its end is tagged. What came before has been shown by
    then, unless `may_start_thinking` held it back. Either way `text` leaves it out.
    """

    def __init__(self, stops: Sequence[str], *, structured: bool, may_start_thinking: bool) -> None:
        self._stops = [stop for stop in stops if stop]
        self._structured = structured
        self._holding = may_start_thinking
        self._unread = ""
        self._said = ""
        self._shown = 0
        self._closer: str | None = None
        self.thought = ""  # the latest stretch of thinking
        self.tagged = False
        self.started_thinking = False

    def add(self, piece: str) -> str:
        self._unread += piece
        if self._structured:  # a tag inside JSON is content, and only the whole can show that
            return ""
        self._read(len(self._unread) - _unfinished(self._unread[-32:].lower(), _TAGS))
        if self._holding:
            return ""
        text = self._until_stop()
        return self._show(text if self.stopped else text[: len(text) - _unfinished(text, self._stops)])

    def finish(self) -> str:
        self._read(len(self._unread))
        return self._show(self.text)

    @property
    def text(self) -> str:
        return self._until_stop().rstrip()

    @property
    def stopped(self) -> bool:
        return any(stop in self._said for stop in self._stops)

    def _until_stop(self) -> str:
        return self._said[: min((at for stop in self._stops if (at := self._said.find(stop)) >= 0), default=None)]

    def _show(self, text: str) -> str:
        piece = text.rstrip()[self._shown :]
        self._shown += len(piece)
        return piece

    def _read(self, length: int) -> None:
        text, self._unread, at = self._unread[:length], self._unread[length:], 0
        while found := (_TAG_OR_OBJECT if self._structured and not self._closer else _TAG).search(text, at):
            if found[0].startswith("{"):
                end = _object_end(text, found.start())
                self._keep(text[at:end])
                at = end
            else:
                self._keep(text[at : found.start()])
                self._turn(found[0].lower())
                at = found.end()
        self._keep(text[at:])

    def _keep(self, text: str) -> None:
        if self._closer:
            self.thought += text
        else:
            self._said += text if self._said else text.lstrip()

    def _turn(self, tag: str) -> None:
        if self._closer:
            if tag == self._closer:
                self._closer = None
        elif tag in _OPENERS:
            self._closer, self.thought = _CLOSERS[_OPENERS.index(tag)], ""
        elif not self.tagged:
            self.started_thinking = bool(self._said)
            self.thought, self._said, self._shown = self._said, "", 0
        self.tagged, self._holding = True, False


def _unfinished(text: str, marks: Iterable[str]) -> int:
    """The length of the longest end of the text that the next piece could turn into one of the marks."""
    return max((size for mark in marks for size in range(1, len(mark)) if text.endswith(mark[:size])), default=0)


def _object_end(text: str, start: int) -> int:
    try:
        return json.JSONDecoder(strict=False).raw_decode(text, start)[1]
    except (ValueError, RecursionError):
        return start + 1
