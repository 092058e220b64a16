import os
import subprocess
import sys
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

import storyken
from storyken import limits
from storyken.server.mcp.serving import create_server
from tests.mcp_client import connected

LINES = [
    {"id": "a", "speaker": "Oren", "text": "The ferry is late.", "present": ["Mira", "Oren"]},
    {"id": "b", "speaker": "Mira", "text": "The silver ledger is under the chapel floor.", "present": ["Mira"]},
    {"id": "c", "speaker": "Oren", "text": "Here comes the ferry.", "present": ["Mira", "Oren"]},
]


@pytest.fixture
def tale(library):
    story = library.create_story("The Ledger", cast=["Mira", "Oren"], id="s")
    story.add(LINES)
    return story


@pytest.fixture
def post(client):
    """Call a tool as a client of the first protocol does."""

    def post(path, tool="context", **arguments):
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
        return client.post(path, json=body, headers={"Accept": "application/json, text/event-stream"})

    return post


def test_a_model_can_start_tell_question_and_rewind_a_story(library):
    with connected(create_server(library)) as author:
        story = author.json("create_story", title="The Ledger", cast=["Mira", "Oren"])["id"]
        assert author.json("list_stories") == {"stories": [{"id": story, "title": "The Ledger"}], "total": 1}
        assert author.json("record_events", story=story, events=LINES)["events"][1] == {"id": "b", "present": ["Mira"]}
        assert [event["id"] for event in author.json("list_events", story=story, limit=2)["events"]] == ["b", "c"]
        assert author.json("story_info", story="The Ledger")["events"] == 3

        assert "chapel" in author.text("context", story=story, character="Mira")
        assert "chapel" not in author.text("context", story=story, character="Oren")
        assert author.json("recall", story=story, character="Mira", query="ledger")["hits"][0]["events"] == ["b"]
        assert author.json("who_knows", story=story, query="the silver ledger")["knows"] == ["Mira"]
        audit = author.json("check", story=story, character="Oren", draft=LINES[1]["text"])
        assert (audit["ok"], audit["findings"][0]["type"]) == (False, "leak")

        author.json("disclose", story=story, to="Oren", text="It is in the chapel.", told_by="Mira")
        assert "chapel" in author.text("context", story=story, character="Oren")
        assert author.json("rewind", story=story, to="a") == {"events": 1}
        assert author.json("undo", story=story) == {"events": 4}


def test_the_ledger_answers_its_questions(library, tale):
    tale.ledger.claims.add("The miller was poisoned.", id="poison", kind="setup", keys=["miller"])
    tale.ledger.states.add("Oren", valid_from="a", disposition="Restless.")
    tale.ledger.relations.add(kind="marks", source="a", target="poison")
    with connected(create_server(library, "s")) as author:
        assert author.json("ledger_claims", holder="author")["claims"][0]["id"] == "poison"
        assert author.json("ledger_state", subject="Oren")["state"]["disposition"] == "Restless."
        assert author.json("ledger_relations", of="poison")["total"] == 1
        assert author.json("ledger_scenes", people=["Mira", "Oren"])["scenes"][0]["passages"] == 2
        assert author.json("ledger_irony", character="Oren")["passages"][0]["event"] == "b"
        assert author.json("ledger_quiet", passages=1)["quiet"][0]["claim"] == "poison"
        assert author.json("ledger_drift", subject="Oren")["steps"][0]["disposition"] == "Restless."
        assert author.json("ledger_validate")["ok"]
        assert author.json("disclose", to=["Oren"], claim="poison")["holders"] == ["Oren"]


def test_each_binding_has_only_its_own_tools_and_says_which_write(library, tale):
    with connected(create_server(library, "s")) as author, connected(create_server(library, "s", "Oren")) as oren:
        tools = author.tools()
        assert "list_stories" not in tools
        assert "story: is not a known field" in author.error("story_info", story="other")
        writing = {
            name: t.annotations.destructive_hint for name, t in tools.items() if not t.annotations.read_only_hint
        }
        assert writing == {"record_events": False, "disclose": False, "rewind": True, "undo": True}
        assert all(tool.description for tool in tools.values())
        assert list(oren.tools()) == ["context", "recall", "say"]
        assert "no such tool" in oren.error("rewind", to="a")


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("context", {"character": "Nobody"}, "no character called 'Nobody'"),
        ("context", {"character": "Mira", "asof": "a"}, "asof: is not a known field"),
        ("record_events", {"events": [LINES[0] | {"id": "d"}, {"text": "Hi", "presnt": []}]}, "events[1].presnt"),
        ("record_events", {"events": [LINES[0] | {"text": "Other."}]}, "other content"),
        ("disclose", {"to": "Oren"}, "exactly one of"),
        ("rewind", {}, "to: Field required"),
    ],
)
def test_a_mistake_is_explained_to_the_model_and_writes_nothing(library, tale, tool, arguments, cause):
    with connected(create_server(library, "s")) as author:
        assert cause in author.error(tool, **arguments)
    assert len(tale.events()) == 3


def test_a_list_sent_as_a_string_is_understood(library, tale):
    with connected(create_server(library, "s")) as author:
        assert author.json("disclose", to='["Mira", "Oren"]', text='["a list"]')["who"] == ["Mira", "Oren"]


def test_a_bug_is_logged_and_not_shown(library, tale, monkeypatch, caplog):
    monkeypatch.setattr(storyken.Story, "info", lambda _: {}["the secret"])
    with connected(create_server(library, "s")) as author:
        assert "secret" not in author.error("story_info")
    assert "the secret" in caplog.text


@pytest.mark.parametrize(("story", "character"), [(None, "Oren"), ("", None), ("s", ""), ("s", "author"), ("x", None)])
def test_a_binding_that_names_nothing_never_widens(library, tale, story, character):
    with pytest.raises(storyken.StorykenError):
        create_server(library, story, character)


def test_the_command_serves_a_character_over_stdio(library, tale):
    words = ["-m", "storyken", "mcp", "--story", "The Ledger", "--character", "Oren"]
    settings = {"STORYKEN_HOME": str(library.settings.home), "STORYKEN_EMBEDDER": "none"}
    with connected(StdioServerParameters(command=sys.executable, args=words, env=os.environ | settings)) as oren:
        assert oren.text("say", text="All aboard, señora.") == "Recorded."
        context = oren.text("context", about="the silver ledger")
    assert "Oren: All aboard, señora." in context
    assert "chapel" not in context
    assert tale.events()[-1].present == ["Mira", "Oren"]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_official_client_works_over_http(tale, start, mode):
    address, token = start().split("/?token=")

    @asynccontextmanager
    async def transport(path):
        async with (
            httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, trust_env=False, timeout=60) as http,
            streamable_http_client(address + path, http_client=http) as streams,
        ):
            yield streams

    with connected(transport("/mcp"), mode=mode) as author, connected(transport("/mcp/s/Oren"), mode=mode) as oren:
        assert "list_stories" in author.tools()
        assert "chapel" not in oren.text("recall", query="ledger")
        author.json("disclose", story="s", to="Oren", text="The ledger is in the chapel.")
        assert "chapel" in oren.text("context")
        assert "query: Field required" in oren.error("recall")


def test_an_address_follows_a_rename_and_never_passes_to_another_character(tale, post):
    assert "You are Oren." in post("/mcp/s/Oren").text
    tale.characters.update("Oren", name="Tam")
    assert "You are Tam." in post("/mcp/s/Oren").text
    tale.characters.update("Mira", name="Oren")
    assert post("/mcp/s/Oren").status_code == 409
    assert "chapel" in post(f"/mcp/s/{tale.characters.get('Oren').id}").text


@pytest.mark.parametrize("path", ["/mcp/x", "/mcp/s/", "/mcp/s/author", "/mcp/s/@author", "/mcp/s/Bram", "/mcp//Oren"])
def test_an_address_that_names_nothing_is_not_found_and_names_nobody(tale, post, path):
    reply = post(path)
    assert reply.status_code == 404
    assert "Mira" not in reply.text


def test_the_guard_stands_before_mcp(tale, stranger, client, monkeypatch):
    assert {stranger.post(path).status_code for path in ("/mcp", "/mcp/s", "/mcp/s/Oren")} == {401}
    assert client.post("/mcp", headers={"Origin": "http://other.test"}).status_code == 403
    assert client.get("/mcp").status_code == 405
    assert client.post("/mcp", content=b"{", headers={"Content-Type": "application/json"}).status_code == 400
    monkeypatch.setattr(limits, "REQUEST_BYTES", 100)
    assert client.post("/mcp", content=iter([b" " * 200])).status_code == 413


def test_a_browser_on_an_allowed_origin_may_send_its_sdks_headers(stranger):
    asked = "authorization,mcp-protocol-version,mcp-method,x-stainless-os"
    headers = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": asked}
    reply = stranger.options("/mcp", headers={"Origin": "http://tavern.test:8000", **headers})
    assert set(asked.split(",")) <= set(reply.headers["access-control-allow-headers"].split(", "))


def test_the_server_starts_without_the_sdk():
    program = (
        "import sys, storyken, storyken.server as server; server.create_app(storyken.open(), 'token');"
        "sys.exit('mcp' in sys.modules or 'mcp_types' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
