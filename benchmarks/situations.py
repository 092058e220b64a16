"""Measures how well a moment's situation is read, and how fast mechanisms are chosen.

    uv run python benchmarks/situations.py [--lines FILE] [--mistakes] [--write]

Each line of the file is `situations|text`: the situations that would fit, or `-` for a bland text.
"""

import argparse
import statistics
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from storyken.library.engine import configured_embedder
from storyken.library.settings import Settings
from storyken.mind.personality import directions
from storyken.mind.personality.psyche import Psyche
from storyken.mind.personality.reading import Reader
from storyken.recall.encoder import KEYWORDS, Encoder
from storyken.recall.index import Index
from storyken.recall.query import after, ask
from storyken.story.columns import Numbering

LONG_WORDS = 45
TRAITS = {"attachment_anxiety": 2, "trust": -1, "playfulness": 1, "shame": 1.5}
NO_SHELF = SimpleNamespace(summaries=lambda *_: {}, save=lambda *_: None)


def moment(encoder, message, earlier):
    index = Index(Numbering(), encoder, NO_SHELF)
    numbers = index.texts.numbers(earlier)
    index.include(np.array(numbers))
    return after(ask(message, encoder), numbers, index)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--lines", type=Path, default=Path(__file__).with_suffix(".txt"))
    parser.add_argument("--mistakes", action="store_true", help="list the default model's")
    parser.add_argument("--write", action="store_true", help="replace the package's directions.npz")
    options = parser.parse_args()
    encoder = Encoder(configured_embedder(Settings()))
    if options.write:
        directions.save(encoder)
    start = time.perf_counter()
    psyche = Psyche(encoder)
    print(f"built in {time.perf_counter() - start:.2f} s")

    cases = [line.split("|") for line in options.lines.read_text("utf-8").splitlines() if not line.startswith("#")]
    before = [text for label, text in cases if label == "-"][:2]
    ways = {
        "default model": (encoder, lambda text: moment(encoder, text, before)),
        "  as the last passage": (encoder, lambda text: moment(encoder, "", [text, *before])),
        "sentence vectors": (encoder, lambda text: replace(moment(encoder, text, before), vectors=None)),
        "keywords": (KEYWORDS, partial(moment, KEYWORDS, earlier=before)),
    }
    for long in (False, True):
        chosen = [(label.split(), text) for label, text in cases if (len(text.split()) > LONG_WORDS) == long]
        bland = sum(fitting == ["-"] for fitting, _ in chosen)
        print(f"{'posts' if long else 'lines'}: {len(chosen) - bland} eventful, {bland} bland")
        for name, (its_encoder, query) in ways.items():
            reader, counts = Reader(its_encoder), dict.fromkeys(["fitting", "wrong", "nothing", "bland stirs"], 0)
            for fitting, text in chosen:
                read = [reading.situation.id for reading in reader.read(query(text))]
                if fitting == ["-"]:
                    outcome = "bland stirs" if read else None
                else:
                    outcome = "nothing" if not read else "fitting" if read[0] in fitting else "wrong"
                if outcome:
                    counts[outcome] += 1
                if options.mistakes and name == "default model" and outcome not in (None, "fitting"):
                    print("   ", fitting, read, text[:110])
            print(f"  {name:22}", counts)

    posts = " ".join(text for _, text in cases if len(text.split()) > LONG_WORDS).split()
    for name, message in (("a line", cases[0][1]), ("300 words", " ".join(posts[:300]))):
        query, times = moment(encoder, message, [" ".join(posts[300:600]), *before]), []
        for _ in range(500):
            start = time.perf_counter()
            psyche.stirred(TRAITS, query)
            times.append(time.perf_counter() - start)
        print(f"{name}: {statistics.median(times) * 1000:.2f} ms")


if __name__ == "__main__":
    main()
