"""Threads that share a library, and processes that share a folder."""

import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import storyken
from tests.viewpoints import heard, ids, line

OPENER = """
import sys, alembic.command, storyken
opening = storyken.open
print("ready", flush=True)
for folder in sys.stdin:
    with opening(folder.strip(), embedder="none") as library:
        library.create_story()
    print("done", flush=True)
"""


def at_once(work, count):
    """What each of `count` threads returns, once all have been let go together."""
    start = threading.Barrier(count)

    def run(number):
        start.wait()
        return work(number)

    with ThreadPoolExecutor(count) as threads:
        return list(threads.map(run, range(count)))


def test_threads_on_two_libraries_lose_no_write_and_read_their_own(library, embedder):
    names = ["Mira", "Oren", "Sela", "Bram"]
    story = library.create_story(cast=names)

    def talk(number):
        mine, name, said = handles[number % 2], names[number], []
        for turn in range(10):
            batch = [line(name, [], text=f"{name} says {turn}.", id=f"{name}.{turn}.{half}") for half in "ab"]
            said += [event.id for event in mine.add(batch)]
            assert [event for event in heard(mine, name) if event != "gap"] == said
            assert {hit.speaker for hit in mine.recall(name, "says")} == {name}

    with storyken.open(library.settings.folder, embedder=embedder) as other:
        handles = story, other.story(story.id)
        at_once(talk, len(names))
    order = ids(story)
    assert len(order) == 80
    assert [event[:-1] for event in order[::2]] == [event[:-1] for event in order[1::2]]


def test_the_same_event_sent_by_many_threads_is_added_once(library):
    story = library.create_story()
    at_once(lambda _: story.add(line("Mira", id="once")), 6)
    assert ids(story) == ["once"]


def test_threads_can_erase_while_others_write_and_read(library):
    story = library.create_story(cast=["Mira"])

    def churn(number):
        for turn in range(6):
            story.add([line("Mira", text=f"Word {number} {turn}.", id=f"{number}.{turn}")])
            assert story.recall("Mira", "word")
            if turn:
                story.purge(f"{number}.{turn}")
            story.fork().delete()

    at_once(churn, 4)
    assert sorted(ids(story)) == ["0.0", "1.0", "2.0", "3.0"]


def test_threads_can_each_make_a_library_at_once(tmp_path):
    def make(number):
        with storyken.open(tmp_path / str(number), embedder="none") as library:
            return library.create_story(str(number)).info().title

    assert at_once(make, 4) == ["0", "1", "2", "3"]


def test_opening_a_new_file_waits_for_whoever_has_it_locked(tmp_path):
    with closing(sqlite3.connect(tmp_path / "storyken.db", check_same_thread=False)) as first:
        first.execute("BEGIN IMMEDIATE")
        release = threading.Timer(0.2, first.rollback)
        release.start()
        try:
            with storyken.open(tmp_path) as library:
                assert library.stories() == []
        finally:
            release.join()


def test_two_processes_can_open_a_new_folder_at_once(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with ExitStack() as stack:
        processes = [stack.enter_context(subprocess.Popen([sys.executable, "-c", OPENER], **pipes)) for _ in range(2)]
        assert [process.stdout.readline() for process in processes] == ["ready\n"] * 2
        for attempt in range(4):
            for process in processes:
                print(tmp_path / str(attempt), file=process.stdin, flush=True)
            assert [process.stdout.readline() for process in processes] == ["done\n"] * 2
            with storyken.open(tmp_path / str(attempt)) as library:
                assert len(library.stories()) == 2
