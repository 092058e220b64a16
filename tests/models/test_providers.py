"""What holds for every wire format, whole or streamed."""

import asyncio
import gc
import json
import logging
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from storyken.errors import ModelError
from storyken.models.chat import Prompt
from storyken.models.providers import connect
from tests.model_server import ModelServer, Raw, Reply
from tests.models.wires import ANTHROPIC, GEMINI, KEY, LOCAL, SERVERS, model_at, prompt, streamed, whole

every_provider = pytest.mark.parametrize("name", SERVERS)
both_ways = pytest.mark.parametrize("ask", [whole, streamed])


def drip(count, pause):
    for _ in range(count):
        yield "la "
        time.sleep(pause)


@every_provider
@both_ways
def test_one_call_is_one_request_with_the_whole_prompt(name, ask):
    turns = [("system", "Be Mira."), ("user", "Who?"), ("assistant", "Mira."), ("user", "Sure?")]
    asked = Prompt("test", [{"role": role, "content": text} for role, text in turns], 77, None, 0.25, ["Tom:"])
    with SERVERS[name](lambda _: Reply("Quite sure.", reasoning="Am I?")) as server:
        model = model_at(server, name)
        assert not server.requests
        answer = ask(model, asked)
    [request] = map(json.dumps, server.requests)
    assert all(part in request for part in [*(text for _, text in turns), "77", "Tom:"])
    assert ("0.25" in request) == (name != ANTHROPIC)
    assert "tool" not in request
    assert (model.name, answer.text, answer.cut_short) == (name, "Quite sure.", False)
    assert answer.input_tokens
    assert answer.output_tokens
    assert answer.cost is None if name == LOCAL else 0 < answer.cost < 0.01


@every_provider
def test_calls_share_a_connection(name):
    with SERVERS[name]() as server:
        model = model_at(server, name)
        for ask in (whole, streamed, whole):
            ask(model, prompt())
    assert len({call.client_port for call in server.calls}) == 1


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        *((LOCAL, ending) for ending in ("/", "/chat/completions", "/chat/completions/")),
        *((ANTHROPIC, ending) for ending in ("/", "/v1", "/v1/messages")),
        *((GEMINI, ending) for ending in ("/", "/v1beta", "/v1beta/models/gemini-3.1-flash-lite:generateContent")),
    ],
)
def test_a_url_works_however_it_was_pasted(name, ending):
    with SERVERS[name]() as server:
        assert connect(name, f" {server.url}{ending}\n", None, 20).complete(prompt()).text


@pytest.mark.parametrize(
    ("name", "url", "key", "cure"),
    [
        (LOCAL, None, KEY, "STORYKEN_MODEL_URL"),
        (ANTHROPIC, None, None, "STORYKEN_MODEL_KEY"),
        ("openai:", None, KEY, "no name"),
        (LOCAL, "localhost:8080", None, "malformed"),
        (LOCAL, f"http://me:{KEY}@localhost:port", None, "malformed"),
        (LOCAL, "http://localhost", f"{KEY}\nmore", "STORYKEN_MODEL_KEY"),
    ],
)
def test_a_wrong_set_up_says_what_to_set(name, url, key, cure):
    with pytest.raises(ModelError, match=cure) as caught:
        connect(name, url, key, 20)
    assert KEY not in str(caught.value)


@every_provider
@pytest.mark.parametrize("key", [KEY, None])
def test_the_providers_own_variables_are_ignored(name, key, monkeypatch):
    with SERVERS[name]() as server, SERVERS[name]() as other:
        for variable in ("OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL", "HTTP_PROXY"):
            monkeypatch.setenv(variable, other.url)
        for variable in (
            *(f"{seller}_API_KEY" for seller in ("OPENAI", "ANTHROPIC", "GOOGLE", "GEMINI")),
            *("OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "ANTHROPIC_AUTH_TOKEN", "GOOGLE_GENAI_API_VERSION"),
        ):
            monkeypatch.setenv(variable, "ambient")
        for variable in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
            monkeypatch.setenv(variable, "X-Extra: ambient")
        monkeypatch.setenv("GOOGLE_GENAI_USE_VERTEXAI", "true")
        connect(name, server.url, key, 20).complete(prompt())
    [call] = server.calls
    assert not other.calls
    assert "ambient" not in repr(call)
    header, value = {ANTHROPIC: ("x-api-key", KEY), GEMINI: ("x-goog-api-key", KEY)}.get(
        name, ("authorization", f"Bearer {KEY}")
    )
    assert call.headers.get(header) == (value if key else None)


@every_provider
@both_ways
def test_a_redirect_is_not_followed(name, ask):
    with (
        SERVERS[name]() as other,
        SERVERS[name](lambda _: Raw(307, headers={"location": other.url})) as server,
        pytest.raises(ModelError, match="redirects"),
    ):
        ask(model_at(server, name), prompt())
    assert not other.calls


@every_provider
def test_secrets_in_a_url_are_sent_but_never_logged(name, caplog):
    caplog.set_level(logging.DEBUG)
    with SERVERS[name]() as server:
        model = connect(name, server.url.replace("//", "//me:hunter2@") + "?token=swordfish", None, 20)
        streamed(model, prompt())
    [call] = server.calls
    assert call.path.endswith("token=swordfish")
    assert call.headers["authorization"] == "Basic bWU6aHVudGVyMg=="
    assert not any(secret in caplog.text + model.name for secret in ("hunter2", "swordfish", "bWU6"))


@every_provider
def test_the_time_out_bounds_a_whole_answer_but_only_the_silences_of_a_stream(name):
    with SERVERS[name]() as server:
        streamed(model_at(server, name), prompt())  # an SDK's first call is slow
        model = model_at(server, name, timeout=0.6)
        server.handler = lambda _: drip(8, 0.1)
        assert streamed(model, prompt()).text.count("la") == 8
        with pytest.raises(ModelError, match=r"timed out after 0\.6 seconds") as caught:
            whole(model, prompt())
        assert caught.value.passing
        server.handler = lambda _: drip(1, 3)
        with pytest.raises(ModelError, match="timed out"):
            streamed(model, prompt())


@every_provider
def test_closing_a_stream_ends_its_request(name):
    with SERVERS[name](lambda _: drip(1000, 0.02)) as server:
        model = model_at(server, name)
        stream = model.stream(prompt())
        assert next(stream) == "la"
        stream.close()
        assert server.hung_up.wait(3)
        server.handler = lambda _: "Still here."
        assert whole(model, prompt()).text == "Still here."


def test_calls_from_many_threads_run_side_by_side():
    together = threading.Barrier(4, timeout=10)

    def echo(request):
        together.wait()
        return request["messages"][0]["content"]

    with ModelServer(echo) as server, ThreadPoolExecutor(4) as threads:
        model = model_at(server)
        answers = threads.map(lambda ask, text: ask(model, prompt(text)).text, [whole, streamed] * 2, "abcd")
        assert "".join(answers) == "abcd"


@both_ways
def test_a_thread_that_runs_an_event_loop_can_call(ask):
    async def call(server):
        return ask(model_at(server), prompt())

    with ModelServer() as server:
        assert asyncio.run(call(server)).text


def test_a_dropped_model_leaves_no_thread():
    with ModelServer() as server:
        before = set(threading.enumerate())
        model = model_at(server)
        [thread] = set(threading.enumerate()) - before
        whole(model, prompt())
        del model
        gc.collect()
        thread.join(5)
    assert not thread.is_alive()


def test_only_the_sdk_in_use_is_imported():
    script = """
import sys
from storyken.models import answers, providers
heavy = {"pydantic_ai", "openai", "anthropic", "google.genai"}
assert not heavy & set(sys.modules)
providers.connect("any", sys.argv[1], None, 1)
assert heavy & set(sys.modules) == {"pydantic_ai", "openai"}
"""
    with ModelServer() as server:
        subprocess.run([sys.executable, "-c", script, server.url], check=True)
