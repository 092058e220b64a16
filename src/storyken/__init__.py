"""Story memory for role-play, game NPCs and long fiction. Start with `storyken.open`."""

from importlib import import_module
from typing import TYPE_CHECKING

from storyken.errors import ConflictError as ConflictError
from storyken.errors import EmbedderError as EmbedderError
from storyken.errors import InvalidInputError as InvalidInputError
from storyken.errors import ModelError as ModelError
from storyken.errors import NotFoundError as NotFoundError
from storyken.errors import StorageError as StorageError
from storyken.errors import StorykenError as StorykenError
from storyken.errors import TooLargeError as TooLargeError

if TYPE_CHECKING:
    from storyken.library.api import *  # noqa: F403
else:
    # The engine takes most of a second to import, and `storyken --help` does not need it.
    def __getattr__(name: str) -> object:
        if name == "open":  # all that most programs need, and quicker without the other features' types
            return import_module("storyken.library.library").open
        if name[0].isupper() and name in (api := import_module("storyken.library.api")).__all__:
            return getattr(api, name)
        raise AttributeError(f"module 'storyken' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*globals(), *import_module("storyken.library.api").__all__]
