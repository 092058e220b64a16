import json

import pytest

import storyken
from tests.model_server import ModelServer, Raw, Reply
from tests.scripted import ScriptedModel, text_of

KEY = "sk-very-secret-key"
PARROT = json.dumps({"name": "Pip", "colours": ["red", "green"]})


def healthy(prompt):
    return PARROT if prompt.schema else "It is marigold."


def diagnose(folder, **settings):
    with storyken.open(folder, **{"embedder": "none", "background": False, **settings}) as library:
        return library.doctor()


def failures(diagnosis):
    assert diagnosis.ok == all(check.ok for check in diagnosis.checks)
    return {check.name.rpartition(": ")[2]: check.detail for check in diagnosis.checks if not check.ok}


def test_no_chat_model_is_fine_and_says_what_that_leaves_out(library):
    found = library.doctor()
    assert found.ok
    assert [check.name for check in found.checks] == ["data folder", "database", "embedder", "chat model"]
    assert "learning" in found.checks[-1].detail


@pytest.mark.parametrize("setting", ["model_url", "model_key", "reply_model_key"])
def test_an_address_or_a_key_with_no_model_is_a_problem(tmp_path, setting):
    found = diagnose(tmp_path, **{setting: KEY})
    assert f"STORYKEN_{setting.upper()} is set" in failures(found)["chat model"]
    assert KEY not in repr(found)


def test_a_model_with_no_address_is_one_problem(tmp_path):
    (problem,) = [check for check in diagnose(tmp_path, model="small").checks if not check.ok]
    assert "STORYKEN_MODEL_URL" in problem.detail


def test_each_distinct_model_is_tried_once_and_logged(tmp_path):
    common, voice = ScriptedModel(doctor=healthy), ScriptedModel(doctor=healthy)
    with storyken.open(tmp_path, embedder="none", model=common, reply_model=voice, background=False) as library:
        found = library.doctor()
        assert library.cost().total.calls == 6
    assert found.ok
    assert [check.name for check in found.checks[3:]] == [
        f"scripted ({roles}): {what}"
        for roles in ("organizer, auditor", "reply")
        for what in ("answers", "JSON", "streams", "context")
    ]


def test_bad_json_is_told_from_no_answer(tmp_path):
    assert list(failures(diagnose(tmp_path, model=ScriptedModel(doctor="It is marigold.")))) == ["JSON"]


def test_nothing_raises_and_no_key_shows(tmp_path):
    class Broken:
        name = "broken"

        def embed(self, texts):
            raise RuntimeError(f"no luck with {KEY}")

    found = diagnose(tmp_path, embedder=Broken(), model=ScriptedModel(doctor=KeyError(KEY)), model_key=KEY)
    assert list(failures(found)) == ["embedder", "answers"]
    assert KEY not in repr(found)


def test_a_closed_library_is_reported(library):
    library.close()
    assert "database" in failures(library.doctor())


def test_a_refused_key_is_not_repeated(tmp_path):
    with ModelServer(lambda _: Raw(401, {"error": {"message": f"bad key {KEY}"}})) as server:
        found = diagnose(tmp_path, model="small", model_url=server.url, model_key=KEY)
    assert list(failures(found)) == ["answers"]
    assert KEY not in repr(found)


@pytest.mark.parametrize(
    "long",
    [Reply("No idea.", usage={"prompt_tokens": 2048}), Raw(400, {"error": {"message": "context length exceeded"}})],
)
def test_a_server_with_less_context_than_is_set_is_found_out(tmp_path, long, monkeypatch):
    monkeypatch.setattr("storyken.library.probing._MOST_SECONDS", 10_000)
    with ModelServer(lambda request: long if len(str(request)) > 10_000 else PARROT) as server:
        found = failures(diagnose(tmp_path, model="small", model_url=server.url))
    assert list(found) == ["context"]
    assert "STORYKEN_MODEL_CONTEXT" in found["context"]


def test_a_huge_context_is_not_paid_for(tmp_path):
    model = ScriptedModel(doctor=healthy)
    found = diagnose(tmp_path, model=model, model_context=200_000)
    assert found.ok
    assert "Not tried" in found.checks[-1].detail
    assert max(len(text_of(prompt)) for prompt in model.prompts) < 3000
