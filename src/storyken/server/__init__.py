"""The REST server: a thin shell over the Python API."""

from storyken.server.app import create_app
from storyken.server.serving import Server, serve

__all__ = ["Server", "create_app", "serve"]
