import threading
from contextlib import ExitStack
from itertools import count

import httpx2
import openai
import pytest

import storyken
from tests import model_server
from tests.model_server import ModelServer, Raw, Reply
from tests.proxy.prompts import PARTED, group, reply, solo, user, words

KEY = "upstream-key-1234"


@pytest.fixture
def upstream():
    with ModelServer() as server:
        yield server


@pytest.fixture
def connect(tmp_path, embedder, token, start):
    def connect(**settings):
        library = stack.enter_context(storyken.open(tmp_path / "proxied", embedder=embedder, token=token, **settings))
        base = f"{start(library).partition('/?')[0]}/proxy/tale/v1"
        return stack.enter_context(openai.OpenAI(base_url=base, api_key=token, max_retries=0)), library

    with ExitStack() as stack:
        yield connect


@pytest.fixture
def ai(connect, upstream):
    return connect(proxy_url=upstream.url, proxy_key=KEY)[0]


def answer(ai, body, stream, **more):
    made = ai.chat.completions.create(**body, stream=stream, **more)
    if stream:
        return "".join(chunk.choices[0].delta.content or "" for chunk in made if chunk.choices)
    return made.choices[0].message.content


@pytest.mark.parametrize("stream", [False, True])
def test_the_openai_client_gets_a_reply_to_a_filtered_prompt(connect, upstream, token, stream):
    ai, library = connect(reply_model="m", reply_model_url=upstream.url, reply_model_key=KEY)
    extra = {"extra_body": {"top_k": 3, "storyken": {"character": "Bram"}}, "extra_query": {"key": "theirs"}}
    headers = {"Cookie": "theirs", "X-Api-Key": "theirs"}
    assert answer(ai, group(None, *PARTED), stream, extra_headers=headers, **extra) == "Hello there."
    [request], [call] = upstream.requests, upstream.calls
    assert (request["top_k"], "storyken" in request, "otter" in words(request)) == (3, False, False)
    assert (call.path, call.headers["authorization"]) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert not [secret for secret in (token, "theirs") if secret in words(call.headers)]
    assert library.story("tale").events()[-1].text == "Noted."


def test_pieces_arrive_at_once_and_leaving_ends_the_upstream_request(ai, upstream):
    heard = threading.Event()

    def pieces():
        yield "First"
        assert heard.wait(30)
        yield from map(str, count())

    upstream.handler = lambda _: Reply(pieces())
    with ai.chat.completions.create(**solo(user("Hi.")), stream=True) as stream:
        assert next(chunk for chunk in stream if chunk.choices[0].delta.content).choices[0].delta.content == "First"
    heard.set()
    assert upstream.hung_up.wait(30)


def test_a_stream_that_breaks_off_is_an_error(ai, upstream):
    def pieces():
        yield "First"
        raise ConnectionError

    upstream.handler = lambda _: Reply(pieces())
    with pytest.raises(openai.APIError, match="broke off"):
        answer(ai, solo(user("Hi.")), stream=True)


def test_tool_calls_and_parts_pass_both_ways(ai, upstream):
    call = {"id": "1", "type": "function", "function": {"name": "roll", "arguments": "{}"}}
    asking = reply(None, tool_calls=[call])
    upstream.handler = lambda _: Raw(200, {"choices": [{"index": 0, "message": asking}]})
    parts = [{"type": "text", "text": "Roll."}, {"type": "image_url", "image_url": {"url": "data:,"}}]
    body = solo(user(parts), asking, {"role": "tool", "tool_call_id": "1", "content": "4"})
    assert ai.chat.completions.create(**body).choices[0].message.tool_calls[0].function.name == "roll"
    assert upstream.requests == [body]
    with ai.chat.completions.stream(**body, extra_body={"storyken": {"check": True}}) as stream:
        assert stream.get_final_completion().choices[0].message.tool_calls[0].id == "1"


def test_an_upstream_error_comes_through_without_the_key(ai, upstream):
    upstream.handler = lambda _: Raw(429, {"error": {"message": f"Slow down, {KEY}."}}, {"retry-after": "7"})
    with pytest.raises(openai.RateLimitError) as caught:
        answer(ai, solo(user("Hi.")), stream=True)
    assert (caught.value.body, caught.value.response.headers["retry-after"]) == ({"message": "Slow down, ***."}, "7")


def test_a_redirect_is_not_followed(ai, upstream):
    with ModelServer() as other:
        upstream.handler = lambda _: Raw(307, "", {"location": f"{other.url}/chat/completions"})
        with pytest.raises(openai.InternalServerError, match="STORYKEN_PROXY_URL"):
            answer(ai, solo(user("Hi.")), stream=False)
    assert other.requests == []


def test_the_model_key_does_not_go_to_the_proxys_own_upstream(connect, upstream):
    with ModelServer() as other:
        ai, _ = connect(proxy_url=upstream.url, reply_model="m", reply_model_url=other.url, reply_model_key=KEY)
        answer(ai, solo(user("Hi.")), stream=False)
    assert "authorization" not in upstream.calls[0].headers


def test_models_are_the_upstreams(ai, monkeypatch):
    listed = Raw(200, {"object": "list", "data": [{"id": "m"}]})
    monkeypatch.setattr(model_server._Handler, "do_GET", lambda self: self._send(listed), raising=False)
    assert [model.id for model in ai.models.list()] == ["m"]


def test_a_wrong_token_or_body_reaches_nothing(ai, upstream, token):
    with pytest.raises(openai.AuthenticationError):
        answer(ai.with_options(api_key="wrong"), solo(user("Hi.")), stream=False)
    headers = {"Authorization": f"Bearer {token}"}
    assert (
        httpx2.post(f"{ai.base_url}chat/completions", content="{", headers=headers, trust_env=False).status_code == 422
    )
    assert upstream.requests == []


def test_with_no_upstream_it_says_what_to_set(connect):
    ai, library = connect()
    with pytest.raises(openai.InternalServerError, match="STORYKEN_PROXY_URL"):
        answer(ai, solo(user("Hi.")), stream=False)
    assert library.stories() == []


@pytest.mark.parametrize("stream", [False, True])
def test_a_checked_reply_is_mended(ai, upstream, stream):
    upstream.handler = lambda _: "Good evening to you. The password is otter."
    assert "otter" in answer(ai, group("Bram", *PARTED), stream)
    checked = answer(ai, group("Bram", *PARTED), stream, extra_body={"storyken": {"check": True}})
    assert ("Good evening" in checked, "otter" in checked) == (True, False)


def test_a_page_may_send_the_headers_of_an_openai_client(stranger):
    asked = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization,x-stainless-os"}
    allowed = stranger.options("/proxy/s/v1/chat/completions", headers={"Origin": "http://tavern.test:8000", **asked})
    assert "x-stainless-os" in allowed.headers["access-control-allow-headers"].lower()
