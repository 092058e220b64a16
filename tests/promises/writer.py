"""A program that writes batches until it is killed, and prints the number of each once it is acknowledged."""

import itertools
import sys

import storyken

BATCH = 25


def batch(number):
    return [{"id": f"{number}.{line}", "text": f"Line {line} of batch {number}. " * 20} for line in range(BATCH)]


if __name__ == "__main__":
    story = storyken.open(sys.argv[1], embedder="none").story(sys.argv[2])
    for number in itertools.count(story.info().events // BATCH):
        story.add(batch(number))
        print(number, flush=True)
