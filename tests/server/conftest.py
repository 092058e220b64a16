import queue
import threading
from contextlib import ExitStack, contextmanager

import pytest
from starlette.testclient import TestClient

from storyken.server import Server, create_app


@pytest.fixture
def token():
    return "a-token-for-tests"


@pytest.fixture
def stranger(library, token):
    """A client that sends no token."""
    app = create_app(library, token, allowed_hosts=["stories.test"], allowed_origins=["http://tavern.test:8000"])
    with TestClient(app, base_url="http://127.0.0.1:7411") as client:
        yield client


@pytest.fixture
def client(stranger, token):
    with TestClient(stranger.app, str(stranger.base_url), headers={"Authorization": f"Bearer {token}"}) as client:
        yield client


@pytest.fixture
def call(client):
    """Make a request that must succeed, and return its JSON."""

    def call(method, path, /, **body):
        reply = client.request(method, path, json=body or None)
        assert reply.is_success, reply.text
        return reply.json() if reply.content else None

    return call


@pytest.fixture
def story(call):
    """The path of a story in which Oren misses the second of three lines."""
    call("POST", "/v1/stories", id="s", title="The Ledger", cast=[{"name": "Mira"}, {"name": "Oren"}])
    lines = [
        {"id": "a", "speaker": "Oren", "text": "The ferry is late.", "present": ["Mira", "Oren"]},
        {"id": "b", "speaker": "Mira", "text": "The ledger is under the chapel.", "present": ["Mira"]},
        {"id": "c", "speaker": "Oren", "text": "Here comes the ferry.", "present": ["Mira", "Oren"]},
    ]
    call("POST", "/v1/stories/s/events", events=lines)
    return "/v1/stories/s"


@pytest.fixture(params=["stories", "worlds"])
def holder(request, call):
    body = {"cast": ["Mira"]} if request.param == "stories" else {"name": "Harbour", "characters": ["Mira"]}
    return f"/v1/{request.param}/" + call("POST", f"/v1/{request.param}", **body)["id"]


@pytest.fixture
def timeline(call):
    return lambda story: [event["id"] for event in call("GET", f"{story}/events")["events"]]


@pytest.fixture
def start(library):
    """Start a real server on a thread and a free port, and return the link that it announces."""

    @contextmanager
    def running(library):
        server, links = Server(library, port=0), queue.Queue()
        thread = threading.Thread(target=server.run, args=[links.put], daemon=True)
        thread.start()
        try:
            yield links.get(timeout=60)
        finally:
            server.stop()
            thread.join(60)

    with ExitStack() as servers:
        yield lambda served=library: servers.enter_context(running(served))
