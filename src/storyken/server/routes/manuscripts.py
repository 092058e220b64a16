"""A manuscript's chapters, places and flashbacks."""

from dataclasses import dataclass

from pydantic import Field

from storyken import limits
from storyken.library.manuscript import Chapter, Place
from storyken.library.paging import Excerpt, ManuscriptPage
from storyken.library.results import Moved, Revised
from storyken.library.story import Story
from storyken.server.routes.events import EVENT
from storyken.server.routing import STORY, Fields, Topic
from storyken.story.fields import Id, Name
from storyken.story.sent import Flashback

topic = Topic("Manuscripts")


class FlashbackMark(Fields):
    before: Flashback = Field(
        default="start", description="The earlier event that it happens just before, or `start`. Null unmarks it."
    )


class Rereading(Fields):
    narrator: Name | None = Field(default=None, description='Who says "I". Null for nobody; left out for no change.')


class WhichPage(Fields):
    event: Id | None = Field(default=None, description="Any event on the page. If left out, the story's first.")


class WhichExcerpts(Fields):
    events: list[Id] = Field(max_length=limits.LIST_ITEMS)


@dataclass(frozen=True, slots=True)
class Excerpts:
    excerpts: list[Excerpt]


@dataclass(frozen=True, slots=True)
class Chapters:
    chapters: list[Chapter]


@topic.route("GET", f"{STORY}/chapters")
def list_chapters(story: Story) -> Chapters:
    """List a story's chapters"""
    return Chapters(story.manuscript.chapters())


@topic.route("GET", f"{STORY}/page")
def read_page(story: Story, query: WhichPage) -> ManuscriptPage:
    """Read a chapter, or a part of a long one"""
    return story.manuscript.page(query.event)


@topic.route("POST", f"{STORY}/excerpts")
def list_excerpts(story: Story, body: WhichExcerpts) -> Excerpts:
    """Get the words and places of some events

    Any that is not in the story is left out.
    """
    return Excerpts(story.manuscript.excerpts(body.events))


@topic.route("GET", f"{EVENT}/location")
def locate_event(story: Story, event: str) -> Place:
    """Find an event's file, line and chapter"""
    return story.manuscript.place(event)


@topic.route("POST", f"{EVENT}/flashback")
def mark_flashback(story: Story, event: str, body: FlashbackMark) -> Revised:
    """Mark the scene that holds an event as a flashback"""
    return story.manuscript.mark_flashback(event, body.before)


@topic.route("POST", f"{STORY}/reread")
def reread_story(story: Story, body: Rereading) -> Moved:
    """Infer presence, speakers and thoughts again, with the cast as it is now

    It is one change. What the author stated is kept.
    """
    return story.manuscript.reread(**body.sent())
