"""A reply that is to be checked is fetched whole, mended, and only then streamed."""

from collections.abc import Callable, Iterator

from storyken.errors import ModelError
from storyken.library.proxy.request import calls_tools, text_of
from storyken.library.proxy.results import Json


def unstreamed(body: Json) -> Json:
    return {name: value for name, value in body.items() if name != "stream_options"} | {"stream": False}


def mended(completion: Json, mend: Callable[[str], str]) -> Json:
    choices = completion.get("choices") if isinstance(completion, dict) else None
    if not isinstance(choices, list) or not all(
        isinstance(c, dict) and isinstance(c.get("message"), dict) for c in choices
    ):
        raise ModelError("The upstream's answer is not a chat completion, so it could not be checked.")

    def one(choice: Json) -> Json:
        message = choice["message"]
        if (text := mend(written := text_of(message))) == written:
            return choice
        # The log probabilities would spell out what was cut.
        choice = choice | {"message": message | {"content": text}, "logprobs": None}
        return choice if text or calls_tools(message) else choice | {"finish_reason": "content_filter"}

    return completion | {"choices": list(map(one, choices))}


def chunks(completion: Json, request: Json) -> Iterator[Json]:
    """A whole completion, as the stream that the request asked for."""
    frame = {name: value for name, value in completion.items() if name != "usage"} | {"object": "chat.completion.chunk"}
    for at, choice in enumerate(completion["choices"]):
        delta, index = dict(choice["message"]), choice.get("index", at)
        if calls := delta.get("tool_calls"):
            delta["tool_calls"] = [call | {"index": order} for order, call in enumerate(calls)]
        rest = {name: value for name, value in choice.items() if name != "message"}
        yield frame | {"choices": [rest | {"index": index, "delta": delta, "finish_reason": None}]}
        yield frame | {"choices": [{"index": index, "delta": {}, "finish_reason": choice.get("finish_reason")}]}
    if isinstance(options := request.get("stream_options"), dict) and options.get("include_usage"):
        yield frame | {"choices": [], "usage": completion.get("usage")}
