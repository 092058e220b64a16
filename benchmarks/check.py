"""Times a check with no chat model, of a new 200-word draft each time.

    uv run python benchmarks/check.py TEXT [--sizes 1000 10000 100000]

Times are medians in milliseconds, beyond the time spent in the embedder.
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

from stories import CAST, VIEWER, Writer

import storyken
from storyken.library.engine import configured_embedder
from storyken.library.settings import Settings


class Timed:
    def __init__(self):
        self.embedder = configured_embedder(Settings())
        self.name, self.seconds = self.embedder.name, 0

    def embed(self, texts):
        started = time.perf_counter()
        embeddings = self.embedder.embed(texts)
        self.seconds += time.perf_counter() - started
        return embeddings


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000])
    arguments, embedder = parser.parse_args(), Timed()
    for size in arguments.sizes:
        writer = Writer(arguments.text)
        with tempfile.TemporaryDirectory() as folder, storyken.open(folder, embedder=embedder, effort="off") as library:
            story = library.create_story(cast=CAST)
            story.add(writer.events(size))
            for label, append in (("unchanged", False), ("right after an append", True)):
                times, alarms = [], 0
                for _ in range(100):
                    if append:
                        story.add({"speaker": CAST[0], "text": writer.passage(16), "present": CAST})
                    draft, embedder.seconds, started = writer.passage(200), 0, time.perf_counter()
                    alarms += not story.check(draft, VIEWER).ok
                    times.append(1000 * (time.perf_counter() - started - embedder.seconds))
                print(f"{size} events, {label}: {statistics.median(times):.1f}, with alarms on {alarms} of 100")


if __name__ == "__main__":
    main()
