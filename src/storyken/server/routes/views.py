"""What each character perceived of a passage, and changes to that."""

from dataclasses import dataclass

from pydantic import Field

from storyken.library.story import Story
from storyken.library.views import CharacterView
from storyken.server.routes.events import EVENT
from storyken.server.routing import STORY, Fields, Topic
from storyken.story.fields import Text

topic = Topic("Views")


class ViewText(Fields):
    text: Text | None = Field(
        description="Empty if they perceived nothing. Null hands the view back to the model or the rules."
    )


@dataclass(frozen=True, slots=True)
class ViewList:
    views: list[CharacterView]


@topic.route("GET", f"{EVENT}/views")
def list_views(story: Story, event: str) -> ViewList:
    """List the view of each character who was at a passage

    It makes no model request.
    """
    return ViewList(story.views.of(event))


@topic.route("PATCH", f"{EVENT}/views/{{character}}")
def write_view(story: Story, event: str, character: str, body: ViewText) -> ViewList:
    """Write one view by hand

    The reply has all of the passage's views.
    """
    return ViewList(story.views.write(event, character, body.text))


@topic.route("POST", f"{EVENT}/views/redo", lane="work")
def redo_views(story: Story, event: str) -> ViewList:
    """Write a passage's views again

    A hand-written view is kept unless it is out of date.
    """
    return ViewList(story.views.redo(event))


@topic.route("POST", f"{EVENT}/views/by-rule")
def make_views_by_rule(story: Story, event: str) -> ViewList:
    """Have the rules make a passage's views

    It needs no model.
    """
    return ViewList(story.views.by_rule(event))


@topic.route("GET", f"{STORY}/views/unfinished")
def list_unfinished_views(story: Story) -> ViewList:
    """List every view that is missing, out of date or failed"""
    return ViewList(story.views.unfinished())


@topic.route("POST", f"{STORY}/views/redo", lane="work")
def redo_unfinished_views(story: Story) -> ViewList:
    """Write every unfinished view again

    The reply has those that are still unfinished.
    """
    return ViewList(story.views.redo())


@topic.route("POST", f"{STORY}/views/by-rule")
def make_unfinished_views_by_rule(story: Story) -> ViewList:
    """Have the rules make the views of every unfinished passage

    It needs no model. The reply has the views that are still unfinished.
    """
    return ViewList(story.views.by_rule())
