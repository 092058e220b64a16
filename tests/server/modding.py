"""A game's side of the protocol, and a stand-in for an audio server, both over real HTTP on loopback."""

import io
import json
import threading
import uuid
import wave
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from typing import NamedTuple

from tests.server import wire

MIRA, OREN = {"id": "mira", "name": "Mira"}, {"id": "oren", "name": "Oren"}
BODIES = {
    "turn": {"session_id": "s", "npc": MIRA, "player": {"name": "Ash"}, "text": "Hello."},
    "event": {"session_id": "s", "type": "item_given", "text": "A ring changes hands."},
    "cancel": {"session_id": "s", "npc_id": "mira"},
    "result": {"session_id": "s", "npc_id": "mira", "results": [{"name": "follow_player", "status": "handled"}]},
    "decision": {
        "transcript": "Good day.",
        "baseline_id": "mira",
        "candidates": [MIRA, OREN | {"cues": ["ferry", "boat"]}],
    },
    "speak": {"text": "Hello."},
}
LEFT_OUT = object()


class Answer(NamedTuple):
    status: int
    headers: object
    content: bytes

    def __getitem__(self, name):
        return self.json[name]

    @property
    def json(self):
        return json.loads(self.content)

    @property
    def error(self):
        body = self.json
        assert (body["protocol"], body["ok"], set(body["error"])) == (1, False, {"code", "message"})
        assert body.get("request_id") == self.headers["X-Request-Id"]
        return self.status, body["error"]["code"]


class Mod:
    def __init__(self, link):
        self.link, self.token = link, link.partition("token=")[2]

    def raw(self, method, path, body=None, **headers):
        headers = {"Authorization": f"Bearer {self.token}"} | {k.replace("_", "-"): v for k, v in headers.items()}
        with wire.connect(self.link) as connection:
            connection.request(method, path, body, {name: value for name, value in headers.items() if value})
            reply = connection.getresponse()
            return Answer(reply.status, reply.headers, reply.read())

    def body(self, endpoint, /, **fields):
        fields = {"protocol": 1, "request_id": uuid.uuid4().hex, **BODIES[endpoint], **fields}
        return json.dumps({name: value for name, value in fields.items() if value is not LEFT_OUT}).encode()

    def send(self, endpoint, /, **fields):
        return self.raw("POST", f"/game/{endpoint}.php", self.body(endpoint, **fields))

    def ok(self, endpoint, /, **fields):
        answer = self.send(endpoint, **fields)
        assert (answer.status, answer["protocol"], answer["ok"]) == (200, 1, True), answer.content
        assert answer["request_id"] == answer.headers["X-Request-Id"]
        return answer.json

    def rest(self, method, path, **body):
        answer = self.raw(method, f"/v1/stories/{path}", json.dumps(body) if body else None)
        assert answer.status < 300, answer.content


def wav(frames=160):
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, 16_000, 0, "NONE", ""))
        sound.writeframes(b"\1\0" * frames)
    return file.getvalue()


@contextmanager
def audio_server():
    """It answers with its `status`, `headers` and `body`, and notes each request in `asked`."""
    state = SimpleNamespace(status=200, headers={}, body=wav(), asked=[])

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            state.asked.append((self.path, self.headers, self.rfile.read(int(self.headers["content-length"]))))
            self.send_response(state.status)
            for name, value in {"content-length": len(state.body), **state.headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(state.body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        state.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield state
        finally:
            server.shutdown()
