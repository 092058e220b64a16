"""Builds pydantic-ai's model for each wire format. Each SDK is slow to import, so only the one in use is."""

import httpx2
from pydantic_ai.models import Model

from storyken.models.served.endpoint import Endpoint

# Keeps an SDK from looking for a key of its own. The transport swaps it for the real one.
NO_KEY = "unset"


def sdk_model(endpoint: Endpoint, client: httpx2.AsyncClient) -> Model:
    match endpoint.dialect.wire:
        case "anthropic":
            return _anthropic(endpoint, client)
        case "gemini":
            return _gemini(endpoint, client)
        case "openai":
            from storyken.models.served.completions import completions_model

            return completions_model(endpoint, client, NO_KEY)


def takes_temperature(model: Model) -> bool:
    """Anthropic's API takes none, nor does an OpenAI model that reasons. pydantic-ai would drop it with a warning."""
    reasons = model.system == "openai" and model.profile.get("thinking_enabled_by_default")
    return model.system != "anthropic" and not reasons


def _anthropic(endpoint: Endpoint, client: httpx2.AsyncClient) -> Model:
    from anthropic import AsyncAnthropic
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    sdk = AsyncAnthropic(
        api_key=NO_KEY, base_url=endpoint.base, http_client=client, max_retries=0, timeout=None, open_telemetry=False
    )
    return AnthropicModel(endpoint.model, provider=AnthropicProvider(anthropic_client=sdk))


def _gemini(endpoint: Endpoint, client: httpx2.AsyncClient) -> Model:
    from google.genai.client import Client, DebugConfig
    from google.genai.types import HttpOptions, HttpRetryOptions
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider

    options = HttpOptions(
        base_url=str(endpoint.base),
        api_version="v1beta",
        httpx_async_client=client,
        retry_options=HttpRetryOptions(attempts=1),
    )
    no_replay = DebugConfig(client_mode=None, replays_directory=None, replay_id=None)
    sdk = Client(vertexai=False, api_key=NO_KEY, http_options=options, debug_config=no_replay)
    return GoogleModel(endpoint.model, provider=GoogleProvider(client=sdk))
