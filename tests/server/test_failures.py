import json
from collections import defaultdict

import pytest
from starlette.testclient import TestClient

import storyken
from storyken.server.routes import ROUTES


@pytest.fixture
def library(minded):
    return minded


def message(reply, status):
    assert reply.status_code == status, reply.text
    assert reply.json()["error"].keys() == {"type", "message"}
    return reply.json()["error"]["message"]


@pytest.mark.parametrize(
    "body",
    [
        pytest.param(b'{"title": ', id="cut short"),
        pytest.param(b"[]", id="not an object"),
        pytest.param(b'{"cast": ' + b"[" * 50_000 + b"]" * 50_000 + b"}", id="deep"),
        pytest.param(rb'{"title": "\ud800"}', id="lone surrogate"),
        pytest.param(rb'{"title": "a\u0000b"}', id="NUL"),
        pytest.param(b'{"title": "\xff"}', id="not UTF-8"),
        pytest.param(b'{"follow": ' + b"9" * 10_000 + b"}", id="huge number"),
        pytest.param(b'{"follow": NaN}', id="NaN"),
        pytest.param(b'{"' + b"x" * 100_000 + b'": 1}', id="long key"),
    ],
)
def test_a_bad_body_is_refused_in_few_words(client, body):
    assert len(message(client.post("/v1/stories", content=body), 422)) < 200


def test_a_value_past_a_limit_is_too_large_and_is_not_repeated(client):
    assert "xx" not in message(client.post("/v1/stories", json={"title": "x" * 100_000}), 413)


@pytest.mark.parametrize("content_type", [None, "text/plain", "application/x-www-form-urlencoded", "nonsense"])
def test_json_is_read_whatever_its_content_type(client, content_type):
    headers = {"Content-Type": content_type} if content_type else {}
    reply = client.post("/v1/stories", content='{"title": "Été"}'.encode("utf-8-sig"), headers=headers)
    assert reply.json()["title"] == "Été"


def test_a_misspelt_or_misplaced_field_is_named(client, story):
    misspelt = client.post(f"{story}/events", json={"events": [{"text": "Hush.", "presnt": ["Mira"]}]})
    assert message(misspelt, 422) == "events[0].presnt: is not a known field"
    assert "query.as_of" in message(client.post(f"{story}/context?as_of=a", json={"character": "Mira"}), 422)
    assert "steps" in message(client.post(f"{story}/undo", json={"steps": 2}), 422)


def test_what_is_missing_is_named(client, story):
    assert "'nowhere'" in message(client.get("/v1/stories/nowhere/events"), 404)
    assert "'z'" in message(client.get(f"{story}/events/z"), 404)
    assert "Zed" in message(client.post(f"{story}/context", json={"character": "Zed"}), 404)
    assert "route" in message(client.get("/v2/stories"), 404)


def test_a_wrong_method_is_told_the_right_ones(client, story):
    reply = client.put(story)
    message(reply, 405)
    assert set(reply.headers["allow"].split(", ")) == {"GET", "HEAD", "PATCH", "DELETE"}


def test_a_failing_database_is_unavailable(client, story, library):
    library.close()
    assert "closed" in message(client.get(story), 503)


def test_a_bug_shows_nothing_of_itself(client, monkeypatch):
    monkeypatch.setattr(storyken.Library, "stories", lambda _: {}["a secret"])
    tolerant = TestClient(client.app, str(client.base_url), raise_server_exceptions=False, headers=client.headers)
    assert "secret" not in message(tolerant.get("/v1/stories"), 500)


ODD_VALUES = [None, True, -1, 10**400, 1e300, "", " ", "\0", "a/b", "x" * 300, [], [None], [[]], [{}], {"a": {"b": []}}]
SOUND_VALUES = {"character": "Mira", "query": "ferry", "name": "Ines", "text": "Fog.", "events": [{"text": "Fog."}]}
SOUND_VALUES |= {"body": "I like fog.", "description": "A ferrywoman."}


def is_our_fault(reply):
    return reply.is_server_error and reply.json()["error"]["type"] != "model_unavailable"


def test_no_odd_value_in_any_field_is_a_server_error(call, client, story, model):
    model.answers |= {"create": {"beliefs": ["I like fog."]}, "place": {"moves": []}}
    world = call("POST", "/v1/worlds", name="Harbour", characters=["Mira"], entries=[{"id": "Mira", "text": "A boat."}])
    call("POST", f"{story}/entries", id="Mira", text="A boat.")
    ids = {"story": "s", "world": world["id"], "event": "a", "checkpoint": "k", "key": "Mira", "character": "Mira"}
    for holder in (story, f"/v1/worlds/{world['id']}"):
        ids["memory"] = call("POST", f"{holder}/memories", id="m", character="Mira", body="I row.")["id"]
    # A rewind goes last, since it takes away the event that other routes name.
    for route in sorted(ROUTES, key=lambda route: route.name == "rewind_story"):
        path = route.path.format_map(defaultdict(lambda: "Mira", ids))
        fields = getattr(route.types.get("body"), "model_fields", {})
        sound = {name: value for name, value in SOUND_VALUES.items() if name in fields}
        query = getattr(route.types.get("query"), "model_fields", {})
        for value in ODD_VALUES:
            replies = [client.request(route.method, path, json={**sound, name: value}) for name in fields]
            replies += [client.request(route.method, path, params={name: json.dumps(value)}) for name in query]
            assert not any(map(is_our_fault, replies)), (route.name, value)


@pytest.mark.parametrize("key", ["nowhere", "%00", "%ED%A0%80", "x" * 5000], ids=["plain", "NUL", "surrogate", "long"])
def test_an_id_that_does_not_exist_is_a_client_error_on_every_route(client, story, key):
    for route in ROUTES:
        for story_id in {key, "s"} if route.path.count("{") > 1 else {key} if "{" in route.path else ():
            path = route.path.format_map(defaultdict(lambda: key, story=story_id))
            reply = client.request(route.method, path)
            # NPCs are never registered, so one with any well-formed id has the default profile.
            expected = (200,) if (route.name, key) == ("get_npc_profile", "nowhere") else (404, 413, 422)
            assert reply.status_code in expected, (route.name, reply.text)
            assert len(reply.content) < 500
