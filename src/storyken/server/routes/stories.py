"""Starting, listing, changing and deleting stories."""

from dataclasses import dataclass

from pydantic import Field

from storyken import limits
from storyken.library.library import Library
from storyken.library.listing import PAGE, Listing, Offset, PageSize
from storyken.library.results import Moved, StoryInfo, StorySummary
from storyken.library.searching import Sought
from storyken.library.shelf import Shelved, StoryKind
from storyken.library.story import Story
from storyken.server.routing import STORY, Fields, Topic
from storyken.story.fields import Id, Name
from storyken.story.world import Character, Effort, Entry, Mode

topic = Topic("Stories")


class AsOf(Fields):
    as_of: Id | None = Field(default=None, description="Answer as if this event were the last.")


class NewStory(Fields):
    id: Id | None = Field(default=None, description="Your own id. Made for you if left out.")
    title: Name | None = None
    cast: list[Character] | None = Field(
        default=None,
        max_length=limits.LIST_ITEMS,
        description="Characters, or just their names. In a world: who the story is about, and any of its own.",
    )
    player: Character | None = Field(default=None, description="The player's character, or just their name.")
    entries: list[Entry] = Field(default=[], max_length=limits.LIST_ITEMS)
    world: Name | None = Field(default=None, description="The id or the name of a world to set the story in.")
    follow: bool = Field(default=False, description="Follow the world as it changes, and keep no copy of it.")
    shared_history: bool = Field(default=False, description="Everyone sees every passage. Entries keep `known_by`.")
    mode: Mode = Field(default="standard", description="In `perspectives`, a chat model writes the views.")
    effort: Effort | None = Field(default=None, description="How much the model does. If left out, the server's.")
    fading: bool = Field(default=True, description="Memories lose strength as the character lives on.")


class StoryChanges(Fields):
    title: Name | None = None
    player: Name | None = Field(default=None, description="A character of the story, or null for no player.")
    follow: bool | None = Field(default=None, description="A story that stops following keeps a copy as of now.")
    shared_history: bool | None = None
    mode: Mode | None = Field(default=None, description="Earlier passages keep the views that they have.")
    effort: Effort | None = Field(default=None, description="Null goes back to the server's setting.")
    fading: bool | None = None
    year: int | None = Field(default=None, description="When it is set, to find anachronisms. Null for no year.")


class ShelfQuery(Fields):
    query: Sought | None = Field(default=None, description="Words that the title must hold.")
    kind: StoryKind | None = None
    limit: PageSize = PAGE
    offset: Offset = 0


@dataclass(frozen=True, slots=True)
class StoryList:
    stories: list[StorySummary]


@topic.route("POST", "/v1/stories")
def create_story(library: Library, body: NewStory) -> StoryInfo:
    """Start a story"""
    return library.create_story(**body.sent()).info()


@topic.route("GET", "/v1/stories")
def list_stories(library: Library) -> StoryList:
    """List the stories"""
    return StoryList(library.stories())


@topic.route("GET", "/v1/shelf")
def search_stories(library: Library, query: ShelfQuery) -> Listing[Shelved]:
    """List a page of the stories with their sizes, last changed first"""
    return library.shelf(**query.sent())


@topic.route("POST", "/v1/example")
def create_example(library: Library) -> StoryInfo:
    """Add a copy of the example story"""
    return library.create_example().info()


@topic.route("GET", STORY)
def get_story(story: Story, query: AsOf) -> StoryInfo:
    """Get a story's title, size, cast, places and options"""
    return story.info(as_of=query.as_of)


@topic.route("PATCH", STORY)
def update_story(story: Story, body: StoryChanges) -> StoryInfo:
    """Change a story's title or options

    Only the fields that are sent change.
    """
    return story.update(**body.sent())


@topic.route("DELETE", STORY)
def delete_story(story: Story) -> None:
    """Erase a story

    All of it that no fork shares is erased. This cannot be undone.
    """
    story.delete()


@topic.route("POST", f"{STORY}/sync")
def sync_story(story: Story) -> Moved:
    """Bring a story's copy of its world up to date

    What the story added, changed or removed stays so.
    """
    return story.sync()
