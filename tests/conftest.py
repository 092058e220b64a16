import os

import pytest

import storyken
from storyken.library.engine import configured_embedder
from storyken.library.settings import Settings
from tests.embedders import HashEmbedder
from tests.scripted import ScriptedModel


def pytest_configure():
    """No test may see the developer's own settings. Only the folder of downloaded models is shared."""
    for name in [name for name in os.environ if name.startswith("STORYKEN_") and name != "STORYKEN_MODEL_CACHE"]:
        del os.environ[name]


@pytest.fixture(autouse=True)
def _own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("STORYKEN_HOME", str(tmp_path / "home"))


@pytest.fixture
def embedder():
    return HashEmbedder()


@pytest.fixture
def library(tmp_path, embedder):
    """A library with a stand-in embedder."""
    with storyken.open(tmp_path / "library", embedder=embedder) as library:
        yield library


@pytest.fixture(scope="session")
def real_embedder():
    """The default model, downloaded once."""
    try:
        return configured_embedder(Settings())
    except storyken.EmbedderError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(f"needs the default embedding model: {error}")


@pytest.fixture
def real_library(tmp_path, real_embedder):
    """A library with the default model, for tests of meaning."""
    with storyken.open(tmp_path / "library", embedder=real_embedder) as library:
        yield library


@pytest.fixture
def model():
    return ScriptedModel()


@pytest.fixture
def minded(tmp_path, embedder, model):
    """A library with a scripted chat model, which works only when it is asked to."""
    with storyken.open(tmp_path / "library", embedder=embedder, model=model, background=False) as library:
        yield library
