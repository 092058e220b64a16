"""What the proxy adds to a turn of a long group chat, in CPU time, less the time spent embedding.

    python benchmarks/proxy.py TEXT_FILE [--messages 5000] [--embedder none] [--profile]

A turn is: parse the request's JSON, prepare it, and write the JSON that goes upstream.
"""

import argparse
import cProfile
import pstats
import statistics
import tempfile
import threading
import time
from pathlib import Path

from pydantic_core import from_json, to_json
from stories import CAST, Writer

import storyken
from storyken.library.engine import configured_embedder
from storyken.library.settings import DEFAULT_EMBEDDER, Settings


class Timed:
    """Counts the embedder's time."""

    def __init__(self, embedder):
        self.embedder, self.name, self.seconds = embedder, embedder.name, 0.0
        self.lock = threading.Lock()

    def embed(self, texts):
        with self.lock:  # or calls that overlap would count each other's time
            start = time.process_time()
            embedded = self.embedder.embed(texts)
            self.seconds += time.process_time() - start
        return embedded


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="any long English text")
    parser.add_argument("--messages", type=int, default=5000)
    parser.add_argument("--turns", type=int, default=15)
    parser.add_argument("--embedder", default=DEFAULT_EMBEDDER)
    parser.add_argument("--profile", action="store_true")
    options = parser.parse_args()
    writer, history = Writer(options.source), []

    def say():
        at, text = len(history), f"{writer.passage(100)}\n\n{writer.passage(110)}"
        said = {"role": "assistant", "content": f"{CAST[at // 2 % 3]}: {text}"}
        history.append({"role": "user", "content": text} if at % 2 else said)

    def request(window):
        speaker = CAST[len(history) // 2 % 3]
        start = f"[Start a new group chat. Group members: {', '.join(CAST[:3])}]"
        system = [{"role": "system", "content": text} for text in (start, f"[Write the next reply only as {speaker}.]")]
        return to_json({"model": "m", "messages": [system[0], *history[-window:], system[1]]})

    for _ in range(options.messages):
        say()
    embedder = configured_embedder(Settings(embedder=options.embedder))
    timed = embedder and Timed(embedder)
    with (
        tempfile.TemporaryDirectory() as home,
        storyken.open(home, embedder=timed or "none") as library,
    ):

        def turn(body):
            start, embedding = time.process_time(), timed.seconds if timed else 0
            to_json(library.proxy.prepare("chat", from_json(body)).body)
            return time.process_time() - start - ((timed.seconds if timed else 0) - embedding)

        print(f"first request: {turn(request(len(history))):.1f} s", flush=True)
        while library._engine.unindexed:
            time.sleep(0.5)
        for name, window in (("whole chat", 10**9), ("last 40 messages", 40)):
            times, profile = [], cProfile.Profile()
            for _ in range(options.turns + 3):  # the first three warm each speaker's viewpoint
                say(), say()
                body = request(window)
                times.append(profile.runcall(turn, body) if options.profile and len(times) > 2 else turn(body))
            print(f"{name}: median {statistics.median(times[3:]) * 1000:.0f} ms, most {max(times[3:]) * 1000:.0f} ms")
            if options.profile:
                pstats.Stats(profile).sort_stats("cumtime").print_stats(45)


if __name__ == "__main__":
    main()
