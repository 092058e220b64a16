"""A cheap count of tokens that errs high, and cutting text to fit one."""

import re
import string
from collections.abc import Collection

from storyken.recall import words

_LETTERS_AND_SPACES = (string.ascii_letters + " ").encode()
SENTENCE = re.compile(r".+?(?:[.!?…]+[\"'”’*)]*\s+|[。！？\n]|$)", re.DOTALL)
_ASCII = bytes(range(128))


def estimate(text: str) -> int:
    """A token for every 3.3 Latin letters, for each digit or mark, and for every two bytes of any other script."""
    data = text.encode()
    others = data.translate(None, _LETTERS_AND_SPACES)
    foreign = len(others.translate(None, _ASCII))
    return (len(data) - len(others)) * 3 // 10 + len(others) - foreign // 2 + 2


def clip(text: str, room: int, keep_end: bool = False) -> str:
    """The longest start, or end, of the text that fits, with the cut marked."""
    size = min(len(text), max(0, room) * 4)
    while size:
        part = text if size == len(text) else "…" + text[-size:] if keep_end else text[:size] + "…"
        cost = estimate(part)
        if cost <= room:
            return part
        size = max(0, min(size - 1, size * room // cost))
    return ""


def excerpt(text: str, room: int, terms: Collection[int]) -> str:
    """As much as fits, starting at the sentence that holds most of these terms."""
    sentences = list(SENTENCE.finditer(text))
    start = max(sentences, key=lambda sentence: len({t for t in words.read(sentence[0])[0] if t in terms})).start()
    return clip("…" + text[start:] if start else text, room)
