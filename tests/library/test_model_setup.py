import json
import os
import threading

import pytest

import storyken
from tests.model_server import ModelServer

KEY, OTHER_KEY = "sk-very-secret-key", "sk-another-secret"


def healthy(request):
    return json.dumps({"name": "Pip", "colours": ["red"]}) if "parrot" in str(request) else "It is marigold."


@pytest.fixture
def server():
    with ModelServer(healthy) as server:
        yield server


@pytest.fixture
def other():
    with ModelServer(healthy) as server:
        yield server


def keys_sent_to(server):
    return {{k.lower(): v for k, v in call.headers.items()}.get("authorization", "") for call in server.calls}


def test_a_saved_model_works_at_once_and_after_a_restart_and_its_key_stays_in_one_private_file(library, server):
    story, folder = library.create_story(cast=["Mira", "Oren"], player="Oren"), library.settings.folder
    setup = library.models.save(model={"name": "small", "url": server.url, "key": KEY}, context=4000, effort="off")
    assert story.reply("Mira", "Well?").text == "It is marigold."
    assert keys_sent_to(server) == {f"Bearer {KEY}"}
    assert setup.model.has_key
    assert KEY not in repr(setup) + repr(library.settings) + story.export().decode()
    assert [path.name for path in folder.iterdir() if KEY.encode() in path.read_bytes()] == ["models.json"]
    assert os.name == "nt" or (folder / "models.json").stat().st_mode & 0o777 == 0o600
    assert library.models.info().cost.total.calls == 1
    with storyken.open(folder, embedder="none") as again:
        assert (again.settings.model, again.settings.model_context, again.settings.effort) == ("small", 4000, "off")

    assert library.models.remove().model is None
    assert not (folder / "models.json").exists()
    with pytest.raises(storyken.ModelError, match="No chat model"):
        story.reply("Mira")


def test_the_organizer_starts_without_a_restart(library):
    story, asked = library.create_story(cast=["Mira", "Oren"]), threading.Event()
    story.add([{"speaker": "Mira", "text": f"Boat {n} is late.", "present": ["Mira", "Oren"]} for n in range(60)])
    with ModelServer(lambda request: asked.set() or "{}") as server:
        library.models.save(model={"name": "small", "url": server.url})
        assert asked.wait(60)
        library.models.remove()


def test_testing_saves_nothing(library, server):
    assert library.models.test(model={"name": "small", "url": server.url}).ok
    assert not library.models.info().saved
    with pytest.raises(storyken.InvalidInputError, match="no model to test"):
        library.models.test()


def test_a_saved_key_never_follows_a_new_address(library, server, other):
    library.models.save(model={"name": "small", "url": server.url, "key": KEY})
    assert library.models.save(model={"name": "large", "url": server.url + "/"}).model.has_key
    moved = {"name": "large", "url": other.url}
    assert library.models.test(model=moved, reply={"name": "quick"}).ok
    assert library.models.test(reply=moved).ok
    assert not library.models.save(model=moved).model.has_key
    assert KEY not in str(keys_sent_to(other))
    with pytest.raises(storyken.InvalidInputError, match="has no address"):
        library.models.save(reply={"name": "quick", "key": OTHER_KEY})


def test_the_environment_wins_and_its_keys_never_go_to_a_saved_address(library, server, other, monkeypatch):
    library.models.save(model={"name": "saved", "url": other.url}, effort="off")
    monkeypatch.setenv("STORYKEN_REPLY_MODEL_KEY", OTHER_KEY)
    with storyken.open(library.settings.folder, embedder="none") as again:
        assert again.models.test().ok
    for name, value in {"": "given", "_URL": f"{server.url}?key={OTHER_KEY}", "_KEY": KEY}.items():
        monkeypatch.setenv(f"STORYKEN_MODEL{name}", value)
    with storyken.open(library.settings.folder, embedder="none") as again:
        setup = again.models.info()
        assert (setup.model.name, setup.model.url, setup.effort) == ("given", server.url, "off")
        with pytest.raises(storyken.InvalidInputError, match="set by STORYKEN_MODEL "):
            again.models.save(model={"name": "saved", "url": other.url})
        assert again.models.test(auditor={"name": "judge", "url": other.url}).ok
    assert "secret" not in str(keys_sent_to(other))


@pytest.mark.parametrize("url", [None, "nonsense", "ftp://models.test", f"http://me:{KEY}@models.test"])
def test_an_unusable_address_is_refused_in_the_words_of_a_form(library, url):
    with pytest.raises(storyken.InvalidInputError, match="address") as refusal:
        library.models.save(model={"name": "small", "url": url})
    assert KEY not in str(refusal.value)
    assert not library.models.info().saved


def test_a_damaged_file_is_reported_and_can_be_replaced(tmp_path, server):
    (tmp_path / "models.json").write_text(f'{{"model": {{"key": "{KEY}"')
    with storyken.open(tmp_path, embedder="none") as library:
        (warning,) = library.models.info().warnings
        assert KEY not in warning
        assert not library.doctor().ok
        assert library.models.save(model={"name": "small", "url": server.url}).warnings == []
