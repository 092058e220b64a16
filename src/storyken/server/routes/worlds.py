"""Making, listing, renaming and deleting worlds."""

from dataclasses import dataclass

from pydantic import Field

from storyken import limits
from storyken.library.library import Library
from storyken.library.results import WorldInfo
from storyken.library.world import World
from storyken.server.routing import WORLD, Fields, Topic
from storyken.story.fields import Name
from storyken.story.world import Character, Entry

topic = Topic("Worlds")


class WorldName(Fields):
    name: Name


class NewWorld(WorldName):
    characters: list[Character] = Field(default=[], max_length=limits.LIST_ITEMS)
    entries: list[Entry] = Field(default=[], max_length=limits.LIST_ITEMS)


@dataclass(frozen=True, slots=True)
class WorldList:
    worlds: list[WorldInfo]


@topic.route("POST", "/v1/worlds")
def create_world(library: Library, body: NewWorld) -> WorldInfo:
    """Make a world"""
    return library.create_world(**body.sent()).info()


@topic.route("GET", "/v1/worlds")
def list_worlds(library: Library) -> WorldList:
    """List the worlds"""
    return WorldList(library.worlds())


@topic.route("GET", WORLD)
def get_world(world: World) -> WorldInfo:
    """Get a world"""
    return world.info()


@topic.route("PATCH", WORLD)
def rename_world(world: World, body: WorldName) -> WorldInfo:
    """Rename a world"""
    return world.rename(body.name)


@topic.route("DELETE", WORLD)
def delete_world(world: World) -> None:
    """Erase a world

    Stories keep their own copies. While a story follows the world, this gets 409.
    """
    world.delete()
