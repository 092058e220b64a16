import signal
import subprocess
import sys
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest

from storyken.server import workers
from tests.scripted import Pause
from tests.server.wire import answer, ask, connect, send, until

SLOW = {"learn": {"character": "Mira"}, "reply": {"character": "Oren"}, "context": {"character": "Oren"}}
SILENT_MODEL = """
import sys, time, storyken
from storyken.server import serve
from tests.scripted import ScriptedModel

def silence(prompt):
    sys.stdout.write("asked\\n")
    time.sleep(600)

model = ScriptedModel(learn=silence, reply=silence)
with storyken.open(embedder="none", model=model, background=False) as library:
    library.create_story(id="s", cast=["Mira", "Oren"]).add({"speaker": "Mira", "text": "The ferry is late."})
    serve(library, port=0, announce=print)
"""


@pytest.fixture
def library(minded):
    return minded


@pytest.mark.parametrize("route", SLOW)
def test_requests_that_wait_for_the_model_hold_up_no_ordinary_one(start, call, story, model, monkeypatch, route):
    call("PATCH", story, mode="perspectives")
    call("POST", f"{story}/events", events=[{"text": "A bell rings.", "present": ["Mira", "Oren"]}])
    model.answers["perceive"] = pause = Pause(model.answers["perceive"])
    monkeypatch.setattr(workers, "THREADS", 1)
    link = start()
    with ExitStack() as stack:
        quick, *slow = (stack.enter_context(connect(link)) for _ in range(4))
        stack.callback(pause.release.set)
        for connection in slow:
            ask(connection, link, "POST", f"{story}/{route}", SLOW[route])
        assert pause.reached.wait(30)
        assert send(quick, link, "GET", f"{story}/work")[1]["pending"] > 0
        pause.release.set()
        assert [answer(connection)[0] for connection in slow] == [200] * 3


def test_a_silent_model_does_not_keep_the_process_from_stopping():
    command, root = [sys.executable, "-uc", SILENT_MODEL], Path(__file__).parents[2]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            link = server.stdout.readline().strip()
            with connect(link) as learner, connect(link) as replier:
                for connection, route in ((learner, "learn"), (replier, "reply")):
                    ask(connection, link, "POST", f"/v1/stories/s/{route}", SLOW[route])
                    assert server.stdout.readline() == "asked\n"
                server.send_signal(signal.SIGINT)
                for status, failure in map(answer, (learner, replier)):
                    assert (status, failure["error"]["type"]) == (503, "unavailable")
            assert (server.wait(30), server.stderr.read()) == (0, "")
        finally:
            server.kill()


def test_a_pool_works_again_after_its_threads_have_retired(monkeypatch):
    monkeypatch.setattr(workers, "_IDLE_SECONDS", 0.01)
    monkeypatch.setattr(workers, "THREADS", 1)
    pool = workers.Workers("plain")
    first = pool.submit(threading.current_thread).result(30)
    until(lambda: not first.is_alive())
    assert pool.submit(lambda: 1).result(30) == 1
