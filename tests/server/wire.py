"""A client for tests that need a real socket."""

import http.client
import json
import time
from contextlib import closing
from urllib.parse import urlsplit


def connect(link):
    return closing(http.client.HTTPConnection(urlsplit(link).netloc, timeout=60))


def ask(connection, link, method, path, body=None):
    content = json.dumps(body) if isinstance(body, dict) else body
    connection.request(method, path, content, {"Authorization": f"Bearer {link.partition('token=')[2]}"})


def answer(connection):
    reply = connection.getresponse()
    return reply.status, json.loads(reply.read())


def send(connection, link, method, path, body=None):
    ask(connection, link, method, path, body)
    return answer(connection)


def events(lines):
    """Each server-sent event's name and data, as it arrives."""
    for line in lines:
        field, _, value = line.decode().rstrip("\n").partition(": ")
        if field == "event":
            name = value
        elif field == "data":
            yield name, json.loads(value)


def until(condition):
    deadline = time.monotonic() + 30
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found
