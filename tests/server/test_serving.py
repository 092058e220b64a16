import logging
import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest

import storyken
from storyken import limits
from storyken.server import serve
from storyken.server.serving import _listen
from tests.server.wire import connect, send


def test_the_announced_link_opens_and_its_token_reaches_no_log(start, caplog, capfd):
    caplog.set_level(logging.DEBUG)
    link = start()
    token = re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=([\w-]+)", link)[1]
    with connect(link) as connection:
        connection.request("GET", f"/?token={token}")
        reply = connection.getresponse()
        assert (reply.status, reply.read()) == (303, b"")
        connection.request("GET", "/docs", headers={"Cookie": reply.getheader("set-cookie").partition(";")[0]})
        assert b"/v1/stories" in connection.getresponse().read()
    assert token not in caplog.text + "".join(capfd.readouterr())


def test_an_acknowledged_write_is_seen_by_the_next_read_on_another_server(start, library, embedder):
    library.create_story(id="s", cast=["Mira"])
    with storyken.open(library.settings.folder, embedder=embedder) as other:
        links = start(), start(other)

        def write_then_read(worker):
            with connect(links[worker % 2]) as writer, connect(links[1 - worker % 2]) as reader:
                for n in range(5):
                    word = f"crate{worker}x{n}"
                    event = {"id": word, "speaker": "Mira", "text": f"Look in {word}."}
                    assert send(writer, links[0], "POST", "/v1/stories/s/events", {"events": [event]})[0] == 200
                    asked = {"character": "Mira", "query": word, "limit": 50}
                    _, reply = send(reader, links[0], "POST", "/v1/stories/s/recall", asked)
                    assert [word] in [hit["events"] for hit in reply["hits"]]

        with ThreadPoolExecutor(4) as threads:
            list(threads.map(write_then_read, range(4)))


def test_a_chunked_body_is_held_to_the_limit(start, monkeypatch):
    monkeypatch.setattr(limits, "REQUEST_BYTES", 10_000)
    link = start()
    with connect(link) as connection:
        status, reply = send(connection, link, "POST", "/v1/stories", iter([b" " * 4000] * 50 + [b"{}"]))
        assert (status, reply["error"]["type"]) == (413, "too_large")
        assert send(connection, link, "POST", "/v1/stories", iter([b" " * 4000, b"{}"]))[0] == 200


def test_neither_a_slow_model_nor_a_slow_request_holds_up_the_others(start, monkeypatch):
    waiting, release = threading.Semaphore(0), threading.Event()

    def stall(_):
        waiting.release()
        release.wait(120)
        return []

    monkeypatch.setattr(storyken.Library, "prepare", stall)
    monkeypatch.setattr(storyken.Library, "worlds", stall)
    link = start()
    with connect(link) as slow, connect(link) as quick, ThreadPoolExecutor(1) as thread:
        try:
            stalled = thread.submit(send, slow, link, "GET", "/v1/worlds")
            assert all(waiting.acquire(timeout=60) for _ in range(2))
            assert send(quick, link, "GET", "/v1/stories") == (200, {"stories": []})
        finally:
            release.set()
        assert stalled.result() == (200, {"worlds": []})


def test_replies_are_sent_without_delay():
    with _listen("127.0.0.1", 0) as listener, socket.create_connection(listener.getsockname()):
        accepted, _ = listener.accept()
        with accepted:
            assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_a_port_in_use_is_a_clear_error(start, library):
    port = urlsplit(start()).port
    with pytest.raises(storyken.StorykenError, match=f"Port {port} is in use"):
        serve(library, port=port, announce=pytest.fail)
