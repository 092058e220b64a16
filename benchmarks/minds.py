"""Times a turn in a story whose characters have learned all of it, beside the same story with no minds.

    uv run python benchmarks/minds.py TEXT [--sizes 1000 10000]

The chat model is a script that answers at once, so this measures the engine alone. Times are medians in milliseconds.
"""

import argparse
import json
import re
import statistics
import tempfile
import time
from pathlib import Path

from stories import CAST, VIEWER, Writer

import storyken


class Script:
    """Five memories and a fact from each stretch."""

    name = "script"

    def complete(self, prompt):
        pages = re.findall(r"<pages>\n(.*?)\n</pages>", prompt.messages[-1]["content"], re.DOTALL)[-1]
        lines = [line.partition(": ")[2] for line in pages.splitlines() if ": " in line]
        answer = {
            "summary": " ".join(lines[:8])[:900],
            "memories": [{"quote": line, "memory": f"I heard: {line}", "about": CAST[:1]} for line in lines[1:6]],
            "facts": [{"quote": lines[0], "subject": lines[0][:12], "fact": lines[0]}],
        }
        return storyken.Answer(json.dumps(answer))


def median(action, arguments):
    times = []
    for argument in arguments:
        started = time.perf_counter()
        action(argument)
        times.append(1000 * (time.perf_counter() - started))
    return round(statistics.median(times), 1)


def measure(story, writer):
    story.context(VIEWER, "Warm up.")
    events = ({**event, "id": None, "present": CAST} for event in writer.events(60))

    def turn(message):
        story.add(next(events))
        story.context(VIEWER, message)

    return {
        "recall": median(lambda query: story.recall(VIEWER, query), [writer.question() for _ in range(100)]),
        "context": median(lambda message: story.context(VIEWER, message), [writer.passage(16) for _ in range(100)]),
        "append and context": median(turn, [writer.passage(16) for _ in range(60)]),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000])
    arguments = parser.parse_args()
    for size in arguments.sizes:
        writer = Writer(arguments.text)
        with tempfile.TemporaryDirectory() as folder:
            with storyken.open(folder, model=Script(), background=False) as library:
                story = library.create_story(cast=CAST)
                story.add(writer.events(size))
                print(size, "events, no minds:", measure(story, writer))
                story.characters.update(VIEWER, traits={"attachment_anxiety": 2})
                started = time.perf_counter()
                story.work.wait()
                calls, seconds = story.work.cost().total.calls, time.perf_counter() - started
                print(f"  learning: {calls} requests, {1000 * seconds / calls:.1f} ms of the engine's time for each")
                print(f"  with {len(story.memories.list(VIEWER))} memories:", measure(story, writer))
            with storyken.open(folder) as library:
                library.prepare()
                print("  first context after opening:", median(library.story(story.id).context, [VIEWER]))


if __name__ == "__main__":
    main()
