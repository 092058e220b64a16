"""Exports of whole stories and worlds."""

from storyken.library.engine import Engine
from storyken.store.database import Connection


def export_story(engine: Engine, story: str) -> bytes:
    raise NotImplementedError


def export_world(engine: Engine, connection: Connection, world: str) -> bytes:
    raise NotImplementedError
