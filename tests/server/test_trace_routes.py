import httpx2
import pytest

import storyken
from tests.model_server import ModelServer
from tests.proxy.prompts import PARTED, group


def test_a_served_context_is_a_turn(call, client, story):
    call("POST", f"{story}/context", character="Oren", message="News?")
    call("POST", f"{story}/context", character="Oren", trace=False)
    [summary] = call("GET", f"{story}/traces?character=Oren&interface=context")["traces"]
    assert call("GET", f"{story}/traces/{summary['id']}")["kept_out"][0]["id"] == "b"
    assert [client.get(f"{story}/{path}").status_code for path in ("traces/none", "events/a/trace")] == [404, 404]


def test_a_sync_is_traced_if_it_briefs_a_speaker_and_keeps_only_the_end_of_the_chat(library, call):
    messages = [{"speaker": ("Mira", "Pat")[n % 2], "text": f"Line {n}. " + "la " * 300} for n in range(40)]
    call("POST", "/v1/chats/chat/sync", messages=messages)
    for _ in range(2):
        call("POST", "/v1/chats/chat/sync", messages=messages, character="Mira")
    story = library.story("chat")
    trace, _ = (story.traces.get(summary.id) for summary in story.traces.list(character="Mira").traces)
    assert (trace.interface, trace.cut, trace.request["message_count"]) == ("sync", ["request"], 40)
    assert trace.request["messages"][-1] == messages[-1]


@pytest.mark.parametrize("check", [False, True])
@pytest.mark.parametrize("stream", [False, True])
def test_a_proxied_request_is_traced_with_its_reply_and_no_key(tmp_path, token, start, stream, check):
    with (
        ModelServer() as upstream,
        storyken.open(tmp_path, embedder="none", token=token, proxy_url=upstream.url, proxy_key="our-own-key") as own,
    ):
        wishes = {"stream": stream, "api_key": "their-key", "storyken": {"character": "Bram", "check": check}}
        address = f"{start(own).partition('/?')[0]}/proxy/tale/v1/chat/completions"
        sent = httpx2.post(address, json=group(None, *PARTED) | wishes, headers={"Authorization": f"Bearer {token}"})
        assert sent.is_success
        traces = own.story("tale").traces
        [summary] = traces.list().traces
        trace = traces.get(summary.id)
    assert (trace.interface, trace.character, trace.reply, trace.error) == ("proxy", "Bram", "Hello there.", None)
    assert trace.kept_out
    assert "otter" in repr(trace.request)
    assert "otter" not in repr(trace.prompt)
    assert not [key for key in ("our-own-key", "their-key", token) if key in repr(trace)]
