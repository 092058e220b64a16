"""The game's options, which hold for every save."""

from collections.abc import Mapping

from storyken.store import preferences
from storyken.store.database import Connection
from storyken.story.fields import checked
from storyken.story.game import GameOptions

_KIND = "game"


def game_options(connection: Connection) -> GameOptions:
    return GameOptions.model_validate_json(preferences.get(connection, _KIND) or "{}")


def change(connection: Connection, changes: Mapping[str, object]) -> GameOptions:
    options: GameOptions = checked(
        GameOptions, game_options(connection).model_dump(exclude_unset=True) | dict(changes), ""
    )
    preferences.put(connection, _KIND, "", options.model_dump_json(exclude_unset=True))
    return options
