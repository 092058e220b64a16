import json

import pytest

from storyken import limits
from tests.formats.tavern import card, chat, said
from tests.model_server import ModelServer

CHAPTERS = {
    "10.txt": b"The tide went out.",
    "../2.txt": b"The tide came in.",
    "Été 1.md": b"Fog lay on the water.",
    "cover.png": b"\x89PNG",
}


def send(client, files, **query):
    return client.post("/v1/imports", params=query, files=[("files", pair) for pair in files.items()])


def test_a_chat_and_its_card_become_one_story(client, library):
    files = {"Mira.json": json.dumps(card()), "Inn.jsonl": chat(said("Mira", "Hello."), said("Wren", "Hi."))}
    results = send(client, files).json()["results"]
    assert {result["story"] for result in results} == {story.id for story in library.stories()}
    assert "horse" in library.story("Inn").context("Mira").text


def test_chapters_become_one_book_in_the_order_of_their_names(client, library):
    (result,) = send(client, CHAPTERS, chapters=True, title="Tides").json()["results"]
    assert (result["title"], result["manuscript"]["chapters"]) == ("Tides", 3)
    assert "cover.png" in result["warnings"][0]
    texts = [event.text for event in library.story("Tides").events()]
    assert texts.index("The tide came in.") < texts.index("The tide went out.")


def test_one_bad_file_stops_them_all(client, library):
    reply = send(client, {"good.txt": b"Mira: Hello.", "bad.json": b"{"})
    assert (reply.status_code, reply.json()["error"]["message"][:9]) == (422, "bad.json:")
    assert library.stories() == []


PART = b'--b\r\nContent-Disposition: form-data; name="files"; filename="a.txt"\r\n\r\nMira: Hello.\r\n'


@pytest.mark.parametrize(
    ("body", "status"),
    [
        pytest.param(PART + PART, 422, id="cut short"),
        pytest.param(b"nonsense", 422, id="malformed"),
        pytest.param(b"--b--\r\n", 422, id="empty"),
        pytest.param(b"--b\r\nX: y\r\n\r\nHi\r\n--b--\r\n", 422, id="no disposition"),
        pytest.param(PART.replace(b'; filename="a.txt"', b"") + b"--b--\r\n", 422, id="a field"),
        pytest.param(PART * (limits.LIST_ITEMS + 1) + b"--b--\r\n", 413, id="too many"),
    ],
)
def test_a_bad_form_is_refused(client, library, body, status):
    reply = client.post("/v1/imports", content=body, headers={"Content-Type": "multipart/form-data; boundary=b"})
    assert (reply.status_code, library.stories()) == (status, [])


def test_a_form_has_the_limit_of_a_file(client, monkeypatch):
    monkeypatch.setattr(limits, "REQUEST_BYTES", 10)
    assert send(client, {"a.txt": b"Mira: Hello."}).is_success
    monkeypatch.setattr(limits, "FILE_BYTES", 100)
    assert send(client, {"a.txt": b"Mira: Hello."}).status_code == 413


def test_an_import_shows_how_far_it_has_come(library, call):
    seen = []
    library.import_together([("a.txt", b"Mira: Hello.")], progress=lambda *_: seen.append(call("GET", "/v1/imports")))
    assert seen[-1]["imports"] == [{"name": "a.txt", "done": 1, "total": 1}]
    assert call("GET", "/v1/imports")["imports"] == []


def test_the_proxy_follows_a_change_of_model(call, client):
    def ask():
        body = {"model": "small", "messages": [{"role": "user", "content": "Hi."}]}
        return client.post("/proxy/s/v1/chat/completions", json=body)

    for words in ("One.", "Two."):
        with ModelServer(lambda _, words=words: words) as server:
            saved = call("PATCH", "/v1/models", model={"name": "small", "url": server.url, "key": "sk-secret"})
            assert "sk-secret" not in str(saved)
            assert words in ask().text
    call("DELETE", "/v1/models")
    assert ask().status_code == 503
