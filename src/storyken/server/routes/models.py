"""Setting up chat models."""

from typing import Any

from storyken.library.kept_models import ModelChoices
from storyken.library.library import Library
from storyken.library.model_setup import ModelSetup
from storyken.library.outcomes import Diagnosis
from storyken.server.routing import Topic

topic = Topic("Models")


def _sent(body: ModelChoices) -> dict[str, Any]:
    return body.model_dump(exclude_unset=True)


@topic.route("GET", "/v1/models")
def get_models(library: Library) -> ModelSetup:
    """See the chat models, the embedder and the total cost

    It makes no model request, and never shows a key.
    """
    return library.models.info()


@topic.route("PATCH", "/v1/models")
def save_models(library: Library, body: ModelChoices) -> ModelSetup:
    """Set up chat models

    They are used at once, and kept in the data folder. What the environment sets cannot be changed.
    """
    return library.models.save(**_sent(body))


@topic.route("POST", "/v1/models/test", lane="work")
def test_models(library: Library, body: ModelChoices) -> Diagnosis:
    """Try the chat models as they would be with these changes

    It makes up to three requests of each, and saves nothing. A check that fails is reported with status 200.
    """
    return library.models.test(**_sent(body))


@topic.route("DELETE", "/v1/models")
def remove_models(library: Library) -> ModelSetup:
    """Forget the saved models and their keys"""
    return library.models.remove()
