"""The server, with an OpenAI-compatible model server behind it."""

import json
import logging
import time

import pytest

import storyken
from tests.model_server import ModelServer, Raw, Reply
from tests.server.wire import ask, connect, events, send, until

KEY = "sk-a-key-for-tests-0123456789"


@pytest.fixture
def upstream():
    with ModelServer() as server:
        yield server


@pytest.fixture
def library(tmp_path, embedder, upstream):
    settings = {"model": "any", "model_url": upstream.url, "model_key": KEY, "background": False}
    with storyken.open(tmp_path / "library", embedder=embedder, **settings) as library:
        yield library


def test_the_key_reaches_the_model_and_no_reply_log_or_file(start, story, upstream, library, caplog, capfd):
    caplog.set_level(logging.DEBUG)
    link, seen = start(), []
    with connect(link) as connection:

        def request(method, route, body=None):
            ask(connection, link, method, f"{story}/{route}", body)
            reply = connection.getresponse()
            seen.extend([str(reply.headers), reply.read().decode()])
            return reply.status

        assert request("POST", "reply", {"character": "Oren", "stream": True}) == 200
        assert list(events(seen[-1].encode().splitlines()))[-1][1]["text"] == "Hello there."
        learned = {"memories": [{"quote": "The ferry is late.", "memory": "We waited."}], "summary": "A wait."}
        upstream.handler = lambda _: json.dumps(learned)
        assert request("POST", "learn", {"character": "Mira"}) == request("GET", "memories") == 200
        assert "We waited." in seen[-1]
        for status in (400, 401):
            upstream.handler = lambda _, status=status: Raw(status, {"error": {"message": f"Bad key {KEY}."}})
            assert request("POST", "reply", {"character": "Oren"}) == request("POST", "rebuild") == 503
            assert {request("GET", route) for route in ("work", "calls", "cost", "export")} == {200}
        status, diagnosis = send(connection, link, "POST", "/v1/doctor")
        assert (status, diagnosis["ok"]) == (200, False)
        seen.append(str(diagnosis))
    assert {call.headers["authorization"] for call in upstream.calls} == {f"Bearer {KEY}"}
    assert KEY not in "".join([*seen, caplog.text, *capfd.readouterr()])
    assert not any(KEY.encode() in file.read_bytes() for file in library.settings.folder.iterdir())


def test_a_client_that_leaves_ends_the_request_to_the_model(start, story, timeline, upstream):
    def endless():
        for _ in range(3000):
            yield "and on "
            time.sleep(0.01)

    upstream.handler = lambda _: Reply(endless())
    link = start()
    with connect(link) as reader:
        ask(reader, link, "POST", f"{story}/reply", {"character": "Oren", "stream": True})
        assert next(events(reader.getresponse()))[0] == "piece"
    assert upstream.hung_up.wait(20)
    with connect(link) as connection:
        assert until(lambda: send(connection, link, "GET", f"{story}/calls")[1]["calls"])[0]["error"]
    assert timeline(story) == ["a", "b", "c"]
