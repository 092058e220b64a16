"""Turns a model's name and address into a `ChatModel`."""

from storyken.errors import ModelError
from storyken.models.chat import ChatModel
from storyken.models.served.endpoint import Endpoint


def connect(model: str, url: str | None, key: str | None, timeout: float) -> ChatModel:
    """Makes no request.

    `model` is "anthropic:NAME", "gemini:NAME", "openai:NAME", or any other name for an OpenAI-compatible server at
    `url`. `timeout` bounds a whole `complete`, and each silence in a `stream`, in seconds.
    """
    endpoint = Endpoint.of(model, url, key)
    if not timeout > 0:
        raise ModelError("the model's time-out must be more than 0 seconds")
    # pydantic-ai is slow to import, and most commands need no model.
    from storyken.models.served.model import ServedModel

    return ServedModel(endpoint, timeout)
