import socket
import traceback
from itertools import islice

import pytest

from storyken.errors import ModelError
from storyken.models.providers import connect
from tests.model_server import ModelServer, Raw, Reply, event
from tests.models.wires import (
    ANTHROPIC,
    GEMINI,
    KEY,
    LOCAL,
    SCHEMA,
    SERVERS,
    failure,
    model_at,
    prompt,
    streamed,
    whole,
)

both_ways = pytest.mark.parametrize("ask", [whole, streamed])
every_provider = pytest.mark.parametrize("name", SERVERS)


@every_provider
@pytest.mark.parametrize(
    ("reply", "words", "passing"),
    [
        (failure(401, "Who are you?"), "did not accept the key.*STORYKEN_MODEL_KEY", False),
        (failure(402, "Pay up"), "out of credit", False),
        (failure(404, "No such model"), "has no model.*STORYKEN_MODEL", False),
        (failure(429, "Slow down"), "rate of requests", True),
        (failure(500, "Out of memory"), "failing or busy.*Out of memory", True),
        (Raw(502, "<html>Bad gateway</html>"), r"failing or busy \(status 502\)", True),
        (failure(400, "This model's maximum context length is 4096 tokens"), "too long.*_MODEL_CONTEXT", False),
        (failure(400, "prompt is too long: 9 tokens > 8 maximum"), "too long", False),
        (Raw(200, "<html>Welcome</html>"), "STORYKEN_MODEL_URL", False),
        (Reply("", finish="content_filter"), "refused to answer", False),
        (Reply(" \n"), "empty answer", False),
        (Reply("", reasoning="Let me see", finish="length"), "50 tokens on thinking", False),
        (Reply("<think>Let me see", finish="length"), "50 tokens on thinking", False),
    ],
)
@both_ways
def test_a_failure_names_its_cause_after_one_request(name, ask, reply, words, passing):
    with SERVERS[name](lambda _: reply) as server, pytest.raises(ModelError, match=words) as caught:
        ask(model_at(server, name), prompt(schema=SCHEMA, temperature=0))
    assert caught.value.passing == passing
    assert len(server.requests) == 1


@every_provider
@both_ways
def test_a_server_that_is_down_may_come_back(name, ask):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(ModelError, match="refused the connection: start it") as caught:
            ask(connect(name, f"http://127.0.0.1:{deaf.getsockname()[1]}", KEY, 20), prompt())
    assert caught.value.passing


@every_provider
@both_ways
def test_half_an_answer_is_not_taken_for_a_whole_one(name, ask):
    def crash(_):
        yield "Once upon"
        raise ConnectionAbortedError

    with SERVERS[name](crash) as server, pytest.raises(ModelError, match="broke off") as caught:
        ask(model_at(server, name), prompt())
    assert caught.value.passing
    assert len(server.requests) == 1


@both_ways
def test_an_error_sent_with_status_200_is_an_error(ask):
    error = {"error": {"code": 502, "message": "Provider went away"}}
    reply = Raw(200, error) if ask is whole else Raw(200, event(error), {"content-type": "text/event-stream"})
    with ModelServer(lambda _: reply) as server, pytest.raises(ModelError, match="Provider went away") as caught:
        ask(model_at(server), prompt())
    assert caught.value.passing


@every_provider
@both_ways
def test_an_error_repeats_neither_secrets_nor_the_story(name, ask):
    story = "Mira poisoned the duke at midnight."
    with SERVERS[name](lambda _: failure(400, f"Bad {KEY}, hunter2 or swordfish in: {story}" * 50)) as server:
        model = connect(name, server.url.replace("//", "//me:hunter2@") + "?token=swordfish", KEY, 20)
        with pytest.raises(ModelError, match="rejected the request") as caught:
            ask(model, prompt(story))
    told = "".join(traceback.format_exception(caught.value.with_traceback(None)))
    assert not any(secret in told for secret in (KEY, "hunter2", "swordfish", "poisoned"))
    assert len(told) < 400


@every_provider
def test_an_error_in_the_middle_of_a_stream_may_pass(name):
    class Overloaded(SERVERS[name]):
        def events(self, request, reply):
            yield from islice(super().events(request, reply), 3)
            error = {"code": 503, "type": "overloaded_error", "message": "Overloaded"}
            yield event({"error": error, "type": "error"}, "error" if name == ANTHROPIC else None)

    with Overloaded(lambda _: "Once upon a time") as server, pytest.raises(ModelError, match="Overloaded") as caught:
        streamed(model_at(server, name), prompt(schema=SCHEMA))
    assert caught.value.passing
    assert len(server.requests) == 1


@pytest.mark.parametrize("name", [ANTHROPIC, GEMINI])
def test_a_stream_that_ends_without_a_reason_is_not_a_whole_answer(name):
    class Abrupt(SERVERS[name]):
        def events(self, request, reply):
            return islice(super().events(request, reply), 3)

    with Abrupt(lambda _: "Once upon a time") as server, pytest.raises(ModelError) as caught:
        streamed(model_at(server, name), prompt())
    assert caught.value.passing


@both_ways
def test_a_url_without_its_v1_gets_a_hint(ask):
    with ModelServer() as server, pytest.raises(ModelError, match="ends in /v1"):
        ask(connect(LOCAL, server.url.removesuffix("/v1"), None, 20), prompt())
