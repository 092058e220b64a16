"""Recall through the Python API, beside Chroma and LanceDB, in one run.

    uv run --group bench python benchmarks/rivals.py TEXT [--sizes 1000 10000 100000]

All three get the same embedder and the same queries, none repeated, and must hide a third of the events.
Times are medians and include embedding the query. The systems take turns, so that a busy spell hits all alike.
"""

import argparse
import os
import statistics
import tempfile
import time
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import chromadb
import lancedb
import numpy as np
import pyarrow
from lancedb.index import FTS
from stories import CAST, VIEWER, Writer

import storyken
from storyken.library.engine import configured_embedder
from storyken.library.settings import Settings

ROUNDS, QUERIES_A_ROUND, HITS = 10, 20, 10


class Recording:
    """Keeps the sentence vectors that storyken asks for, so that the rivals are loaded with the very same ones."""

    def __init__(self, embedder):
        self.embedder, self.name, self.vectors = embedder, embedder.name, {}

    def embed(self, texts):
        embeddings = self.embedder.embed(texts)
        if len(texts) > 1:
            self.vectors.update(zip(texts, map(unit, embeddings), strict=True))
        return embeddings


def unit(embedding):
    vector = embedding.parts.sum(axis=0)
    return vector / np.linalg.norm(vector)


def chroma(folder, events, vectors, embed):
    client = chromadb.PersistentClient(str(folder / "chroma"), chromadb.Settings(anonymized_telemetry=False))
    collection = client.create_collection("story", embedding_function=None)
    for start in range(0, len(events), 5000):
        batch = events[start : start + 5000]
        collection.add(
            ids=[event["id"] for event in batch],
            documents=[event["text"] for event in batch],
            embeddings=vectors[start : start + 5000],
            metadatas=[{"seen": VIEWER in event["present"]} for event in batch],
        )
    return lambda query: collection.query([embed(query)], n_results=HITS, where={"seen": True})["ids"][0]


def lance(folder, events, vectors, embed):
    columns = {
        "id": [event["id"] for event in events],
        "text": [event["text"] for event in events],
        "seen": [VIEWER in event["present"] for event in events],
        "vector": pyarrow.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1]),
    }
    table = lancedb.connect(folder / "lance").create_table("story", pyarrow.table(columns))
    table.create_index("text", config=FTS())

    def search(query):
        hybrid = table.search(query_type="hybrid").vector(embed(query)).text(query)
        return hybrid.where("seen = true", prefilter=True).limit(HITS).to_arrow()["id"].to_pylist()

    return search


def compare(size, writer, model, folder):
    events, recording = writer.events(size), Recording(model)
    with storyken.open(folder, embedder=recording) as library:
        story_id = library.create_story(cast=CAST).id
        library.story(story_id).add(events)
    vectors = np.array([recording.vectors[event["text"]] for event in events])
    seen = {event["id"] for event in events if VIEWER in event["present"]}

    def embed(query):
        return unit(model.embed([query])[0])

    # Opened afresh, so that storyken starts from its files as the others do.
    with storyken.open(folder, embedder=model) as library:
        story = library.story(story_id)
        systems = {
            "storyken": lambda query: [hit.events[0] for hit in story.recall(VIEWER, query, HITS)],
            "Chroma": chroma(folder, events, vectors, embed),
            "LanceDB": lance(folder, events, vectors, embed),
        }
        times = {name: [] for name in systems}
        for _ in range(ROUNDS):
            queries = [writer.question() for _ in range(QUERIES_A_ROUND)]
            for name, search in systems.items():
                for query in queries:
                    started = time.perf_counter()
                    found = search(query)
                    times[name].append((time.perf_counter() - started) * 1000)
                    assert len(found) == HITS, f"{name} found too few"
                    assert seen.issuperset(found), f"{name} returned a hidden event"
    medians = {name: statistics.median(values) for name, values in times.items()}
    ratio = min(medians["Chroma"], medians["LanceDB"]) / medians["storyken"]
    figures = ", ".join(f"{name} {median:.2f} ms" for name, median in medians.items())
    print(f"{size:,} events: {figures}; {ratio:.1f}x the faster rival", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("text", type=Path, help="a long English text, such as a public-domain novel")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000, 100_000])
    arguments = parser.parse_args()
    writer, model = Writer(arguments.text), configured_embedder(Settings())
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as folder:
            compare(size, writer, model, Path(folder))


if __name__ == "__main__":
    main()
