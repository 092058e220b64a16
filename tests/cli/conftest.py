import io
import json
import subprocess
import sys
from typing import NamedTuple

import pytest

from storyken.cli import main
from tests.cli.served import Served
from tests.model_server import ModelServer


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def _plain_surroundings(monkeypatch, tmp_path):
    monkeypatch.setenv("STORYKEN_EMBEDDER", "none")
    monkeypatch.setenv("COLUMNS", "80")
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE", "PYTHONUNBUFFERED"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def broken_embedder(monkeypatch, tmp_path):
    (tmp_path / "no-model").mkdir()
    monkeypatch.setenv("STORYKEN_EMBEDDER", str(tmp_path / "no-model"))


@pytest.fixture
def served(monkeypatch):
    """A chat model behind a real address."""
    model = Served()
    with ModelServer(model.handle) as model.server:
        monkeypatch.setenv("STORYKEN_MODEL", "any")
        monkeypatch.setenv("STORYKEN_MODEL_URL", model.server.url)
        yield model


@pytest.fixture
def run(capsys, monkeypatch):
    """Run a command in this process. `terminals` names the streams that pass for one."""

    def run(*words, stdin=b"", terminals=()):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
            for name in terminals:
                patch.setattr(getattr(sys, name), "isatty", lambda: True)
            return Outcome(main([str(word) for word in words]), *capsys.readouterr())

    return run


@pytest.fixture
def say(run):
    """What a command that must succeed prints."""

    def say(*words, **options):
        outcome = run(*words, **options)
        assert outcome.status == 0, outcome.err
        return outcome.out

    return say


@pytest.fixture
def data(say):
    return lambda *words, **options: json.loads(say(*words, "--json", **options))


@pytest.fixture
def ledger(say):
    """A story with the id "s", in which Oren misses the event "secret"."""
    say("new", "Ledger", "--id", "s", "--cast", "Mira,Oren")
    say("add", "s", "Rain on the counting house.", "--present", "Mira,Oren", "--id", "rain")
    say("add", "s", "The ledger is under the chapel.", "--speaker", "Mira", "--present", "Mira", "--id", "secret")
    say("add", "s", "Any news?", "--speaker", "Oren", "--present", "Mira", "--present", "Oren", "--id", "news")


@pytest.fixture
def ids(data):
    return lambda story="s": [event["id"] for event in data("events", story)["events"]]


@pytest.fixture
def start():
    """Start a command as a real process."""
    started = []

    def start(*words, **options):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        started.append(subprocess.Popen([sys.executable, "-m", "storyken", *words], **pipes | options))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()
