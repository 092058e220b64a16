"""Times the engine through Python, HTTP and the command line, on one story of each size.

    uv run --group bench python benchmarks/engine.py TEXT [--sizes 1000 10000 100000] [--words 16]

Times are medians in milliseconds, unless they say otherwise. No query or message is repeated.
"""

import argparse
import http.client
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from unittest import mock
from urllib.parse import urlsplit

import psutil
from stories import CAST, VIEWER, Writer

import storyken
from storyken.knowledge import inferring
from storyken.library.engine import configured_embedder
from storyken.library.settings import Settings

TOKEN = "benchmark"
COMMAND = [sys.executable, "-m", "storyken"]


def timed(call, *arguments):
    started = time.perf_counter()
    call(*arguments)
    return (time.perf_counter() - started) * 1000


def median(call, make=lambda: None, times=100):
    return statistics.median([timed(call, make()) for _ in range(times)])


class Metered:
    """Adds up the time spent in the embedder."""

    def __init__(self, embedder):
        self.embedder, self.name, self.spent = embedder, embedder.name, 0.0

    def embed(self, texts):
        started = time.perf_counter()
        embeddings = self.embedder.embed(texts)
        self.spent += (time.perf_counter() - started) * 1000
        return embeddings

    def beyond(self, call, argument):
        """The time that a call takes outside the embedder."""
        self.spent = 0.0
        return timed(call, argument) - self.spent


@contextmanager
def server(folder):
    """A new server process, and a function that posts to it."""
    environment = {**os.environ, "STORYKEN_HOME": str(folder), "STORYKEN_TOKEN": TOKEN}
    with subprocess.Popen([*COMMAND, "serve", "--port", "0"], env=environment, stdout=subprocess.PIPE) as process:
        try:
            link = next(word for line in process.stdout for word in line.decode().split() if "token=" in word)
            connection = http.client.HTTPConnection(urlsplit(link).netloc)

            def post(path, **body):
                headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
                connection.request("POST", path, json.dumps(body).encode(), headers)
                reply = connection.getresponse()
                text = reply.read()
                assert reply.status < 300, text

            yield post, psutil.Process(process.pid)
        finally:
            process.terminate()


def importing(library, model, writer, size, words, figures):
    events = writer.events(size, words)
    sample = [writer.passage(words) for _ in range(min(size, 32_000 // words))]
    own_rate = len(sample) / timed(model.embed, sample)
    started = time.perf_counter()
    imported = library.import_data("\n".join(map(json.dumps, events)).encode(), name="story.jsonl")
    rate = size / (time.perf_counter() - started) / 1000
    figures["import, events a second"] = rate * 1000
    figures["import, % of the embedder's own rate"] = 100 * rate / own_rate
    return library.story(imported.story)


def through_python(story, model, writer, words, figures):
    def line():
        return {"speaker": VIEWER, "text": writer.passage(words), "present": CAST}

    def context(message):
        return story.context(VIEWER, message)

    figures["recall"] = median(lambda query: story.recall(VIEWER, query), writer.question)
    beyond = [model.beyond(context, writer.passage(words)) for _ in range(100)]
    figures["context, beyond embedding"] = statistics.median(beyond)
    after_append = [story.add(line()) and model.beyond(context, writer.passage(words)) for _ in range(50)]
    figures["the same, right after an append"] = statistics.median(after_append)
    figures["who-knows"] = median(story.who_knows, writer.question, 20)
    figures["append"] = median(story.add, line)
    figures["rewind one turn"] = median(story.rewind, lambda: story.add([line(), line(), line()])[0].id, 50)
    figures["revise an old event"] = median(lambda text: story.revise("e10", text), lambda: writer.passage(words), 20)
    figures["fork"] = median(lambda _: story.fork(), times=5)
    story.checkpoints.save("here")
    figures["restore"] = median(lambda _: story.checkpoints.restore("here"), lambda: story.add(line()), 5)


def inference(writer, words, figures):
    """What working out presence and private parts costs, on a message with an action, a whisper and a thought."""

    def message():
        text = f"*She crosses the room.* {writer.passage(words)} *whispers to Oren* Hush. *He is lying, she thinks.*"
        return {"speaker": "Mira", "text": text}

    with tempfile.TemporaryDirectory() as folder, storyken.open(folder, embedder="none") as library:
        story = library.create_story(cast=CAST)
        story.add(writer.events(100, words))
        spent, read = [], inferring._Teller._read

        def metered(teller, event):
            started = time.perf_counter()
            answer = read(teller, event)
            spent.append((time.perf_counter() - started) * 1000)
            return answer

        with mock.patch.object(inferring._Teller, "_read", metered):
            for _ in range(100):
                story.add(message())
    figures["inference on a role-play message"] = statistics.median(spent)


def through_http(folder, story, writer, words, figures):
    path = f"/v1/stories/{story.id}"
    calls = {
        "recall": (lambda text: story.recall(VIEWER, text), "query", writer.question),
        "context": (lambda text: story.context(VIEWER, text), "message", lambda: writer.passage(words)),
    }
    with server(folder) as (post, process):
        for verb, (direct, field, make) in calls.items():

            def remote(text, verb=verb, field=field):
                post(f"{path}/{verb}", character=VIEWER, **{field: text})

            added = []
            for _ in range(20):
                texts = [make() for _ in range(15)]
                over_http, in_process = ([timed(call, text) for text in texts] for call in (remote, direct))
                added += [a - b for a, b in zip(over_http, in_process, strict=True)]
            figures[f"HTTP adds to {verb}"] = statistics.median(added[len(added) // 2 :])
        for name in CAST:
            post(f"{path}/context", character=name, message=writer.question())
        figures["server's memory, MB"] = process.memory_info().rss / 2**20


def cold_starts(folder, story, writer, figures):
    """From starting the process to holding the answer."""

    def python(query):
        code = "import sys, storyken; storyken.open(sys.argv[1]).story(sys.argv[2]).recall(*sys.argv[3:])"
        subprocess.run([sys.executable, "-c", code, folder, story.id, VIEWER, query], check=True)

    def command(query):
        subprocess.run([*COMMAND, "--home", folder, "recall", story.id, VIEWER, query], check=True, capture_output=True)

    def served():
        started = time.perf_counter()
        with server(folder) as (post, _):
            post(f"/v1/stories/{story.id}/recall", character=VIEWER, query=writer.question())
            return (time.perf_counter() - started) * 1000

    figures["cold start to first recall: Python"] = median(python, writer.question, 5)
    figures["cold start to first recall: command"] = median(command, writer.question, 5)
    figures["cold start to first recall: server"] = statistics.median(served() for _ in range(5))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("text", type=Path, help="a long English text, such as a public-domain novel")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument("--words", type=int, default=16, help="in each event and message")
    arguments = parser.parse_args()
    writer, model, table = Writer(arguments.text), Metered(configured_embedder(Settings())), {}
    for size in arguments.sizes:
        figures = table[size] = {}
        with tempfile.TemporaryDirectory() as folder, storyken.open(folder, embedder=model) as library:
            story = importing(library, model, writer, size, arguments.words, figures)
            through_python(story, model, writer, arguments.words, figures)
            inference(writer, arguments.words, figures)
            through_http(folder, story, writer, arguments.words, figures)
            cold_starts(folder, story, writer, figures)
    print("| Events |", " | ".join(f"{size:,}" for size in table), "|")
    for name in figures:
        cells = [f"{row[name]:,.0f}" if row[name] >= 50 else f"{row[name]:.1f}" for row in table.values()]
        print(f"| {name} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
