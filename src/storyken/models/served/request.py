"""A prompt in pydantic-ai's terms, less the options that the server has rejected."""

import re
from collections.abc import Set
from copy import deepcopy

from pydantic_ai.exceptions import ModelFeatureUnsupportedError, ModelSchemaTooComplexError, UserError
from pydantic_ai.messages import ModelMessage, ModelRequest, ModelResponse, SystemPromptPart, TextPart, UserPromptPart
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings

from storyken.models.chat import Prompt
from storyken.models.served.endpoint import Dialect
from storyken.models.served.failures import complaint, status_of, too_long

_UNKNOWN = r"(?=.*(unsupported|not supported|unknown|unrecogni[sz]ed|unexpected|not permitted|not allowed))"
# Each option that a request can do without, and how a server that rejects it says so.
_COMPLAINTS = {
    "schema": r"response.?format|schema|structured.?output|output.?(config|format)|grammar|json mode|response.?mime",
    "temperature": r"temperature",
    "stop": r"\bstop(\b|.?sequences)",
    "stream_options": r"stream.?options|include.?usage",
    # A complaint about the number is no reason to go without a limit.
    "max_tokens": rf"^{_UNKNOWN}.*\bmax_tokens",
    "max_completion_tokens": rf"^{_UNKNOWN}.*\bmax_completion_tokens",
}


class Request:
    def __init__(self, prompt: Prompt, dialect: Dialect, rejected: Set[str], *, streamed: bool) -> None:
        self._prompt, self._dialect, self._rejected = prompt, dialect, rejected
        # Anthropic rejects blank stops. Whatever is not sent is still applied to the answer.
        stops = [stop for stop in prompt.stop if (stop.strip() if dialect.wire == "anthropic" else stop)]
        self._stops = stops[: dialect.most_stops]
        self._length_field = next((name for name in dialect.length_fields if name not in rejected), None)
        wanted = {
            "stream_options": streamed and dialect.wire == "openai",
            "temperature": prompt.temperature is not None,
            "stop": bool(self._stops),
            "schema": prompt.schema is not None,
            self._length_field or "": bool(self._length_field),
        }
        self._options = [name for name, on in wanted.items() if on and name not in rejected]

    def messages(self) -> list[ModelMessage]:
        messages: list[ModelMessage] = []
        for message in self._prompt.messages:
            text = message["content"]
            if message["role"] == "assistant":
                messages.append(ModelResponse([TextPart(text)]))
            else:
                messages.append(
                    ModelRequest([(SystemPromptPart if message["role"] == "system" else UserPromptPart)(text)])
                )
        return messages

    def settings(self) -> ModelSettings:
        settings = ModelSettings()
        if "temperature" in self._options and self._prompt.temperature is not None:
            settings["temperature"] = self._prompt.temperature
        if "stop" in self._options:
            settings["stop_sequences"] = self._stops
        if self._dialect.wire != "openai":
            settings["max_tokens"] = self._prompt.max_tokens
            return settings
        from openai import omit

        body: dict[str, object] = {self._length_field: self._prompt.max_tokens} if self._length_field else {}
        if "stream_options" in self._rejected:
            body["stream_options"] = omit
        settings["extra_body"] = body
        return settings

    def parameters(self) -> ModelRequestParameters:
        if "schema" not in self._options:
            return ModelRequestParameters()
        # OpenAI's own profile works out whether a schema can be strict. LM Studio rejects a null there.
        strict = None if self._dialect.seller else False
        shape = OutputObjectDefinition(deepcopy(dict(self._prompt.schema or {})), name="answer", strict=strict)
        return ModelRequestParameters(output_mode="native", output_object=shape, prompted_output_template=False)

    def blamed(self, error: Exception) -> str | None:
        """The option to leave out of another try, if one may have caused the error."""
        status, words = status_of(error), complaint(error).lower()
        if status is None:
            unfit = isinstance(error, ModelFeatureUnsupportedError | ModelSchemaTooComplexError | UserError)
            return "schema" if unfit and "schema" in self._options else None
        if status not in (400, 404, 422, 500, 501) or too_long(error):
            return None
        for option in self._options:
            if re.search(_COMPLAINTS[option], words):
                return option
        # Of all the options, a schema is the one that servers reject without saying so.
        vague = status in (400, 422) and not re.search(r"api.?key|credit|billing|max_\w*tokens", words)
        return "schema" if vague and "schema" in self._options else None
