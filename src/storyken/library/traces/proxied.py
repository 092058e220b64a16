"""The trace of a proxied request, and of the upstream's answer as it passes."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from pydantic_core import from_json

from storyken import limits
from storyken.library.engine import Engine
from storyken.library.proxy.request import text_of
from storyken.library.traces.recording import Recording
from storyken.models.chat import Answer

# Named one by one, since a client may put a key in any other field.
_FIELDS = ("model", "stream", "temperature", "top_p", "max_tokens", "max_completion_tokens", "n", "seed", "stop")
_MOST_HELD = 4 * 2**20


class ProxyRecording(Recording):
    def __init__(self, engine: Engine, story: str, wanted: bool) -> None:
        super().__init__(engine, story, "proxy", wanted=wanted)
        self._held = bytearray()
        self._status, self._streamed = 200, False
        self._text, self._model, self._problem = "", "", ""
        self._usage: dict[str, Any] = {}
        self._tools: list[str] = []

    def requested(self, body: Mapping[str, Any], wishes: Mapping[str, object]) -> None:
        if self.on:
            messages = body["messages"]
            fields = {name: body.get(name) for name in _FIELDS} | {"storyken": wishes or None}
            said = next((text_of(message) for message in reversed(messages) if message["role"] == "user"), None)
            self.asked(fields | {"message_count": len(messages)}, said, map(_plain, reversed(messages)))

    def began(self, status: int, streamed: bool) -> None:
        self._status, self._streamed = status, streamed

    def heard(self, piece: bytes) -> None:
        """Some more of the upstream's answer."""
        if not self.on or len(self._held) > _MOST_HELD:
            return
        self._held += piece
        if self._streamed and b"\n" in piece:
            *lines, self._held = self._held.split(b"\n")
            for data in (line[5:].strip() for line in lines if line.startswith(b"data:")):
                if data == b"[DONE]":  # a client may hang up on reading this
                    self.end()
                self._read(data)

    def heard_all(self, mended: Mapping[str, Any] | None = None) -> None:
        """`mended` is the completion that the client gets, if it was checked."""
        self._read(self._held.removeprefix(b"data:"))
        self._held.clear()
        if mended and mended["choices"]:
            self._text = text_of(mended["choices"][0]["message"])
        self.end()

    def end(self, error: BaseException | str | None = None) -> None:
        if "recall" in self.trace.timings:
            self.lap("model")
        if self._text or self._tools:
            self.replied(self._text, actions=self._tools)
        counts = [self._usage.get(name) for name in ("prompt_tokens", "completion_tokens")]
        sent, written = (count if type(count) is int else None for count in counts)
        cost = cost if isinstance(cost := self._usage.get("cost"), int | float) else None
        self.answered(self._model or None, Answer("", sent, written, cost))
        if self._status >= 400 or self._problem:
            error = error or f"The upstream answered {self._status}. {self._problem}".strip()
        super().end(error)

    def _read(self, data: bytes | bytearray) -> None:
        if len(data) > _MOST_HELD:
            self.trace.cut.append("reply")
        with suppress(ValueError, TypeError, AttributeError, LookupError):  # an upstream may send anything
            sent = from_json(data, allow_inf_nan=False)
            if problem := sent.get("error"):
                self._problem = str(problem.get("message", "") if isinstance(problem, dict) else problem)
            self._model = str(sent.get("model") or self._model)
            self._usage = dict(sent.get("usage") or self._usage)
            for choice in sent["choices"]:
                if not choice.get("index") and len(self._text) <= limits.TRACE_PART_CHARACTERS:
                    said = choice.get("delta") or choice["message"]
                    self._text += text_of(said)
                    calls = (call["function"].get("name") for call in said.get("tool_calls") or ())
                    self._tools += map(str, filter(None, calls))


def _plain(message: dict[str, Any]) -> dict[str, str]:
    """Only the words: no pictures, and no arguments of tools."""
    named = {"name": name} if isinstance(name := message.get("name"), str) else {}
    return {"role": message["role"], **named, "content": text_of(message)}
