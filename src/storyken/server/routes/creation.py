"""Building a character's mind from a description."""

from pydantic import Field

from storyken.library.library import Library
from storyken.library.outcomes import Created
from storyken.server.routing import Fields, Topic
from storyken.story.fields import Id, Name, Names, Prose

topic = Topic("Creating a character")


class Description(Fields):
    name: Name
    description: Prose
    story: Id | None = Field(default=None, description="The id of a story to store them in.")
    world: Name | None = Field(default=None, description="The id or the name of a world to store them in.")
    pronouns: Name | None = None
    groups: Names = Field(default=(), description="The groups that they belong to, whose lore they may know.")


@topic.route("POST", "/v1/characters", lane="work")
def create_character(library: Library, body: Description) -> Created:
    """Have the model build a sheet, traits and core memories from a description

    With neither `story` nor `world`, nothing is stored. Someone who exists already gets only what they lack.
    """
    story = library.story_by_id(body.story) if body.story else None
    return library.create_character(
        body.name, body.description, story=story, world=body.world, pronouns=body.pronouns, groups=body.groups
    )
