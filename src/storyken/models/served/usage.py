"""What a server's token counts tell: the cost, and whether it read the whole prompt."""

import re

from genai_prices import calc_price
from pydantic_ai.messages import ModelResponse
from pydantic_ai.usage import RequestUsage

from storyken.errors import ModelError
from storyken.models.chat import Prompt
from storyken.models.served.endpoint import Endpoint
from storyken.models.served.failures import MORE_CONTEXT

# No context is this small, so a lower count is a placeholder, or only what a cache did not cover.
_LEAST_CONTEXT = 128
_MARGIN = 0.8
# No tokenizer fits more than a word, or three letters of a script without spaces, in the average token.
_AT_LEAST_A_TOKEN = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]{1,3}|\w[^\s\u0e00-\u0eff\u3040-\u9fff]*")


def cost_of(response: ModelResponse, endpoint: Endpoint) -> float | None:
    if (billed := (response.provider_details or {}).get("cost")) is not None:
        return float(billed)
    if not response.usage.input_tokens:
        return None
    try:
        if seller := endpoint.dialect.seller:
            price = calc_price(response.usage, endpoint.model, provider_id=seller)
        else:
            price = calc_price(response.usage, endpoint.model, provider_api_url=str(endpoint.base))
    except (LookupError, ValueError):
        return None
    return float(price.total_price)


class CutDetector:
    """Ollama and others cut a prompt to fit their context, and only their count of tokens shows it."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._most_read = 0

    def check(self, prompt: Prompt, usage: RequestUsage) -> None:
        read, cached = usage.input_tokens, usage.cache_read_tokens
        self._most_read = max(self._most_read, read)
        # Some servers leave cached tokens out of the count. Where nearly all are cached, it plainly includes them.
        if not 0.9 * read <= cached <= read:
            read += cached
        if self._endpoint.official or read < _LEAST_CONTEXT:
            return
        least = sum(len(_AT_LEAST_A_TOKEN.findall(message["content"])) for message in prompt.messages)
        # A server that has read as much before has the room, so an unreported cache explains the count.
        if read < _MARGIN * least and self._most_read < least:
            raise ModelError(
                f"{self._endpoint.server} read only {usage.input_tokens} tokens of a prompt of at least {least}: "
                f"{MORE_CONTEXT}"
            )
