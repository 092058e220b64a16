import http.client
import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")


@posix
@pytest.mark.usefixtures("ledger")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_serve_prints_its_link_answers_and_stops_cleanly(start, stop, monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    server = start("serve", "--port", "0", "--allow-host", "stories.test", "--allow-origin", "http://game.test")
    link = urlsplit(server.stdout.readline().decode().strip())
    token = parse_qs(link.query)["token"][0]
    headers = {"Authorization": f"Bearer {token}", "Host": "stories.test", "Origin": "http://game.test"}
    connection = http.client.HTTPConnection(link.hostname, link.port, timeout=30)
    connection.request("GET", "/v1/stories", headers=headers)
    assert json.load(connection.getresponse())["stories"][0]["title"] == "Ledger"
    connection.close()
    server.send_signal(stop)
    assert (*server.communicate(timeout=30), server.returncode) == (b"", b"", 0)


def test_help_does_not_import_the_engine():
    check = (
        "import sys; from storyken.cli import main; main(['--help']);"
        "sys.exit(sorted({'storyken.library', 'numpy', 'pydantic', 'sqlalchemy'} & sys.modules.keys()) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", check], capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (0, b"")


@posix
@pytest.mark.usefixtures("ledger")
def test_a_closed_pipe_is_quiet(start):
    reader, writer = os.pipe()
    os.close(reader)
    process = start("events", "s", stdout=writer)
    os.close(writer)
    assert (process.communicate(timeout=60)[1], process.returncode) == (b"", 141)


@posix
def test_output_that_cannot_be_written_is_an_error(start):
    Path("read-only").touch()
    with Path("read-only").open("rb") as file:
        process = start("--version", stdout=file)
    errors = process.communicate(timeout=60)[1]
    assert (errors.startswith(b"error: Cannot write"), errors.count(b"\n"), process.returncode) == (True, 1, 1)


@pytest.mark.usefixtures("ledger")
def test_a_pipe_gets_utf8_in_an_ascii_locale(start, say):
    say("add", "s", "Дождь, 雨.")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    out, errors = start("context", "s", "Mira", env=ascii_only).communicate(timeout=60)
    assert ("Дождь, 雨." in out.decode(), errors) == (True, b"")
