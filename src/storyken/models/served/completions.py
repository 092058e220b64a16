"""OpenAI's Chat Completions format, at OpenAI or at any server that imitates it."""

from typing import Any

import httpx2
from openai import AsyncOpenAI
from openai.types import CompletionUsage
from openai.types.chat import ChatCompletion, ChatCompletionChunk
from pydantic_ai.exceptions import ModelHTTPError
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIStreamedResponse
from pydantic_ai.profiles.openai import OpenAIModelProfile
from pydantic_ai.providers.openai import OpenAIProvider
from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

from storyken.models.served.endpoint import Endpoint

_PROFILE = OpenAIModelProfile(
    supports_json_schema_output=True,  # until the server says otherwise
    thinking_tags=("<\0>", "</\0>"),  # none: `thinking.py` knows more kinds, and leaves those inside JSON alone
    openai_chat_streaming_repeats_usage_totals=True,
)


def completions_model(endpoint: Endpoint, client: httpx2.AsyncClient, key: str) -> OpenAIChatModel:
    sdk = AsyncOpenAI(api_key=key, base_url=endpoint.base, http_client=client, max_retries=0, timeout=None)
    if endpoint.dialect.seller:
        return _Model(endpoint.model, provider=OpenAIProvider(openai_client=sdk), profile=_PROFILE)
    # A local model's name says nothing sure about its server, so nothing is guessed from it.
    provider = OpenAICompatibleProvider("compatible", openai_client=sdk, profile=lambda _: _PROFILE)
    return _Model(endpoint.model, provider=provider)


def _billed(usage: CompletionUsage | None) -> dict[str, Any]:
    """OpenRouter adds the price of a request to its usage."""
    cost = getattr(usage, "cost", None)
    return {"cost": float(cost)} if isinstance(cost, int | float) else {}


class _Stream(OpenAIStreamedResponse):
    def _map_chunk_provider_details(self, chunk: ChatCompletionChunk) -> dict[str, Any] | None:
        return _billed(chunk.usage)


class _Model(OpenAIChatModel):
    @property
    def streamed_response_cls(self) -> type[OpenAIStreamedResponse]:
        return _Stream

    def validate_completion(self, response: ChatCompletion) -> Any:
        if problem := getattr(response, "error", None):  # OpenRouter sends these with status 200
            code = problem.get("code") if isinstance(problem, dict) else None
            raise ModelHTTPError(code if isinstance(code, int) else 500, self.model_name, problem)
        # Small servers leave out what OpenAI always sends.
        response.id, response.object = response.id or "", "chat.completion"
        response.model = response.model or self.model_name
        for index, choice in enumerate(response.choices or ()):
            choice.index = index
            if choice.message:
                choice.message.role = "assistant"
        return super().validate_completion(response)

    def _process_provider_details(self, response: ChatCompletion) -> dict[str, Any] | None:
        return (super()._process_provider_details(response) or {}) | _billed(response.usage)
