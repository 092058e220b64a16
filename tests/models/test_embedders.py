import json
import shutil
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

import storyken
from storyken.library.settings import DEFAULT_EMBEDDER, Settings
from storyken.models.download import model_files
from tests.embedders import HashEmbedder

LINES = [{"id": "a", "text": "The ledger is under the chapel."}, {"id": "b", "text": "The mule is lame."}]


def story_in(library):
    story = library.create_story(cast=["Mira"], id="tale")
    return story, story.add(LINES)


@pytest.fixture
def later(monkeypatch):
    """Moves the clock past the pause that follows a failure."""
    real = time.monotonic
    return lambda: monkeypatch.setattr(time, "monotonic", lambda: real() + 3600)


@pytest.fixture
def service():
    """A scripted OpenAI-compatible embeddings server."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.requests.append((self.path, self.headers["Authorization"], body))
            vectors = [e.parts[0, : server.dimensions].tolist() for e in HashEmbedder().embed(body["input"])]
            data = [{"index": n, "embedding": vector} for n, vector in enumerate(vectors)][::-1]
            status, reply = server.answer or (200, json.dumps({"data": data}))
            self.send_response(status)
            self.end_headers()
            self.wfile.write(reply.encode())

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.answer, server.dimensions = [], None, 100
    server.settings = {
        "embedder": "tiny",
        "embedder_url": f"http://127.0.0.1:{server.server_port}/v1/",
        "embedder_key": "sk-hush",
    }
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    yield server
    server.shutdown()
    server.server_close()


def test_a_texts_vectors_do_not_depend_on_its_batch(real_embedder):
    texts = ["The ledger is under the chapel.", "She walked on and on. " * 80, "No!"]
    for text, together in zip(texts, real_embedder.embed(texts), strict=True):
        (alone,) = real_embedder.embed([text])
        assert np.array_equal(alone.parts, together.parts)
        assert np.array_equal(alone.pieces, together.pieces)


@pytest.mark.usefixtures("real_embedder")
def test_a_model_can_be_a_folder(tmp_path):
    for file in model_files(DEFAULT_EMBEDDER, Settings().model_cache / "models"):
        shutil.copy(file, tmp_path)
    with storyken.open(tmp_path / "library", embedder=str(tmp_path)) as library:
        found = story_in(library)[0].recall("Mira", "the injured donkey")
    assert (found[0].events, found.method) == (["b"], "word vectors")


@pytest.mark.parametrize(("files", "cause"), [([], "needs tokenizer.json"), (["tokenizer.json", "model.onnx"], "load")])
def test_with_no_usable_model_recall_goes_by_keywords_and_says_so(tmp_path, files, cause):
    for name in files:
        (tmp_path / name).write_text("not a model")
    with storyken.open(tmp_path / "library", embedder=str(tmp_path)) as library:
        story, added = story_in(library)
        found = story.recall("Mira", "ledger")
        assert (found[0].events, found.method) == (["a"], "keywords")
        for warnings in (added.warnings, found.warnings, story.context("Mira", "ledger").warnings):
            assert "keywords" in warnings[0]
            assert cause in warnings[0]


def test_texts_added_while_the_embedder_was_down_get_vectors_when_it_is_back(library, embedder, later):
    story, _ = story_in(library)
    embedder.broken = True
    story.add({"id": "c", "text": "The well is dry."})
    assert story.recall("Mira", "dry well")[0].events == ["c"]
    with pytest.raises(storyken.StorykenError, match="did not finish"):
        library.reindex()
    embedder.broken = False
    later()
    found = story.recall("Mira", "dry well")
    assert (found[0].events, found.method, found.warnings) == (["c"], "word vectors", [])
    assert "The well is dry." in embedder.seen


def test_a_text_is_embedded_once_until_the_model_changes(tmp_path):
    def embedded_on_opening(name):
        with storyken.open(tmp_path, embedder=(embedder := HashEmbedder(name))) as library:
            story = library.story("tale") if library.stories() else story_in(library)[0]
            assert story.recall("Mira", "ledger")[0].events == ["a"]
        return embedder.seen.count(LINES[0]["text"])

    assert [embedded_on_opening(name) for name in ("one", "one", "two", "two")] == [1, 0, 1, 0]


def test_reindexing_embeds_ahead_of_reads_and_drops_the_old_models_vectors(tmp_path):
    with storyken.open(tmp_path, embedder=HashEmbedder("one")) as library:
        story_in(library)
    for name in ("two", "one"):
        steps = []
        with storyken.open(tmp_path, embedder=HashEmbedder(name)) as library:
            library.reindex(lambda done, total, steps=steps: steps.append((done, total)))
        assert steps == [(2, 2)]


def test_an_edit_replaces_the_vector(real_library):
    story, _ = story_in(real_library)
    story.revise("a", "The physician has arrived.")
    story.revise("b", "The ledger is lost.")
    assert story.recall("Mira", "the doctor")[0].events == ["a"]
    assert story.recall("Mira", "account book")[0].events == ["b"]


def test_an_embeddings_url_replaces_the_local_model(tmp_path, service):
    with storyken.open(tmp_path, **service.settings) as library:
        story, _ = story_in(library)
        story.add({"text": "And so on and on. " * 500})
        found = story.recall("Mira", "lame mule")
        assert "mule" in story.context("Mira", "lame mule", turns=1).text
    assert (found[0].events, found.method, found.warnings) == (["b"], "sentence vectors", [])
    assert {(path, key, body["model"]) for path, key, body in service.requests} == {
        ("/v1/embeddings", "Bearer sk-hush", "tiny")
    }
    assert max(len(text) for *_, body in service.requests for text in body["input"]) < 1000


@pytest.mark.parametrize(
    "answer",
    [(401, "bad key sk-hush"), (200, "<html>"), (200, '{"data": []}'), (200, '{"data": [{"embedding": [NaN]}]}')],
)
def test_a_failed_call_falls_back_and_never_shows_the_key(tmp_path, service, answer, caplog):
    with storyken.open(tmp_path, **service.settings) as library:
        story, _ = story_in(library)
        service.answer = answer
        found = story.recall("Mira", "ledger")
        calls = len(service.requests)
        story.recall("Mira", "mule")
        assert len(service.requests) == calls
        assert "sk-hush" not in f"{found.warnings} {caplog.text} {library.settings!r}"
    assert (found[0].events, found.method) == (["a"], "keywords")
    assert "embeddings server" in found.warnings[0]


def test_a_server_that_swaps_its_model_is_noticed(tmp_path, service, later):
    with storyken.open(tmp_path, **service.settings) as library:
        story, _ = story_in(library)
        service.dimensions = 64
        assert "changed" in story.recall("Mira", "ledger").warnings[0]
        later()
        found = story.recall("Mira", "ledger")
    assert (found[0].events, found.method) == (["a"], "sentence vectors")


def test_a_url_without_a_model_name_is_refused(tmp_path):
    with pytest.raises(storyken.InvalidInputError, match="STORYKEN_EMBEDDER "):
        storyken.open(tmp_path, embedder_url="http://127.0.0.1:9/v1")
