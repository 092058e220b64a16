"""Stories and queries for the benchmarks, made from any long English text."""

import random
import re
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

CAST = ["Mira", "Oren", "Tamsin", "Bram"]
VIEWER = "Oren"


class Writer:
    """Writes new sentences by walking the word pairs of a source text, so that word frequencies are real ones."""

    def __init__(self, source: Path, seed: int = 1):
        self.random = random.Random(seed)
        self.words = re.findall(r"[A-Za-z][a-z']*", source.read_text(encoding="utf-8"))
        self.next = defaultdict(list)
        for word, following in pairwise([*self.words, self.words[0]]):
            self.next[word].append(following)
        self.used = set()

    def sentence(self, low, high, end="."):
        """Never the same one twice."""
        while True:
            words = [self.random.choice(self.words)]
            for _ in range(self.random.randint(low, high) - 1):
                words.append(self.random.choice(self.next[words[-1]]))
            text = " ".join(words)
            if text not in self.used:
                self.used.add(text)
                return text[0].upper() + text[1:] + end

    def passage(self, words):
        """About this many words: one sentence for a short line, several for a long message."""
        if words <= 25:
            return self.sentence(words // 2, words * 3 // 2)
        return " ".join(self.sentence(8, 22) for _ in range(words // 15))

    def question(self):
        return self.sentence(6, 12, "?")

    def events(self, count, words=16):
        """Lines in stretches of ten. The viewer misses every third stretch."""
        events = []
        for number in range(count):
            present = [name for name in CAST if name != VIEWER or number // 10 % 3]
            speaker = self.random.choice(present)
            events.append({"id": f"e{number}", "speaker": speaker, "text": self.passage(words), "present": present})
        return events
