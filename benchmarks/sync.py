"""Times a turn through the sync call, over HTTP, with the whole chat sent each time.

    uv run python benchmarks/sync.py TEXT [--sizes 500 5000]

Times are medians in milliseconds, beyond the time spent in the embedder. The client's own JSON work is left out.
"""

import argparse
import json
import queue
import shutil
import statistics
import tempfile
import threading
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from check import Timed
from stories import CAST, Writer

import storyken
from storyken.server import Server

PLAYER, *MEMBERS = CAST[:4]


@contextmanager
def scratch(source):
    with tempfile.TemporaryDirectory() as folder:
        yield shutil.copytree(source, folder, dirs_exist_ok=True) if source else folder


@contextmanager
def serving(source=None, **settings):
    """A library in a temporary folder, perhaps a copy of another, and the link of a server on a thread."""
    with scratch(source) as folder, storyken.open(folder, **settings) as library:
        server, links = Server(library, port=0), queue.Queue()
        thread = threading.Thread(target=server.run, args=[links.put])
        thread.start()
        try:
            yield library, urlsplit(links.get())
        finally:
            server.stop()
            thread.join()


def post(address, path, body, token=""):
    """Milliseconds, and the answer."""
    connection, started = HTTPConnection(address), time.perf_counter()
    connection.request("POST", path, body, {"Authorization": f"Bearer {token.removeprefix('token=')}"})
    answer = connection.getresponse()
    content = answer.read()
    assert answer.status == 200, content
    return 1000 * (time.perf_counter() - started), content


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[500, 5000])
    parser.add_argument("--words", type=int, default=200)
    arguments, embedder = parser.parse_args(), Timed()
    for size in arguments.sizes:
        with serving(embedder=embedder) as (_, link):
            play(link, embedder, Writer(arguments.text), size, arguments.words)


def play(link, embedder, writer, size, words):
    messages = []

    def say():
        # Every fifth stretch of 20 messages is out of the last member's hearing.
        present = [PLAYER, *MEMBERS][: 3 if len(messages) // 20 % 5 == 4 else 4]
        messages.append({"speaker": present[len(messages) % 3], "text": writer.passage(words), "present": present})

    def sync(speaker=MEMBERS[-1]):
        fields = {"messages": messages, "character": speaker, "cast": MEMBERS, "player": PLAYER, "window": 8000}
        body, embedder.seconds = json.dumps(fields, ensure_ascii=False).encode(), 0
        taken, answer = post(link.netloc, "/v1/chats/chat/sync", body, link.query)
        return taken - 1000 * embedder.seconds, json.loads(answer)

    def reword(position):
        messages[position] = {**messages[position], "text": writer.passage(words)}

    for _ in range(size):
        say()
    started = time.perf_counter()
    while not (answer := sync()[1])["ready"]:
        pass
    print(f"{size} messages: first briefing after {time.perf_counter() - started:.1f} s")
    while answer["progress"]["unindexed"]:
        time.sleep(2)
        answer = sync()[1]
    print(f"  embedded after {time.perf_counter() - started:.0f} s")
    turns = {
        "a turn of two new messages": lambda: (say(), say()),
        "the same again": lambda: None,
        "a swipe": lambda: reword(-1),
        "an edit of an old message": lambda: reword(size // 2),
    }
    for label, change in turns.items():
        times = []
        for turn in range(30):
            change()
            times.append(sync(MEMBERS[turn % len(MEMBERS)])[0])
        print(f"  {label}: {statistics.median(times):.1f}")


if __name__ == "__main__":
    main()
