"""Finds the words of erased records that a model carried into what it wrote about other events."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Sequence

from storyken.knowledge.vocabulary import words_of
from storyken.store.log import Record
from storyken.story.changes import runs
from storyken.story.learned import LEARNED, Result
from storyken.story.memory import Memory

_ESCAPE = re.compile(r"\\(?:u[0-9a-f]{4}|.)")


class Echoes:
    """A word counts only if no surviving record has it, apart from edits to learned memories."""

    def __init__(self, stored: Sequence[Result], gone: Collection[Record], kept: Collection[Record]) -> None:
        self._origins = sorted({origin for _, origin, *_ in gone}.difference(origin for _, origin, *_ in kept))
        lost = set[str]().union(*map(_words, gone)) if stored else set()
        for record in kept:
            _, _, record_id, *_ = record
            if lost and not record_id.startswith(LEARNED):
                lost -= _words(record)
        lent = lost.intersection(word for result in stored for word in getattr(result.body, "lent", ()))
        self.results = {result.number for result in stored if lent and lent & _in_json(result.stored)}
        self._by_quote: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        for write in (write for result in stored if lost for write in getattr(result.body, "writes", ())):
            self._by_quote[write.memory.character, write.quote] |= lost & _in_memory(write.memory)

    def in_memory(self, memory: Memory) -> bool:
        """Whether it sums up an erased event, or is a learned memory that was edited and still has such a word."""
        erased, drawn = self._origins, runs(memory.basis.origins) if memory.basis else []
        if any(bisect_left(erased, run.start) < bisect_left(erased, run.stop) for run in drawn):
            return True
        quotes = [(memory.character, item.quote) for item in memory.evidence if memory.id.startswith(LEARNED)]
        return any(self._by_quote[quote] & _in_memory(memory) for quote in quotes)


def _words(record: Record) -> set[str]:
    *_, text, details, _ = record
    return words_of(text) | _in_json(details)


def _in_json(stored: str) -> set[str]:
    return words_of(_ESCAPE.sub(" ", stored))


def _in_memory(memory: Memory) -> set[str]:
    return words_of(memory.wording, memory.gist, memory.emotion or "", *memory.keys, *memory.about)
