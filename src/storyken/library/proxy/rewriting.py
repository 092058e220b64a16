"""Puts a request's messages together again, in a shape that the upstream accepts if it accepted the client's."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from storyken.library.proxy.people import People
from storyken.library.proxy.request import REASONING, SYSTEM, TOOLS, calls_tools
from storyken.library.proxy.results import Json
from storyken.library.proxy.turns import Turn
from storyken.library.proxy.withholding import Cuts

_CALLS = frozenset({"tool_calls", "function_call"})
_PAUSE = "…"


class Rewritten(NamedTuple):
    messages: list[Json]
    hidden: list[int]
    partial: list[int]


def rewritten(messages: Sequence[Json], turns: Sequence[Turn], cuts: Cuts, people: People, memory: str) -> Rewritten:
    changed = _changed(messages, turns, cuts, people)
    kept = list(filter(None, map(changed.get, range(len(messages)), messages)))
    roles = [message["role"] for message in messages]
    first = next((at for at, role in enumerate(roles) if role not in SYSTEM), len(roles))
    lenient = not set(SYSTEM).isdisjoint(roles[first:])
    if changed and not lenient:
        kept = _alternating(kept, roles[first:])
    if all(message["role"] in SYSTEM for message in kept) and first < len(roles):
        kept.append({"role": "user", "content": _PAUSE})
    if memory:
        _remind(kept, memory, lenient)
    hidden = sorted(at for at, message in changed.items() if message is None)
    return Rewritten(kept, hidden, sorted(changed.keys() - set(hidden)))


def _changed(messages: Sequence[Json], turns: Sequence[Turn], cuts: Cuts, people: People) -> dict[int, Json | None]:
    cut = {turns[at].message for at in cuts}
    foreign = _others_calls(messages, turns, people) if people.group else set()
    # What a model thought as it wrote for one character is not for the next.
    thinking = {turn.message for turn in turns if turn.thought} if people.group else set()
    thinking = {at for at in thinking if at in foreign or not calls_tools(messages[at])}
    if turns and turns[-1].kind == "prompt":  # a prefill may open the speaker's own reasoning
        thinking.discard(len(messages) - 1)
    said = defaultdict[int, list[str]](list)
    for at, turn in enumerate(turns if cut or thinking else ()):
        if (turn.message in cut or turn.message in thinking) and (left := cuts.get(at, turn.text)) is not None:
            said[turn.message].append(turn.label + left)
    changed: dict[int, Json | None] = {}
    for at in cut | thinking | foreign:
        message = messages[at]
        dropped = REASONING | _CALLS if at in foreign else () if calls_tools(message) else REASONING
        message = {name: value for name, value in message.items() if name not in dropped}
        if at in cut or at in thinking:
            message["content"] = _worded(message.get("content"), "\n\n".join(said[at]), pictures=at not in cut)
        stays = (message.get("content") or calls_tools(message)) and message["role"] not in TOOLS
        changed[at] = message if stays else None
    return changed


def _worded(content: Any, text: str, pictures: bool) -> Any:
    if not isinstance(content, list) or not text:
        return text or None
    return [{"type": "text", "text": text}, *(part for part in content if pictures and "text" not in part)]


def _others_calls(messages: Sequence[Json], turns: Sequence[Turn], people: People) -> set[int]:
    """Tool calls and their results belong to whoever spoke next. They stay or go together."""
    if not any(message["role"] in TOOLS for message in messages):
        return set()
    speakers = {turn.message: turn.speaker for turn in reversed(turns) if turn.kind == "line"}
    found, own = set(), True
    for at in reversed(range(len(messages))):
        if messages[at]["role"] in TOOLS or calls_tools(messages[at]):
            found |= set() if own else {at}
        elif at in speakers:
            own = people.speaker is not None and speakers[at] == people.speaker
    return found


def _alternating(messages: list[Json], roles: Sequence[str]) -> list[Json]:
    """If the client's turns alternated, or began or ended with the user's, so do these."""
    strict = all(a != b or a in TOOLS for a, b in pairwise(roles))
    runs: list[list[Json]] = []
    for message in messages:
        last = runs[-1][-1] if runs else {"role": None}
        if (
            strict
            and last["role"] == message["role"]
            and last["role"] in ("user", "assistant")
            and not calls_tools(last)
        ):
            runs[-1].append(message)
        else:
            runs.append([message])
    joined = [run[0] if len(run) == 1 else _joined(run) for run in runs]
    first = next((at for at, message in enumerate(joined) if message["role"] not in SYSTEM), len(joined))
    if roles and roles[0] == "user" and first < len(joined) and joined[first]["role"] != "user":
        joined.insert(first, {"role": "user", "content": _PAUSE})
    if roles and roles[-1] == "user" and joined and joined[-1]["role"] != "user":
        joined.append({"role": "user", "content": _PAUSE})
    return joined


def _joined(run: Sequence[Json]) -> Json:
    contents = [message["content"] for message in run if message.get("content")]
    if all(isinstance(content, str) for content in contents):
        return run[-1] | {"content": "\n\n".join(contents)}
    parts = ([{"type": "text", "text": content}] if isinstance(content, str) else content for content in contents)
    return run[-1] | {"content": [part for each in parts for part in each]}


def _remind(messages: list[Json], memory: str, lenient: bool) -> None:
    """As a late system message if the client sends such, and otherwise at the start of the user's last."""
    at = len(messages) - 1
    if lenient:
        while at > 0 and messages[at]["role"] in TOOLS:
            at -= 1
        messages.insert(at, {"role": "system", "content": memory})
        return
    while at >= 0 and messages[at]["role"] != "user":
        at -= 1
    if at >= 0:
        messages[at] = _joined([{"content": memory}, messages[at]])
    else:
        first = next((at for at, message in enumerate(messages) if message["role"] not in SYSTEM), len(messages))
        messages.insert(first, {"role": "user", "content": memory})
