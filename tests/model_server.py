"""A stand-in for an OpenAI-compatible server, over real HTTP on loopback.

with ModelServer(lambda request: "Hello.") as server:
    connect("any", server.url, None, 5).complete(prompt)
assert server.requests[0]["messages"]
"""

import json
import re
import socket
import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    """An answer with more to it than text. A handler may also return the `text` alone."""

    text: str | Iterable[str] = ""  # a generator can hold up a stream between its pieces
    reasoning: str = ""
    finish: str = "stop"  # or "length" or "content_filter"
    usage: dict | None = None  # in the wire format; by default a fair count

    def pieces(self):
        return re.findall(r"\s*\S+|\s+", self.text) if isinstance(self.text, str) else self.text


@dataclass
class Raw:
    """Any other response, such as an error. A body that is not a string is sent as JSON."""

    status: int
    body: object = ""
    headers: dict = field(default_factory=dict)


@dataclass
class Call:
    path: str
    headers: dict
    client_port: int


class ModelServer:
    """`handler` maps a request's JSON to the answer's text, a `Reply` or a `Raw`. If it raises, the line drops."""

    base = "/v1"
    route = "/v1/chat/completions"

    def __init__(self, handler=lambda request: "Hello there."):
        self.handler = handler
        self.requests = []  # the JSON of each
        self.calls = []  # the rest of each
        self.hung_up = threading.Event()  # a client left before the end of an answer

    def __enter__(self):
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner, self._http.lines = self, []
        self.url = f"http://127.0.0.1:{self._http.server_port}{self.base}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()
        for line in self._http.lines:
            with suppress(OSError):
                line.shutdown(socket.SHUT_RDWR)

    def streams(self, request, path):
        return request.get("stream")

    def whole(self, request, reply):
        message = {"role": "assistant", "content": "".join(reply.pieces())}
        if reply.reasoning:
            message["reasoning_content"] = reply.reasoning
        choice = {"index": 0, "message": message, "finish_reason": reply.finish}
        return _envelope(request, "chat.completion", [choice]) | {"usage": _usage(request, reply)}

    def events(self, request, reply):
        def chunk(delta, finish=None):
            choice = {"index": 0, "delta": delta, "finish_reason": finish}
            return event(_envelope(request, "chat.completion.chunk", [choice]))

        yield chunk({"role": "assistant"})
        if reply.reasoning:
            yield chunk({"reasoning_content": reply.reasoning})
        for piece in reply.pieces():
            yield chunk({"content": piece})
        yield chunk({}, reply.finish)
        if request.get("stream_options", {}).get("include_usage"):
            yield event(_envelope(request, "chat.completion.chunk", []) | {"usage": _usage(request, reply)})
        yield "data: [DONE]\n\n"


def event(data, name=None):
    return (f"event: {name}\n" if name else "") + f"data: {json.dumps(data)}\n\n"


def _envelope(request, kind, choices):
    return {"id": "1", "object": kind, "created": 1, "model": request["model"], "choices": choices}


def _usage(request, reply):
    read = len(json.dumps(request["messages"])) // 3
    written = len(reply.text) // 4 + 1 if isinstance(reply.text, str) else 1
    usage = {"prompt_tokens": read, "completion_tokens": written} | (reply.usage or {})
    return {"total_tokens": usage["prompt_tokens"] + usage["completion_tokens"]} | usage


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.lines.append(self.connection)
        try:
            super().handle()
        except ConnectionError:
            self.server.owner.hung_up.set()

    def do_POST(self):
        owner = self.server.owner
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        owner.requests.append(request)
        headers = {name.lower(): value for name, value in self.headers.items()}
        owner.calls.append(Call(self.path, headers, self.client_address[1]))
        known = re.fullmatch(owner.route, self.path.partition("?")[0])
        reply = owner.handler(request) if known else Raw(404, "no such route")
        if not isinstance(reply, Reply | Raw):
            reply = Reply(reply)
        if isinstance(reply, Raw):
            self._send(reply)
        elif owner.streams(request, self.path):
            self._start(200, {"content-type": "text/event-stream", "transfer-encoding": "chunked"})
            for data in map(str.encode, owner.events(request, reply)):
                self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
            self.wfile.write(b"0\r\n\r\n")
        else:
            self._send(Raw(200, owner.whole(request, reply)))

    def _send(self, raw):
        kind, text = (
            ("text/html", raw.body) if isinstance(raw.body, str) else ("application/json", json.dumps(raw.body))
        )
        self._start(raw.status, {"content-type": kind, "content-length": len(text.encode())} | raw.headers)
        self.wfile.write(text.encode())

    def _start(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *_):
        pass
