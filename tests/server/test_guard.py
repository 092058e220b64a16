import asyncio
import re

import pytest

import storyken
from storyken import limits
from storyken.server import create_app
from storyken.server.routes import ROUTES

TAVERN = "http://tavern.test:8000"


def test_only_health_answers_without_a_token(stranger):
    paths = [(route.method, re.sub(r"\{\w+\}", "x", route.path)) for route in ROUTES]
    paths += [("GET", path) for path in ("/docs", "/openapi.json", "/unknown")] + [("POST", "/health"), ("POST", "/")]
    assert [request for request in paths if stranger.request(*request).status_code != 401] == [("GET", "/health")]


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer wrong", "Bearer {}x", "Basic {}", "{}", "Bearer é"])
def test_a_wrong_token_is_refused_and_not_repeated(stranger, token, header):
    reply = stranger.get("/v1/stories", headers={b"Authorization": header.format(token).encode()})
    assert (reply.status_code, reply.headers["www-authenticate"]) == (401, "Bearer")
    assert token not in reply.text


def test_a_token_in_the_query_opens_only_the_documentation(stranger, token):
    for path in ("/docs", "/openapi.json"):
        assert stranger.get(path, params={"token": token}).status_code == 200
        assert stranger.get(path, params={"token": "wrong"}).status_code == 401
        assert stranger.post(path, params={"token": token}).status_code == 401
    assert stranger.get("/v1/stories", params={"token": token}).status_code == 401


@pytest.mark.parametrize("token", ["", "two words", "é"])
def test_a_token_that_cannot_be_sent_is_refused_at_the_start(library, token):
    with pytest.raises(storyken.InvalidInputError, match="printable ASCII"):
        create_app(library, token)


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:9", "127.0.0.1:7411", "[::1]:7411", "stories.test:443"])
def test_the_servers_own_names_are_let_in(client, host):
    assert client.get("/v1/stories", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize("host", ["", "other.test", "localhost.other.test", "127.0.0.1.other.test", "a@localhost"])
def test_another_host_is_refused_even_with_the_token(client, host):
    assert client.get("/v1/stories", headers={"Host": host}).status_code == 403
    assert client.get("/health", headers={"Host": host}).status_code == 403


@pytest.mark.parametrize("origin", ["null", "http://other.test", "http://127.0.0.1:8000", "http://tavern.test:8001"])
def test_another_origin_is_refused_even_with_the_token(client, origin):
    preflight = client.options("/v1/stories", headers={"Origin": origin, "Access-Control-Request-Method": "POST"})
    for reply in (preflight, client.post("/v1/stories", headers={"Origin": origin})):
        assert reply.status_code == 403
        assert "access-control-allow-origin" not in reply.headers


def test_an_allowed_origin_gets_its_preflight_and_still_needs_the_token(stranger, client):
    preflight = stranger.options("/v1/stories", headers={"Origin": TAVERN, "Access-Control-Request-Method": "POST"})
    assert "Authorization" in preflight.headers["access-control-allow-headers"]
    replies = [preflight, *(c.get("/v1/stories", headers={"Origin": TAVERN}) for c in (stranger, client))]
    assert [reply.status_code for reply in replies] == [204, 401, 200]
    assert {reply.headers["access-control-allow-origin"] for reply in replies} == {TAVERN}


def test_the_servers_own_pages_may_call_it(client):
    assert client.post("/v1/stories", headers={"Origin": "http://127.0.0.1:7411"}).status_code == 200


@pytest.mark.parametrize(
    "allowed", [{"allowed_hosts": ["*"]}, {"allowed_origins": ["*"]}, {"allowed_origins": ["null"]}]
)
def test_a_wildcard_is_refused_at_the_start(library, token, allowed):
    with pytest.raises(storyken.InvalidInputError, match="in full"):
        create_app(library, token, **allowed)


@pytest.mark.parametrize(("authorised", "status"), [(False, 401), (True, 413)])
def test_a_refused_body_is_never_read(library, token, authorised, status):
    headers = {"host": "localhost", "content-length": str(limits.REQUEST_BYTES + 1)}
    headers |= {"authorization": f"Bearer {token}"} if authorised else {}
    raw = [(name.encode(), value.encode()) for name, value in headers.items()]
    scope, sent = {"type": "http", "method": "POST", "path": "/v1/stories", "headers": raw}, []

    async def send(message):
        sent.append(message)

    asyncio.run(create_app(library, token)(scope, lambda: pytest.fail("the body was read"), send))
    assert sent[0]["status"] == status


def test_an_import_may_be_larger_than_other_requests(client, monkeypatch):
    monkeypatch.setattr(limits, "REQUEST_BYTES", 100)
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    line = b"Mira: Who goes there?\n"
    assert client.post("/v1/stories", content=line * 10).status_code == 413
    assert client.post("/v1/import", content=line * 10).status_code == 200
    assert client.post("/v1/import", content=line * 100).status_code == 413
