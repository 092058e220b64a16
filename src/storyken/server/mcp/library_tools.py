"""The tools that only a connection to the whole library has."""

from typing import Annotated

from pydantic import Field

from storyken.library.library import Library
from storyken.server.mcp.parameters import Listed
from storyken.server.mcp.toolbox import Toolbox
from storyken.story.fields import Id, Name, Names

tools = Toolbox()


@tools.tool("List stories")
def list_stories(library: Library, limit: Listed = 100) -> object:
    """The id and title of each story, newest first. The other tools take either as `story`."""
    stories = sorted(library.stories(), key=lambda story: story.created)[::-1]
    return {"stories": [{"id": story.id, "title": story.title} for story in stories[:limit]], "total": len(stories)}


@tools.tool("Start a story", "adds")
def create_story(
    library: Library,
    title: Name,
    cast: Annotated[Names, Field(description="The characters' names. Anyone else joins when they first speak.")] = (),
    player: Annotated[Name | None, Field(description="The character whom the user plays, if any.")] = None,
    id: Annotated[Id | None, Field(description="Your own id. Made for you if left out.")] = None,
) -> object:
    """Start an empty story, and return its id."""
    return {"id": library.create_story(title, cast=cast, player=player, id=id).id}
