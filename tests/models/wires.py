"""Stand-ins for Anthropic's and Gemini's servers, and what the tests of all three formats share."""

from storyken.models.chat import Prompt
from storyken.models.providers import connect
from tests.model_server import ModelServer, Raw, event

KEY = "opensesame42"
SCHEMA = {"type": "object", "properties": {"mood": {"type": "string"}}, "required": ["mood"]}


class AnthropicServer(ModelServer):
    base = ""
    route = "/v1/messages"

    def whole(self, request, reply):
        thinking = [{"type": "thinking", "thinking": reply.reasoning, "signature": "s"}] if reply.reasoning else []
        content = [*thinking, {"type": "text", "text": "".join(reply.pieces())}]
        return self._message(request, reply) | {"content": content, "stop_reason": self._finish(reply)}

    def events(self, request, reply):
        def named(kind, **data):
            return event({"type": kind, **data}, kind)

        message = self._message(request, reply)
        yield named("message_start", message=message)
        blocks = [("thinking", [reply.reasoning])] * bool(reply.reasoning) + [("text", reply.pieces())]
        for index, (kind, pieces) in enumerate(blocks):
            yield named("content_block_start", index=index, content_block={"type": kind, kind: "", "signature": ""})
            for piece in pieces:
                yield named("content_block_delta", index=index, delta={"type": f"{kind}_delta", kind: piece})
            yield named("content_block_stop", index=index)
        yield named("message_delta", delta={"stop_reason": self._finish(reply)}, usage=message["usage"])
        yield named("message_stop")

    def _message(self, request, reply):
        usage = reply.usage or {"input_tokens": 20, "output_tokens": 5}
        envelope = {"id": "1", "type": "message", "role": "assistant", "model": request["model"]}
        return envelope | {"content": [], "usage": usage}

    def _finish(self, reply):
        return {"stop": "end_turn", "length": "max_tokens", "content_filter": "refusal"}[reply.finish]


class GeminiServer(ModelServer):
    base = ""
    route = "/v1beta/models/[^/]+:(generateContent|streamGenerateContent)"

    def streams(self, request, path):
        return ":streamGenerateContent" in path

    def whole(self, request, reply):
        return self._last(reply, [*self._thought(reply), {"text": "".join(reply.pieces())}])

    def events(self, request, reply):
        for part in self._thought(reply):
            yield event(self._candidate([part]))
        for piece in reply.pieces():
            yield event(self._candidate([{"text": piece}]))
        yield event(self._last(reply, [{"text": ""}]))

    def _thought(self, reply):
        return [{"text": reply.reasoning, "thought": True}] if reply.reasoning else []

    def _candidate(self, parts, **more):
        return {"candidates": [{"content": {"role": "model", "parts": parts}, **more}]}

    def _last(self, reply, parts):
        finish = {"stop": "STOP", "length": "MAX_TOKENS", "content_filter": "SAFETY"}[reply.finish]
        usage = reply.usage or {"promptTokenCount": 20, "candidatesTokenCount": 5}
        return self._candidate(parts, finishReason=finish) | {"usageMetadata": usage}


SERVERS = {
    "llama3:8b": ModelServer,
    "openai:gpt-4.1-mini": ModelServer,
    "anthropic:claude-sonnet-4-6": AnthropicServer,
    "gemini:gemini-3.1-flash-lite": GeminiServer,
}
LOCAL, OPENAI, ANTHROPIC, GEMINI = SERVERS


def prompt(text="Hello?", *, max_tokens=50, **options):
    return Prompt("test", [{"role": "user", "content": text}], max_tokens, **options)


def failure(status, message):
    """An error in a shape that all three SDKs read."""
    return Raw(status, {"type": "error", "error": {"code": status, "type": "error", "message": message}})


def whole(model, asked):
    return model.complete(asked)


def streamed(model, asked):
    *pieces, answer = model.stream(asked)
    assert "".join(pieces) == answer.text
    return answer


def model_at(server, name=LOCAL, timeout=20):
    return connect(name, server.url, KEY, timeout)
