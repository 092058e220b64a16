"""The scripted model's answers, served over HTTP, where a request does not name its purpose."""

import json
from types import SimpleNamespace

from tests.scripted import DEFAULTS


def purpose_of(request):
    text = json.dumps(request)
    if request.get("stream") and "Write story only" in text:
        return "reply"
    signs = {
        "You keep the memory of": "learn",
        "description of a character": "create",
        "who is in the scene": "place",
        "<passage>": "perceive",
        "<pages>": "summarize",
    }
    return next((purpose for sign, purpose in signs.items() if sign in text), "other")


class Served:
    """`answers` is as for `ScriptedModel`, and may hold a `Reply` or a `Raw`. Each in `replies` is used once."""

    def __init__(self):
        self.answers, self.replies, self.server = DEFAULTS | {"other": {}}, [], None

    def handle(self, request):
        purpose = purpose_of(request)
        answer = self.replies.pop(0) if purpose == "reply" and self.replies else self.answers[purpose]
        if callable(answer):
            schema = request.get("response_format", {}).get("json_schema", {}).get("schema")
            answer = answer(SimpleNamespace(messages=request["messages"], schema=schema))
        return json.dumps(answer) if isinstance(answer, dict) else answer
