"""Which messages of a transcript are the ones that a story already has."""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from storyken.knowledge.cast import Cast
from storyken.library.chats.casting import written
from storyken.library.live import LiveStory
from storyken.story.authoring import new_id
from storyken.story.changes import rising, shared
from storyken.story.chat import ChatMessage, story_text
from storyken.story.fields import Name, checked

Key = tuple[str | None, str]  # who speaks, by id, and what they say


class Side(NamedTuple):
    """The messages that are story: their positions, in a transcript or on the timeline, and what they are."""

    positions: list[int]
    keys: list[Key]


class Difference(NamedTuple):
    """Old messages that have given way to new ones. Either may be empty."""

    old: range
    new: range


def message_id(live: LiveStory) -> str:
    """A new id, of the kind by which `positions` knows a message."""
    assert live.options.chat is not None
    return f"{live.options.chat.tag}.{new_id()}"


def held(live: LiveStory) -> Side:
    """The chat as the story has it. Only the events that changed since the last call are looked at."""
    if live.options.chat is None:
        return Side([], [])
    numbers, events, prefix = live.timeline.number.values, live.timeline.events, f"{live.options.chat.tag}."
    basis, earlier, found, keys = live.chat_seen or (None, numbers[:0], [], [])
    start = shared(earlier, numbers) if basis == (live.cast.setting, prefix) else 0
    kept = bisect_left(found, start)
    new = [at for at in range(start, len(events)) if events[at].id.startswith(prefix)]
    people = {person: person and live.cast.identify(person) for person, _ in live.timeline.voices.values}
    side = Side(found[:kept] + new, keys[:kept] + [(people[events[at].details.speaker], events[at].text) for at in new])
    live.chat_seen = ((live.cast.setting, prefix), numbers.copy(), *side)
    return side


def told(messages: Sequence[ChatMessage], cast: Cast) -> Side:
    """The chat as the client has it."""
    people: dict[tuple[str | None, str | None], str | None] = {}
    found, keys = [], []
    for position, message in enumerate(messages):
        if (kind := message.get("kind")) == "comment" or not (text := story_text(message["text"])):
            continue
        who = (None, None) if kind == "narration" else (message.get("speaker"), message.get("card"))
        if who not in people:
            person = cast.voice(speaker(message, cast))[0]
            people[who] = person and cast.identify(person)
        found.append(position)
        keys.append((people[who], text))
    return Side(found, keys)


def speaker(message: ChatMessage, cast: Cast) -> str | None:
    name = message.get("speaker") or ""
    if message.get("kind") == "narration" or not (person := written(cast, name, message.get("card"))).strip():
        return None
    return str(checked(Name, person, "speaker"))


def differences(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[Difference]:
    """What lies between the most messages that are the same and still in order."""
    head, size = 0, min(len(old), len(new))
    if old[:size] == new[:size]:
        head = size
    while head < size and old[head] == new[head]:
        head += 1
    tail = 0
    while tail < size - head and old[-1 - tail] == new[-1 - tail]:
        tail += 1
    where = defaultdict[Hashable, deque[int]](deque)
    for at in range(head, len(old) - tail):
        where[old[at]].append(at)
    same = rising([(at, where[new[at]].popleft()) for at in range(head, len(new) - tail) if where.get(new[at])])
    for (a, b), (c, d) in pairwise([(head - 1, head - 1), *same, (len(new) - tail, len(old) - tail)]):
        if c > a + 1 or d > b + 1:
            yield Difference(range(b + 1, d), range(a + 1, c))
