import threading

import pytest

import storyken
from storyken.server.relay import Relay
from tests.scripted import Pause
from tests.server.wire import answer, ask, connect, events, send, until


@pytest.fixture
def library(minded):
    return minded


@pytest.fixture
def streamed(client, story):
    def streamed(**body):
        reply = client.post(f"{story}/reply", json={"character": "Oren", "stream": True, **body})
        assert reply.headers["content-type"] == "text/event-stream"
        return list(events(reply.content.splitlines()))

    return streamed


@pytest.fixture
def halfway(model, monkeypatch):
    """The model writes one piece and waits. `closed` is set when its request ends."""
    pause = Pause(" more")
    pause.closed = threading.Event()

    def stream(prompt):
        try:
            yield "Well,"
            yield pause(prompt)
            yield storyken.Answer("Well, more")
        finally:
            pause.closed.set()

    monkeypatch.setattr(model, "stream", stream)
    yield pause
    pause.release.set()


@pytest.fixture
def noticed(monkeypatch):
    """Set once the server has given up on a reply."""
    noticed, cancel = threading.Event(), Relay._cancel
    monkeypatch.setattr(Relay, "_cancel", lambda relay: (cancel(relay), noticed.set()))
    return noticed


def test_a_reply_is_stored_after_its_message_and_can_be_written_again(call, story, timeline, model):
    reply = call("POST", f"{story}/reply", character="Oren", speaker="Mira", message="Well?", message_id="m")
    assert (reply["text"], reply["message"]["id"]) == ("As you say.", "m")
    model.answers["reply"] = "No."
    assert call("POST", f"{story}/reply", character="Oren", replacing=reply["event"]["id"])["event"]["text"] == "No."
    assert timeline(story) == ["a", "b", "c", "m", reply["event"]["id"]]


def test_a_stream_gives_pieces_and_then_the_stored_reply(streamed, story, timeline, model):
    model.answers["reply"] = text = "Été.\n\ndata: not an event\n\nThe end."
    *pieces, (name, reply) = streamed()
    assert len(pieces) > 1
    assert ({name for name, _ in pieces}, name) == ({"piece"}, "reply")
    assert "".join(piece["text"] for _, piece in pieces) == reply["text"] == text
    assert timeline(story)[-1] == reply["event"]["id"]


@pytest.mark.parametrize("stream", [True, False])
def test_an_error_before_the_first_piece_has_its_own_status(client, story, model, stream):
    def failure(character):
        reply = client.post(f"{story}/reply", json={"character": character, "stream": stream})
        return reply.status_code, reply.json()["error"]["type"]

    model.answers["reply"] = storyken.ModelError("The server is down.")
    assert failure("Zed") == (404, "not_found")
    assert failure("reader") == (422, "invalid_input")
    assert failure("Oren") == (503, "model_unavailable")


def test_a_later_error_is_the_last_event(streamed, story, timeline, halfway):
    def fail(_):
        raise storyken.ModelError("It broke off.")

    halfway.answer = fail
    halfway.release.set()
    failure = {"error": {"type": "model_unavailable", "message": "It broke off."}}
    assert streamed() == [("piece", {"text": "Well,"}), ("error", failure)]
    assert timeline(story) == ["a", "b", "c"]


def test_a_bug_in_mid_stream_is_logged_and_shows_nothing_of_itself(streamed, monkeypatch, caplog):
    monkeypatch.setattr(storyken.Replying, "finish", lambda _: {}["a secret"])
    name, failure = streamed()[-1]
    assert (name, failure["error"]["type"]) == ("error", "internal")
    assert "secret" not in failure["error"]["message"]
    assert "KeyError" in caplog.text


def test_a_piece_arrives_while_the_model_is_writing_and_a_cancel_ends_the_stream(start, story, timeline, halfway):
    link = start()
    with connect(link) as reader, connect(link) as other:
        ask(reader, link, "POST", f"{story}/reply", {"character": "Oren", "stream": True})
        stream = events(reader.getresponse())
        assert next(stream) == ("piece", {"text": "Well,"})
        assert send(other, link, "POST", f"{story}/reply/cancel") == (200, {"cancelled": 1})
        halfway.release.set()
        name, failure = list(stream)[-1]
        assert (name, failure["error"]["type"]) == ("error", "conflict")
        assert send(reader, link, "POST", f"{story}/reply/cancel") == (200, {"cancelled": 0})
    assert timeline(story) == ["a", "b", "c"]


def test_a_cancelled_plain_reply_is_a_conflict(start, call, story, halfway):
    link = start()
    with connect(link) as reader:
        ask(reader, link, "POST", f"{story}/reply", {"character": "Oren"})
        assert halfway.reached.wait(30)
        call("POST", f"{story}/reply/cancel")
        halfway.release.set()
        assert answer(reader)[0] == 409


@pytest.mark.parametrize("stream", [True, False])
def test_a_client_that_leaves_cancels_its_reply(start, call, story, timeline, halfway, noticed, stream, caplog):
    link = start()
    with connect(link) as reader:
        ask(reader, link, "POST", f"{story}/reply", {"character": "Oren", "stream": stream})
        assert halfway.reached.wait(30)
    assert noticed.wait(30)
    halfway.release.set()
    assert halfway.closed.wait(30)
    assert "stopped" in until(lambda: call("GET", f"{story}/calls")["calls"])[0]["error"]
    assert timeline(story) == ["a", "b", "c"]
    assert not caplog.records


def test_a_client_that_leaves_while_views_are_written_costs_no_reply(start, call, story, model, noticed, monkeypatch):
    closed = threading.Event()
    monkeypatch.setattr(storyken.Replying, "__exit__", lambda *_: closed.set())
    call("PATCH", story, mode="perspectives")
    model.answers["perceive"] = pause = Pause(model.answers["perceive"])
    link = start()
    with connect(link) as reader:
        ask(reader, link, "POST", f"{story}/reply", {"character": "Oren", "speaker": "Mira", "message": "Well?"})
        assert pause.reached.wait(30)
    assert noticed.wait(30)
    pause.release.set()
    assert closed.wait(30)
    assert not model.asked("reply")
