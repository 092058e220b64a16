"""Finds a window of history in the story's messages. Trimmed, hidden and deleted history all look alike."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import islice, pairwise

from storyken.story.changes import rising

FEW = 8  # messages: about one round of a group
_TELLING = 24  # characters: a shorter message may well be said twice
_MOST_COMPARED = 2_500  # pairs of messages in one gap
_MOST_TRIED = 100
_ALIKE = 0.6

Pairs = list[tuple[int, int]]  # a place in the window, and one in the log


Message = tuple[str | None, str]  # who speaks, and what they say


def matches(log: Sequence[str], window: Sequence[str], where: dict[str, int]) -> Pairs:
    """The messages that are word for word the same. None, if they could be so by chance.

    `where` gives the last place of each text in the log.
    """
    size = _overlap(log, window)
    onward = list(enumerate(range(len(log) - size, len(log))))  # the usual case: the chat has only gone on
    if size > 1 and not any(text in where and len(text) >= _TELLING for text in window[size:]):
        return onward
    found = _anywhere(log, window, where)
    if not found or size >= len(found):
        return onward
    lost, (at, place) = len(log) - 1 - found[-1][1], found[0]
    if len(found) > 1:
        doubtful = lost > FEW and sum(len(window[at]) for at, _ in found) < _TELLING
    else:
        doubtful = lost > FEW or (lost > 0 and len(window[at]) < _TELLING and (at, place) != (0, 0))
    return onward if doubtful else found


def _overlap(log: Sequence[str], window: Sequence[str]) -> int:
    """How many messages both end the log and start the window."""
    sizes = range(min(len(log), len(window)), 0, -1)
    likely = (size for size in sizes if window[size - 1] == log[-1] and window[0] == log[-size])
    return next((size for size in islice(likely, _MOST_TRIED) if log[-size:] == window[:size]), 0)


def _anywhere(log: Sequence[str], window: Sequence[str], where: dict[str, int]) -> Pairs:
    if not (pairs := [(at, where[text]) for at, text in enumerate(window) if text in where]):
        return []
    in_log, in_window = Counter(log), Counter(window)
    anchors = [(a, b) for a, b in pairs if in_log[log[b]] == in_window[log[b]] == 1 and len(log[b]) >= _TELLING]
    anchors = rising(anchors) or _longest_run(log, window, pairs[0][0], where)
    found: Pairs = []
    for (a, b), (c, d) in pairwise([(-1, -1), *anchors, (len(window), len(log))]):
        if c > a + 1 and d > b + 1:
            found += _between(log, window, range(a + 1, c), range(b + 1, d))
        found.append((c, d))
    return found[:-1]


def _longest_run(log: Sequence[str], window: Sequence[str], first: int, where: dict[str, int]) -> Pairs:
    """The latest of the longest runs that start the window. A letter for each message makes that a text search."""
    letters = "".join([chr(where[text] % 0x10FFFF + 1) for text in log])
    wanted = "".join([chr(where[text] % 0x10FFFF + 1) if text in where else "\0" for text in window])
    best: Pairs = []
    # The window's first messages may be pinned, edited or cut off.
    for start in [at for at in range(first, len(window)) if wanted[at] != "\0"][:FEW]:
        rest = wanted[start:]
        size = bisect_left(range(len(rest)), True, key=lambda n: rest[: n + 1] not in letters)
        if size > len(best):
            at = letters.rfind(rest[:size])
            best = [(start + step, at + step) for step in range(size)]
    return best


def _between(log: Sequence[str], window: Sequence[str], new: range, old: range) -> Pairs:
    opens, ends = new.start == 0, new.stop == len(window)
    before: Pairs = []
    after: Pairs = []
    while not opens and new and old and window[new[0]] == log[old[0]]:
        before.append((new[0], old[0]))
        new, old = new[1:], old[1:]
    while not ends and new and old and window[new[-1]] == log[old[-1]]:
        after.append((new[-1], old[-1]))
        new, old = new[:-1], old[:-1]
    if opens:  # a greeting may be kept when all that followed it is trimmed
        while new and old and window[new[0]] == log[old[0]]:
            before.append((new[0], old[0]))
            new, old = new[1:], old[1:]
    if new and old and len(new) * len(old) <= _MOST_COMPARED * 100:
        matcher = SequenceMatcher(None, window[new.start : new.stop], log[old.start : old.stop])
        for a, b, size in matcher.get_matching_blocks():
            # A lone "ok" after the last sure match is more likely said again than left standing.
            if size > 1 or not (ends or opens) or (size and (ends and a == b)):
                before += [(new[a + step], old[b + step]) for step in range(size)]
    return before + after[::-1]


def merged(log: Sequence[Message], window: Sequence[Message], pairs: Pairs) -> tuple[list[Message], list[int]]:
    """The chat as it now stands, and where each message of the window is in it. Only the log's end is ever dropped."""
    if not pairs:
        rewritten = len(log) <= min(2, len(window)) and all(map(_alike, log, window))
        kept = [] if rewritten else list(log)
        return [*kept, *window], list(range(len(kept), len(kept) + len(window)))
    chat: list[Message] = []
    places: list[int] = []
    a = b = -1
    for c, d in pairs:
        if c > a + 1 or d > b + 1:
            for message, sent in _reworded(log[b + 1 : d], window[a + 1 : c], opens=a < 0):
                places += [len(chat)] * sent
                chat.append(message)
        places.append(len(chat))
        chat.append(log[d])
        a, b = c, d
    places += range(len(chat), len(chat) + len(window) - a - 1)
    return [*chat, *window[a + 1 :]], places


def _reworded(old: Sequence[Message], new: Sequence[Message], opens: bool) -> Iterator[tuple[Message, bool]]:
    """One gap's messages, and whether each is in the window. An edit takes its original's place."""
    if len(old) == len(new) and all(a[0] == b[0] or _alike(a, b) for a, b in zip(old, new, strict=True)):
        edits = {at: at for at in range(len(new))}
    else:
        reach = len(new) if opens else _MOST_COMPARED // max(len(new), 1)
        near, edits = range(len(old))[-reach:] if reach and len(new) ** 2 <= _MOST_COMPARED else range(0), {}
        for at, message in enumerate(new):
            if (found := next((place for place in near if _alike(old[place], message)), None)) is not None:
                edits[at], near = found, range(found + 1, len(old))
    done = 0
    for at, message in enumerate(new):
        upto = next((edits[later] for later in range(at, len(new)) if later in edits), len(old)) if edits else len(old)
        yield from ((kept, False) for kept in old[done:upto])
        done = upto + (at in edits)
        cut = at in edits and opens and at == 0 and old[upto][1].endswith(message[1])  # by the client's trimming
        yield old[upto] if cut else message, True
    yield from ((kept, False) for kept in old[done:])


def _alike(old: Message, new: Message) -> bool:
    if old[0] != new[0] and old[0] and new[0]:
        return False
    shorter, longer = sorted((old[1], new[1]), key=len)
    was, now = set(shorter.casefold().split()), set(longer.casefold().split())
    held = len(shorter) >= _TELLING and shorter in longer
    return held or 2 * len(was & now) >= _ALIKE * (len(was) + len(now))
