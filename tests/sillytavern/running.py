"""Real SillyTavern and a real storyken server, on loopback."""

import json
import os
import queue
import shutil
import socket
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import yaml

from storyken.server import Server
from tests.browser import needed

CONTEXT_TOKENS = 3000
# Each of these would contact something beyond this machine, or open a window.
_OFF = [
    "listen",
    "browserLaunch.enabled",
    "extensions.autoUpdate",
    "extensions.models.autoDownload",
    "enableDownloadableTokenizers",
    "enableServerPluginsAutoUpdate",
    "whitelistDockerHosts",
]


@contextmanager
def sillytavern(folder, upstream):
    """Runs it with its config and data in `folder`, and yields its address."""
    source = Path(needed(os.environ.get("TEST_SILLYTAVERN"), "SillyTavern"))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    _configure(source, folder, port)
    _seed(source, folder / "data" / "default-user", upstream)
    command = [needed(shutil.which("node"), "Node.js"), "server.js", "--configPath", folder / "config.yaml"]
    log = folder / "log.txt"
    with log.open("w") as out, subprocess.Popen(command, cwd=source, stdout=out, stderr=out) as process:
        try:
            deadline = time.monotonic() + 300
            while not _listening(port):
                assert process.poll() is None, log.read_text()
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def _listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


def _configure(source, folder, port):
    config = yaml.safe_load((source / "default" / "config.yaml").read_text())
    for path in _OFF:
        *sections, key = path.split(".")
        section = config
        for name in sections:
            section = section[name]
        assert key in section
        section[key] = False
    (folder / "config.yaml").write_text(yaml.safe_dump(config | {"port": port, "dataRoot": str(folder / "data")}))


def _seed(source, user, upstream):
    """Its default backend is an online service."""
    settings = json.loads((source / "default" / "content" / "settings.json").read_text())
    settings |= {"firstRun": False, "main_api": "openai", "username": "Ash"}
    settings["oai_settings"] |= {
        "chat_completion_source": "custom",
        "custom_url": upstream,
        "custom_model": "recorder",
        "openai_max_context": CONTEXT_TOKENS,
        "stream_openai": True,
    }
    settings["power_user"] |= {"reduced_motion": True, "fast_ui_mode": True, "chat_truncation": 20}
    user.mkdir(parents=True)
    (user / "settings.json").write_text(json.dumps(settings))


class Storyken:
    """A server that can be stopped, and started again on the same port."""

    def __init__(self, library):
        self.library, self.port = library, 0

    def start(self):
        self._server, links = Server(self.library, port=self.port), queue.Queue()
        self._thread = threading.Thread(target=self._server.run, args=[links.put], daemon=True)
        self._thread.start()
        self.link = links.get(timeout=60)
        self.port = urlsplit(self.link).port
        return self

    def stop(self, *_):
        self._server.stop()
        self._thread.join(60)

    __enter__, __exit__ = start, stop
