"""An acknowledged write survives `kill -9`, and a batch is never half written."""

import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import storyken
from tests.promises import writer
from tests.promises.machine import LONG


def killed_while_writing(folder, story, delay):
    """How many batches had been acknowledged by the time the writer died."""
    with subprocess.Popen([sys.executable, writer.__file__, folder, story], stdout=subprocess.PIPE) as process:
        try:
            printed = [process.stdout.readline() for _ in range(3)]
            time.sleep(delay)  # only to vary where in a write the kill lands
        finally:
            process.kill()
        return int([*printed, *process.stdout][-1]) + 1


def test_a_killed_writer_loses_no_acknowledged_batch_and_leaves_no_half(tmp_path):
    with storyken.open(tmp_path, embedder="none") as library:
        story = library.create_story(cast=["Mira"]).id

    for attempt in range(20 if LONG else 3):
        acknowledged = killed_while_writing(tmp_path, story, delay=attempt * 0.0013)

        with storyken.open(tmp_path, embedder="none") as library:
            events = [{"id": event.id, "text": event.text} for event in library.story(story).events()]
            whole = len(events) // writer.BATCH
            assert whole in (acknowledged, acknowledged + 1)
            assert events == [event for number in range(whole) for event in writer.batch(number)]
            assert events[-1]["text"] in library.story(story).context("Mira").text

    with closing(sqlite3.connect(library.settings.database)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
